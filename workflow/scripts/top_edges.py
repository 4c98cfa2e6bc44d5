from privacy_circuits.pipeline.job import run
from privacy_circuits.pipeline.stages.overlap import list_top_edges

run(list_top_edges, snakemake)  # type: ignore[name-defined]
