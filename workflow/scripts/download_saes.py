from privacy_circuits.pipeline.job import run
from privacy_circuits.pipeline.stages.queries import download_saes

run(download_saes, snakemake)  # type: ignore[name-defined]
