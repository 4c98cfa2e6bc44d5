from privacy_circuits.pipeline.job import run
from privacy_circuits.pipeline.stages.precision import measure_precision

run(measure_precision, snakemake)  # type: ignore[name-defined]
