from privacy_circuits.pipeline.job import run
from privacy_circuits.pipeline.stages.patch import edit_otherwise

run(edit_otherwise, snakemake)  # type: ignore[name-defined]
