import polars as pl

from privacy_circuits.editing.edits import NO_EDIT
from privacy_circuits.editing.material import PART, VALIDATION
from privacy_circuits.editing.search import Search
from privacy_circuits.pipeline.engine import lazy_network
from privacy_circuits.pipeline.job import running
from privacy_circuits.pipeline.patch_jobs import make_fit, make_trial

with running(snakemake) as job:
    network = lazy_network(job)()
    fit, trial = make_fit(job, network.prompter), make_trial(job, network.prompter, VALIDATION)
    flows = job.read("tuning").filter(pl.col(PART) == VALIDATION)
    search = Search(network, fit, trial, flows, **job.settings["search"], shards=job.shards())
    table, edit = search.run(job.read("targets"))
    twin = search.random_twin(table, edit) if job.settings["random"] else NO_EDIT
    job.write("search", table)
    job.write("edit", edit)
    job.write("random_edit", twin)
