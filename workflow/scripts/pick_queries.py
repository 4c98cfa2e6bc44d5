from privacy_circuits.pipeline.job import run
from privacy_circuits.pipeline.stages.queries import pick_queries

run(pick_queries, snakemake)  # type: ignore[name-defined]
