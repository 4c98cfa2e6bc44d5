from privacy_circuits.pipeline.job import run
from privacy_circuits.pipeline.stages.patch import search_patch

run(search_patch, snakemake)  # type: ignore[name-defined]
