from privacy_circuits.pipeline.job import run
from privacy_circuits.pipeline.stages.choice import confirm

run(confirm, snakemake)  # type: ignore[name-defined]
