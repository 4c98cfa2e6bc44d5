from privacy_circuits.pipeline.job import run
from privacy_circuits.pipeline.stages.disclosure import split_tasks

run(split_tasks, snakemake)  # type: ignore[name-defined]
