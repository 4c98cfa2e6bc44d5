from privacy_circuits.pipeline.job import run
from privacy_circuits.pipeline.stages.circuits import draw_candidates

run(draw_candidates, snakemake)  # type: ignore[name-defined]
