from privacy_circuits.pipeline.job import run
from privacy_circuits.pipeline.stages.overlap import measure_transfer

run(measure_transfer, snakemake)  # type: ignore[name-defined]
