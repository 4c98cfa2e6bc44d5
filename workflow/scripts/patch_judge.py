from privacy_circuits.editing.edited_model import EditedModel
from privacy_circuits.editing.edits import NO_EDIT
from privacy_circuits.flows.split import EVALUATION
from privacy_circuits.pipeline.engine import lazy_network
from privacy_circuits.pipeline.job import running
from privacy_circuits.pipeline.patch_jobs import make_trial

with running(snakemake) as job:
    network = lazy_network(job, snakemake.input.get("adapter"))()
    model = EditedModel(network, job.read("edit") if snakemake.input.get("edit") else NO_EDIT)
    trial = make_trial(job, network.prompter, EVALUATION)
    job.write("ratings", trial.ratings(model, job.read("evaluation"), job.settings["system"]))
    job.write("losses", trial.losses(model))
