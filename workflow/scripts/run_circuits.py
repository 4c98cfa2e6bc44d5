from privacy_circuits.pipeline.job import run
from privacy_circuits.pipeline.stages.circuits import run_circuits

run(run_circuits, snakemake)  # type: ignore[name-defined]
