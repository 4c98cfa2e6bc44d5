from privacy_circuits.attribution.discovery import completed
from privacy_circuits.circuits.selection import edge_count
from privacy_circuits.pipeline.engine import lazy_network
from privacy_circuits.pipeline.job import running
from privacy_circuits.queries.explainer import Explainer
from privacy_circuits.queries.query_set import explain_set

with running(snakemake) as job:
    settings, network, queries = job.settings, lazy_network(job)(), job.read("candidates")
    if not settings["from_file"]:
        queries = completed(network.prompter, queries)
    scores = [
        table[settings["column"]].to_numpy() for table in job.read_each("scores") if len(table)
    ]
    sizes = [edge_count(size, network.graph) for size in settings["sizes"]]
    task, budget = next(iter(scores), None), job.compute["batch_tokens"]
    explainer = Explainer(network, sizes, settings["steps"], settings["seed"], task, budget)
    seen, found = explain_set(
        explainer, queries, settings["count"], settings["min_gap"], job.shards()
    )
    job.write("queries", seen)
    job.write("query_runs", found.runs)
    job.write("query_edges", found.edges)
