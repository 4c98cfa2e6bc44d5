from privacy_circuits.pipeline.job import run
from privacy_circuits.pipeline.stages.overlap import run_transfer

run(run_transfer, snakemake)  # type: ignore[name-defined]
