from privacy_circuits.pipeline.job import run
from privacy_circuits.pipeline.stages.inputs import write_flows

run(write_flows, snakemake)  # type: ignore[name-defined]
