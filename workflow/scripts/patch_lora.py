from privacy_circuits.pipeline.job import run
from privacy_circuits.pipeline.stages.patch import train_lora

run(train_lora, snakemake)  # type: ignore[name-defined]
