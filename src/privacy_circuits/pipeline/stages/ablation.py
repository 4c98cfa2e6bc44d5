"""From named nodes, or the nodes of circuits, to what ablating them does on each task."""

import numpy as np
import polars as pl

from privacy_circuits.circuits.ablation import AblationDesign, ablation_summary
from privacy_circuits.circuits.selection import edge_count, select
from privacy_circuits.circuits.variants import Variant
from privacy_circuits.flows.split import EVALUATION, on_side
from privacy_circuits.pipeline.job import Job

_VALUES = dict.fromkeys(["clean", "corrupted", "ablated", "random"], float)
_RUNS = pl.Schema({"task": str, "by": str, "pair": int, "cluster": int} | _VALUES)


def ablate(
    job: Job,
    design: AblationDesign,
    circuits: dict[str, Variant],
    tasks: dict[str, Variant],
    seed: int,
) -> None:
    """Ablate some nodes in each way, on the held-out pairs of each of `tasks`."""
    from privacy_circuits.attribution.ablation import run_ablation
    from privacy_circuits.attribution.hooked import HookedNetwork

    graph, members = job.opened().graph, []
    for variant, scores in zip(circuits.values(), job.read_each("scores"), strict=True):
        values = scores[job.supported(variant).column()].to_numpy()
        found = select(graph, values, [edge_count(design.size, graph)]) if len(values) else []
        members.append(graph.nodes_of(found[0] if found else np.zeros(graph.n_edges, bool)))
    nodes = design.nodes or np.array(graph.node_names)[design.combined(members)].tolist()
    network, parts = HookedNetwork.around(job.opened()), [_RUNS.to_frame()]
    for (task, variant), pairs in zip(tasks.items(), job.read_each("pairs"), strict=True):
        held_out = on_side(pairs, EVALUATION)
        for by in design.by if len(held_out) and nodes else []:
            runs = run_ablation(
                network, held_out, nodes, by, variant.metric, design.random_draws, seed
            )
            parts.append(
                held_out.select(
                    pl.lit(task).alias("task"), pl.lit(by).alias("by"), "pair", "cluster"
                ).hstack(runs)
            )
    runs = pl.concat(parts)
    groups = runs.partition_by("task", "by", as_dict=True) or {("", ""): runs}
    summaries = (
        ablation_summary(own, seed).select(
            pl.lit(task).alias("task"), pl.lit(by).alias("by"), pl.all()
        )
        for (task, by), own in groups.items()
    )
    job.write(ablated_nodes=pl.DataFrame({"node": nodes}, {"node": pl.String}), ablation_runs=runs)
    job.write(ablation_summary=pl.concat(summaries).filter(pl.col("task") != ""))
