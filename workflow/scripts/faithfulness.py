from privacy_circuits.circuits.evidence import exact_effects, task_curves, task_summary
from privacy_circuits.circuits.variants import Variant
from privacy_circuits.pipeline.job import running

with running(snakemake) as job:
    variants, seed = [Variant(*v) for v in job.settings["variants"]], job.settings["seed"]
    pairs, scores, runs = job.read("pairs"), job.read("scores"), job.read("runs")
    job.write("curves", task_curves(runs, seed))
    job.write("exact", exact_effects(scores, runs, variants[0]))
    job.write("summary", task_summary(job.model.shape.graph, pairs, scores, runs, variants, seed))
