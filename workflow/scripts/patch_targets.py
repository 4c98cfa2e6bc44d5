from privacy_circuits.editing.targets import all_nodes, by_name, from_circuits
from privacy_circuits.pipeline.job import running

with running(snakemake) as job:
    graph, settings = job.model.shape.graph, job.settings
    if settings["nodes"] or settings["edges"]:
        targets = by_name(graph, settings["nodes"], settings["edges"])
    elif settings["columns"]:
        tables = zip(job.read_each("scores"), settings["columns"], strict=True)
        scores = [table[column].to_numpy() for table, (_, column) in tables]
        targets = from_circuits(graph, scores, settings["combine"], settings["threshold"])
    else:
        targets = all_nodes(graph)
    job.write("targets", targets)
