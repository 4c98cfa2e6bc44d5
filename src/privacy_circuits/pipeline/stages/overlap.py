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
    run_on: str = setting(lambda plan, w: w.task)
    tasks: dict[str, Variant] = setting(lambda plan, w: plan.first_variants(plan.tasks))
    sizes: list[Size] = setting(lambda plan, w: plan.study.overlap.transfer_sizes)

    def run(self, job: Job) -> None:
        """Each task's top-n circuits on one task's held-out pairs."""
        from privacy_circuits.attribution.task_runs import run_labelled

        graph, circuits = Graph.of(job.model.shape), []
        counts = [edge_count(size, graph) for size in self.sizes]
        for (task, first), scores in zip(self.tasks.items(), job.read_each("scores"), strict=True):
            masks = select(graph, scores[first.column()].to_numpy(), counts) if len(scores) else []
            for count, mask in zip(counts, masks, strict=False):
                circuits.append(((task, self.run_on, count, int(mask.sum())), mask))
        held_out, metric = on_side(job.read("pairs"), EVALUATION), self.tasks[self.run_on].metric
        given = circuits, _LABELS, held_out, metric, job.shards()
        job.write(transfer_runs=run_labelled(partial(job_network, job), *given))


class Transfer(Seeded):
    def run(self, job: Job) -> None:
        yardstick = Yardstick(job.model.memory.least_gap, self.seed)
        runs = pl.concat(job.read_each("runs"))
        job.write(transfer_runs=runs, transfer=yardstick.curves(runs, _LABELS.names()[:3]))
