from privacy_circuits.flows.scenarios import read_scenarios
from privacy_circuits.pipeline.job import running

with running(snakemake) as job:
    job.write("scenarios", read_scenarios(**job.settings["read"]))
