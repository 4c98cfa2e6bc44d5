import polars as pl

from privacy_circuits.editing.edits import NONE
from privacy_circuits.editing.evidence import compare, recalibrated
from privacy_circuits.pipeline.job import running

with running(snakemake) as job:
    arms = job.settings["arms"]
    ratings, losses = (
        dict(zip(arms, job.read_each(t), strict=True)) for t in ("ratings", "losses")
    )
    if job.settings["recalibration"]:
        known = job.read("bias").join(job.read("tuning"), on="scenario", how="semi")
        ratings["recalibration"] = recalibrated(ratings[NONE], known)
        losses["recalibration"] = losses[NONE]
    together = pl.concat(table.with_columns(arm=pl.lit(arm)) for arm, table in ratings.items())
    job.write("ratings", together)
    job.write("evidence", compare(together, losses, job.settings["seed"]))
