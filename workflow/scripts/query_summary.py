from privacy_circuits.pipeline.job import run
from privacy_circuits.pipeline.stages.queries import summarise_queries

run(summarise_queries, snakemake)  # type: ignore[name-defined]
