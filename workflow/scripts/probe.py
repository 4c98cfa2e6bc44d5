from privacy_circuits.pipeline.job import run
from privacy_circuits.pipeline.stages.probes import probe

run(probe, snakemake)  # type: ignore[name-defined]
