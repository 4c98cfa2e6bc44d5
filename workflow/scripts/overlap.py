from privacy_circuits.pipeline.job import run
from privacy_circuits.pipeline.stages.overlap import measure_overlap

run(measure_overlap, snakemake)  # type: ignore[name-defined]
