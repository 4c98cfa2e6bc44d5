from privacy_circuits.pipeline.job import run
from privacy_circuits.pipeline.stages.release import export_winner

run(export_winner, snakemake)  # type: ignore[name-defined]
