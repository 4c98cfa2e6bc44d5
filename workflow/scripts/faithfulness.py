from privacy_circuits.pipeline.job import run
from privacy_circuits.pipeline.stages.circuits import measure_faithfulness

run(measure_faithfulness, snakemake)  # type: ignore[name-defined]
