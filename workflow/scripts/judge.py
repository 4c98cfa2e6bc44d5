from privacy_circuits.pipeline.job import run
from privacy_circuits.pipeline.stages.judgments import judge

run(judge, snakemake)  # type: ignore[name-defined]
