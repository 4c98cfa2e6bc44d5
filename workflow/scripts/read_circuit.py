from privacy_circuits.pipeline.job import run
from privacy_circuits.pipeline.stages.choice import read_circuit

run(read_circuit, snakemake)  # type: ignore[name-defined]
