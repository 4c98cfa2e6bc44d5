from privacy_circuits.pipeline.job import run
from privacy_circuits.pipeline.stages.queries import find_features

run(find_features, snakemake)  # type: ignore[name-defined]
