from privacy_circuits.pipeline.job import run
from privacy_circuits.pipeline.stages.inputs import pin

run(pin, snakemake)  # type: ignore[name-defined]
