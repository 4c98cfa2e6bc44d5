from pathlib import Path

from privacy_circuits.editing.lora import fit_lora
from privacy_circuits.models.loading import load_weights
from privacy_circuits.models.prompter import Prompter
from privacy_circuits.pipeline.job import running
from privacy_circuits.pipeline.patch_jobs import make_fit

with running(snakemake) as job:
    prompter = Prompter.load(job.model)
    model = load_weights(job.model, job.dtype, job.compute["device"])
    fit_lora(model, make_fit(job, prompter), Path(snakemake.output.adapter))
