from privacy_circuits.circuits.overlap import head_importance, top_edges
from privacy_circuits.pipeline.job import running

with running(snakemake) as job:
    edges = top_edges(job.model.shape.graph, job.read("scores"), **job.settings)
    job.write("edges", edges)
    job.write("heads", head_importance(edges))
