from privacy_circuits.pipeline.job import run
from privacy_circuits.pipeline.stages.release import judge_arm

run(judge_arm, snakemake)  # type: ignore[name-defined]
