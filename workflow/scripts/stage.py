"""Every rule's script. What a rule does is in src/privacy_circuits/pipeline/stages."""

from typing import Any

from privacy_circuits.pipeline.job import run_stage

snakemake: Any  # which Snakemake injects
run_stage(snakemake)
