from privacy_circuits.pipeline.job import run
from privacy_circuits.pipeline.stages.circuits import measure_margins

run(measure_margins, snakemake)  # type: ignore[name-defined]
