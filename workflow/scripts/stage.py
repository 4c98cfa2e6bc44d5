"""The script of every rule that loads no model. What each does is in pipeline/stages."""

from typing import Any

from privacy_circuits.pipeline.job import run_stage

snakemake: Any  # which Snakemake injects
run_stage(snakemake)
