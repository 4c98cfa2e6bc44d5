from privacy_circuits.circuits.overlap import overlap
from privacy_circuits.circuits.variants import Variant
from privacy_circuits.pipeline.job import running

with running(snakemake) as job:
    scores = {
        task: table.select(Variant(*variant).column(half) for half in (None, 0, 1))
        for (task, *variant), table in zip(
            job.settings["tasks"], job.read_each("scores"), strict=True
        )
    }
    job.write("overlap", overlap(job.model.shape.graph, scores, job.settings["percentile"]))
