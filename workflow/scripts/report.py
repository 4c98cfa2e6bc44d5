from privacy_circuits.pipeline.job import run
from privacy_circuits.pipeline.stages.report import report

run(report, snakemake)  # type: ignore[name-defined]
