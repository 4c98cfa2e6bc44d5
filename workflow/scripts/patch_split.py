from privacy_circuits.pipeline.job import run
from privacy_circuits.pipeline.stages.patch import split_patch_flows

run(split_patch_flows, snakemake)  # type: ignore[name-defined]
