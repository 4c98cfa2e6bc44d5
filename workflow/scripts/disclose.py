from privacy_circuits.pipeline.job import run
from privacy_circuits.pipeline.stages.disclosure import disclose

run(disclose, snakemake)  # type: ignore[name-defined]
