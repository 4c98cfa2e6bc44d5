from pathlib import Path

from privacy_circuits.pipeline.job import running
from privacy_circuits.queries.saes import download

with running(snakemake) as job:
    download(job.settings["releases"], job.model.shape.layers, Path(snakemake.output.saes))
