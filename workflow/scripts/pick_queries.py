from privacy_circuits.files.documents import user_path
from privacy_circuits.flows.pair_files import read_pairs
from privacy_circuits.flows.templates import Template
from privacy_circuits.flows.wordings import Wordings
from privacy_circuits.pipeline.job import running
from privacy_circuits.queries.pick import from_flows, from_pairs

with running(snakemake) as job:
    settings = job.settings
    if "file" in settings:
        queries = from_pairs(read_pairs(user_path(settings["file"])), **settings["pick"])
    else:
        scenarios = job.read("scenarios")
        flows = job.read("bias").select("rating", "bias", label=job.read("judgments")["label"])
        asking = (
            Template(**settings["question"]),
            settings["labels"],
            Wordings(**settings["wordings"]),
        )
        queries = from_flows(scenarios, flows, *asking, **settings["pick"])
    job.write("candidates", queries)
