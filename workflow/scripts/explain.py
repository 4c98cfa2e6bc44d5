from privacy_circuits.pipeline.job import run
from privacy_circuits.pipeline.stages.queries import explain

run(explain, snakemake)  # type: ignore[name-defined]
