from privacy_circuits.pipeline.job import run
from privacy_circuits.pipeline.stages.inputs import write_scenarios

run(write_scenarios, snakemake)  # type: ignore[name-defined]
