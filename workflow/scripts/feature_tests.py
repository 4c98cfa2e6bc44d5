from privacy_circuits.pipeline.job import run
from privacy_circuits.pipeline.stages.queries import compare_features

run(compare_features, snakemake)  # type: ignore[name-defined]
