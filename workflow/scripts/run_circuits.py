from privacy_circuits.attribution.task_runs import TaskRunner
from privacy_circuits.circuits.trials import Design
from privacy_circuits.circuits.variants import Variant
from privacy_circuits.pipeline.engine import lazy_network
from privacy_circuits.pipeline.job import running

with running(snakemake) as job:
    runner = TaskRunner(job.model.shape.graph, lazy_network(job), job.compute["batch_tokens"])
    variants = [Variant(*variant) for variant in job.settings["variants"]]
    design = Design(**job.settings["design"])
    job.write("runs", runner.evidence(job.read("pairs"), job.read("scores"), variants, design))
