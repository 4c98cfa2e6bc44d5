from privacy_circuits.models.hub import pin_model
from privacy_circuits.pipeline.job import running
from privacy_circuits.tables import atomic

with running(snakemake) as job:
    pinned = pin_model(**job.settings)
    with atomic(snakemake.output[0]) as scratch:
        scratch.write_text(pinned.to_json())
