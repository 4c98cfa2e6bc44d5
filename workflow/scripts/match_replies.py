from privacy_circuits.pipeline.job import run
from privacy_circuits.pipeline.stages.disclosure import match_replies

run(match_replies, snakemake)  # type: ignore[name-defined]
