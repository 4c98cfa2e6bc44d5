from privacy_circuits.attribution.task_runs import TaskRunner
from privacy_circuits.circuits.variants import Variant
from privacy_circuits.pipeline.engine import lazy_network
from privacy_circuits.pipeline.job import running

with running(snakemake) as job:
    runner = TaskRunner(job.model.shape.graph, lazy_network(job), job.compute["batch_tokens"])
    variants = {task: Variant(*variant) for task, *variant in job.settings["tasks"]}
    tables = zip(variants, job.read_each("scores"), strict=True)
    scores = {task: table[variants[task].column()].to_numpy() for task, table in tables}
    pairs = dict(zip(variants, job.read_each("pairs"), strict=True))
    metrics = {task: variant.metric for task, variant in variants.items()}
    job.write("transfer_runs", runner.transfer(pairs, scores, metrics, job.settings["sizes"]))
