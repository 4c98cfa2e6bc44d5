import polars as pl

from privacy_circuits.editing.material import PART, split_flows, tellings
from privacy_circuits.flows.split import EVALUATION
from privacy_circuits.pipeline.job import running

with running(snakemake) as job:
    flows = split_flows(job.read("scenarios"), **job.settings["split"])
    held_out = pl.col(PART) == EVALUATION
    job.write("tuning", flows.filter(~held_out))
    job.write("evaluation", tellings(flows.filter(held_out), job.settings["retold"]))
