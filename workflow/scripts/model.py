from privacy_circuits.models.hub import pin_model
from privacy_circuits.pipeline.job import running
from privacy_circuits.tables import write_text

with running(snakemake) as job:
    write_text(snakemake.output[0], pin_model(**job.settings).to_json())
