from privacy_circuits.pipeline.job import running
from privacy_circuits.queries.summary import mean_ndf

with running(snakemake) as job:
    job.write("query_summary", mean_ndf(job.read("runs"), job.settings["seed"]))
