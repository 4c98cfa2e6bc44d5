from privacy_circuits.pipeline.job import run
from privacy_circuits.pipeline.stages.queries import train_saes

run(train_saes, snakemake)  # type: ignore[name-defined]
