from privacy_circuits.pipeline.job import run
from privacy_circuits.pipeline.stages.patch import choose_targets

run(choose_targets, snakemake)  # type: ignore[name-defined]
