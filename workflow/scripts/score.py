from privacy_circuits.pipeline.job import run
from privacy_circuits.pipeline.stages.circuits import score

run(score, snakemake)  # type: ignore[name-defined]
