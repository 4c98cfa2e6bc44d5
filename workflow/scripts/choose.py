from privacy_circuits.pipeline.job import run
from privacy_circuits.pipeline.stages.choice import choose

run(choose, snakemake)  # type: ignore[name-defined]
