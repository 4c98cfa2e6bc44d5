import sys

import polars as pl

from privacy_circuits.flows.votes import invalid_warning, rate, vote
from privacy_circuits.flows.wordings import Wordings
from privacy_circuits.pipeline.job import running

with running(snakemake) as job:
    wordings = Wordings(**job.settings["wordings"])
    ratings = rate(pl.concat(job.read_each("responses")), wordings)
    if warning := invalid_warning(ratings):
        print(f"WARNING: {snakemake.wildcards.model}: {warning}", file=sys.stderr)
    job.write("ratings", ratings)
    job.write("judgments", vote(ratings, wordings, **job.settings["vote"]))
