from pathlib import Path

from privacy_circuits.circuits.selection import edge_count
from privacy_circuits.files.documents import user_path
from privacy_circuits.pipeline.engine import lazy_network
from privacy_circuits.pipeline.job import running
from privacy_circuits.queries.concepts import Concept, read_descriptions
from privacy_circuits.queries.explainer import Explanation
from privacy_circuits.queries.features import Features
from privacy_circuits.queries.saes import load_saes

with running(snakemake) as job:
    settings, network = job.settings, lazy_network(job)()
    described = read_descriptions(user_path(settings["file"])) if settings["file"] else {}
    saes = load_saes(Path(snakemake.input.saes), network)
    features = Features(network, saes, Concept(**settings["concept"]), described, settings["seed"])
    found = Explanation(job.read("runs"), job.read("edges"))
    size = edge_count(settings["size"], network.graph)
    active, ablations = features.experiments(job.read("queries"), found, size)
    job.facts["concept_features"] = len(features.of_concept)
    job.write("features", active)
    job.write("ablations", ablations)
