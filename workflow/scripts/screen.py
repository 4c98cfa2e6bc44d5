from privacy_circuits.pipeline.job import run
from privacy_circuits.pipeline.stages.disclosure import screen_pieces

run(screen_pieces, snakemake)  # type: ignore[name-defined]
