from privacy_circuits.pipeline.job import run
from privacy_circuits.pipeline.stages.ablation import ablate

run(ablate, snakemake)  # type: ignore[name-defined]
