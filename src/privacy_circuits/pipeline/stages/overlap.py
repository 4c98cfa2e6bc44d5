"""Each task's top edges, and what the tasks have in common: edges, and each other's circuits."""

import polars as pl

from privacy_circuits.circuits.faithfulness import FaithfulnessMetrics
from privacy_circuits.circuits.overlap import Top, head_importance, overlap, top_edges
from privacy_circuits.circuits.runs import summed
from privacy_circuits.circuits.selection import Size, edge_count, select
from privacy_circuits.circuits.variants import Variant
from privacy_circuits.flows.split import EVALUATION, on_side
from privacy_circuits.pipeline.job import Job

_LABELS = pl.Schema({"found_on": str, "run_on": str, "requested_edges": int, "edges": int})


def list_top_edges(job: Job, variant: Variant, percentile: float) -> None:
    """Store a task's edges above a percentile of the scores, and its heads' importance."""
    scores, variant = job.read("scores"), job.supported(variant)
    edges = top_edges(job.graph(scores), scores, variant.column(), percentile)
    job.write(edges=edges, heads=head_importance(edges, variant))


def measure_overlap(job: Job, tasks: dict[str, Variant], percentile: float) -> None:
    """Measure how far each two tasks' top edges and nodes overlap."""
    tops, graph = {}, job.graph(pl.DataFrame({"source": []}))
    for (task, first), scores in zip(tasks.items(), job.read_each("scores"), strict=True):
        first, graph = job.supported(first), job.graph(scores) if len(scores) else graph
        parts = scores[*map(first.column, (None, 0, 1)), *first.folds]
        tops[task] = Top.of_scores(graph, parts, percentile)
    job.write(overlap=overlap(graph, tops))


def run_transfer(
    job: Job, per_case: dict[str, int], tasks: dict[str, Variant], sizes: list[Size]
) -> None:
    """Run each task's top-n circuits on every task's held-out pairs."""
    from privacy_circuits.attribution.task_runs import run_labelled

    circuits = []
    for (task, first), scores in zip(tasks.items(), job.read_each("scores"), strict=True):
        graph, values = job.graph(scores), scores[job.supported(first).column()].to_numpy()
        counts = [edge_count(size, graph) for size in sizes if len(scores)]
        masks = select(graph, values, counts)
        circuits += [(task, count, mask) for count, mask in zip(counts, masks, strict=True)]
    parts = []
    for (run_on, first), pairs in zip(tasks.items(), job.read_each("pairs"), strict=True):
        labelled = [((task, run_on, n, int(mask.sum())), mask) for task, n, mask in circuits]
        held_out, shards = on_side(pairs, EVALUATION), job.shards().within(run_on)
        runs = run_labelled(job.opened, labelled, _LABELS, held_out, first.metric, shards)
        parts.append(summed(runs, per_case[run_on]))
    job.write(transfer_runs=pl.concat(parts))


def measure_transfer(job: Job, seed: int) -> None:
    """Measure how faithful each task's circuit is on every task."""
    metrics = FaithfulnessMetrics(job.model.memory.least_gap, seed)
    job.write(transfer=metrics.curves(job.read("runs"), _LABELS.names()[:3]))
