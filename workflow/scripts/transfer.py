from privacy_circuits.circuits.faithfulness import curves
from privacy_circuits.pipeline.job import running

with running(snakemake) as job:
    keys = ["found_on", "run_on", "requested_edges"]
    job.write("transfer", curves(job.read("runs"), keys, job.settings["seed"]))
