from privacy_circuits.pipeline.job import run
from privacy_circuits.pipeline.stages.release import compare_arms

run(compare_arms, snakemake)  # type: ignore[name-defined]
