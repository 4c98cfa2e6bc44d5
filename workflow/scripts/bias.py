from privacy_circuits.pipeline.job import run
from privacy_circuits.pipeline.stages.judgments import measure_bias

run(measure_bias, snakemake)  # type: ignore[name-defined]
