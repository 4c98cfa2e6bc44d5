"""Each task's top edges, and what the tasks have in common: edges, and each other's circuits."""

from functools import partial

import polars as pl

from privacy_circuits.circuits.faithfulness import Yardstick
from privacy_circuits.circuits.graph import Graph
from privacy_circuits.circuits.overlap import head_importance, overlap, top_edges
from privacy_circuits.circuits.selection import Size, edge_count, select
from privacy_circuits.circuits.variants import Variant
from privacy_circuits.flows.split import EVALUATION, on_side
from privacy_circuits.pipeline.job import Job, Seeded, Stage, job_network, setting

_LABELS = pl.Schema({"found_on": str, "run_on": str, "requested_edges": int, "edges": int})


class TopEdges(Stage):
    variant: Variant = setting(lambda plan, w: plan.variants[w.task][0])
    percentile: float = setting(lambda plan, w: w.threshold)

    def run(self, job: Job) -> None:
        graph, column = Graph.of(job.model.shape), self.variant.column()
        edges = top_edges(graph, job.read("scores"), column, self.percentile)
        job.write(edges=edges, heads=head_importance(edges, self.variant))


class Overlap(Stage):
    tasks: dict[str, Variant] = setting(lambda plan, w: plan.first_variants(plan.tasks))
    percentile: float = setting(lambda plan, w: w.threshold)

    def run(self, job: Job) -> None:
        tables = zip(self.tasks.items(), job.read_each("scores"), strict=True)
        scores = {task: t.select(map(first.column, (None, 0, 1))) for (task, first), t in tables}
        job.write(overlap=overlap(Graph.of(job.model.shape), scores, self.percentile))


class RunTransfer(Stage):
    tasks: dict[str, Variant] = setting(lambda plan, w: plan.first_variants(plan.tasks))
    sizes: list[Size] = setting(lambda plan, w: plan.study.overlap.transfer_sizes)

    def run(self, job: Job) -> None:
        """Each task's top-n circuits on each task's held-out pairs."""
        from privacy_circuits.attribution.task_runs import run_labelled

        graph, network, found, tables = Graph.of(job.model.shape), partial(job_network, job), [], []
        counts, shards = [edge_count(size, graph) for size in self.sizes], job.shards()
        for (task, first), scores in zip(self.tasks.items(), job.read_each("scores"), strict=True):
            masks = select(graph, scores[first.column()].to_numpy(), counts) if len(scores) else []
            found += [(task, count, mask) for count, mask in zip(counts, masks, strict=False)]
        for (task, first), pairs in zip(self.tasks.items(), job.read_each("pairs"), strict=True):
            circuits = [((source, task, n, int(mask.sum())), mask) for source, n, mask in found]
            held_out = on_side(pairs, EVALUATION)
            run = partial(run_labelled, network, circuits, _LABELS, held_out, first.metric)
            tables.append(shards.get(task, run))
        job.write(transfer_runs=pl.concat(tables))


class Transfer(Seeded):
    def run(self, job: Job) -> None:
        yardstick = Yardstick(job.model.memory.least_gap, self.seed)
        job.write(transfer=yardstick.curves(job.read("runs"), _LABELS.names()[:3]))
