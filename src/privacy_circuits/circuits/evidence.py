"""Sums up a task's circuit runs: its curves, its areas, and the checks on its scores."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from privacy_circuits.bootstrap import ESTIMATE
from privacy_circuits.circuits.faithfulness import area, completeness, curves
from privacy_circuits.circuits.graph import EDGE_COLUMNS, Graph
from privacy_circuits.circuits.variants import Variant
from privacy_circuits.flows.bias import pearson
from privacy_circuits.flows.split import DISCOVERY, EVALUATION, on_side


def task_curves(runs: pl.DataFrame, seed: int) -> pl.DataFrame:
    keys = ["method", "metric", "kind", "requested_edges"]
    return curves(runs.filter(pl.col("kind") != "edge"), keys, seed)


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
    seed: int,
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
    if len(discovery) and complete:
        gap = (discovery["clean_metric"] - discovery["corrupted_metric"]).to_numpy().mean()
        values["completeness"] = completeness(graph, scores[complete[0].column()].to_numpy(), gap)
    exact = exact_effects(scores, runs, variants[0])
    if np.isfinite(correlation := pearson(exact["score"].to_numpy(), exact["exact"].to_numpy())):
        values["exact_pearson"] = float(correlation)
    rows = [(name, value, None, None) for name, value in values.items()]
    areas = [
        ("cpr", *area(graph, runs.filter(kind="signed"), distance=False, seed=seed)),
        ("cmd", *area(graph, runs.filter(kind="absolute"), distance=True, seed=seed)),
    ]
    return pl.DataFrame([*rows, *areas], pl.Schema({"statistic": str, **ESTIMATE}), orient="row")
