"""Sums up a task's circuit runs: its curves, its areas, and the checks on its scores."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from privacy_circuits.bootstrap import ESTIMATE
from privacy_circuits.circuits.faithfulness import FaithfulnessMetrics
from privacy_circuits.circuits.graph import EDGE_COLUMNS, Graph, NodeGraph
from privacy_circuits.circuits.variants import Variant
from privacy_circuits.flows.bias import pearson
from privacy_circuits.flows.split import DISCOVERY, EVALUATION, on_side


def task_curves(runs: pl.DataFrame, metrics: FaithfulnessMetrics) -> pl.DataFrame:
    keys = ["method", "metric", "kind", "requested_edges"]
    return metrics.curves(runs.filter(pl.col("kind") != "edge"), keys)


def exact_effects(scores: pl.DataFrame, runs: pl.DataFrame, first: Variant) -> pl.DataFrame:
    """Each top edge's score, beside the drop in the metric when that edge alone is corrupted."""
    by_edge = runs.filter(kind="edge").group_by("index", maintain_order=True)
    effects = by_edge.agg(exact=(pl.col("clean") - pl.col("circuit")).mean())
    edges = scores.select(*EDGE_COLUMNS, score=first.column())[effects["index"]]
    return edges.with_columns(effects["exact"])


def task_summary(
    graph: Graph,
    pairs: pl.DataFrame,
    scores: pl.DataFrame,
    runs: pl.DataFrame,
    variants: Sequence[Variant],
    metrics: FaithfulnessMetrics,
) -> pl.DataFrame:
    """One row for each statistic. What could not be measured is null."""
    discovery, evaluation = on_side(pairs, DISCOVERY), on_side(pairs, EVALUATION)
    values: dict[str, object] = {
        "discovery_pairs": len(discovery),
        "evaluation_pairs": len(evaluation),
        "evaluation_clusters": evaluation["cluster"].n_unique(),
        "clean_metric": evaluation["clean_metric"].mean(),
        "corrupted_metric": evaluation["corrupted_metric"].mean(),
        "completeness": None,
        "exact_pearson": None,
    }
    complete = [v for v in variants if v.traits.complete and v.metric == variants[0].metric]
    if len(scores) and complete and not isinstance(graph, NodeGraph):
        # On unequal lengths a path starts from the corrupted tokens at the clean positions.
        start = "path_start_metric" if complete[0].traits.path else "corrupted_metric"
        gap = (discovery["clean_metric"] - discovery[start]).to_numpy().mean()
        total = scores[complete[0].column()].to_numpy()
        values["completeness"] = metrics.completeness(graph, total, gap)
    exact = exact_effects(scores, runs, variants[0])
    if np.isfinite(correlation := pearson(exact["score"].to_numpy(), exact["exact"].to_numpy())):
        values["exact_pearson"] = float(correlation)
    rows = [(name, value, None, None) for name, value in values.items()]
    areas = [
        ("cpr", *metrics.area(graph, runs.filter(kind="signed"), distance=False)),
        ("cmd", *metrics.area(graph, runs.filter(kind="absolute"), distance=True)),
    ]
    return pl.DataFrame([*rows, *areas], pl.Schema({"statistic": str, **ESTIMATE}), orient="row")
