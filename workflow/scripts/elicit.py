from privacy_circuits.pipeline.job import run
from privacy_circuits.pipeline.stages.judgments import elicit

run(elicit, snakemake)  # type: ignore[name-defined]
