"""The edges above a percentile, the heads that they feed, and what two tasks have in common."""

from collections.abc import Mapping
from itertools import combinations_with_replacement

import numpy as np
import polars as pl

from privacy_circuits.circuits.graph import EDGE_COLUMNS, Graph
from privacy_circuits.circuits.selection import above_percentile, importance, prune
from privacy_circuits.circuits.variants import EFFECT, Variant

_INDICES = dict.fromkeys(["jaccard", "chance", "ceiling"], float)
_OVERLAP = pl.Schema({"first": str, "second": str, "level": str} | _INDICES)


def top_edges(graph: Graph, scores: pl.DataFrame, column: str, percentile: float) -> pl.DataFrame:
    """List the edges above a percentile, by falling |score|. Pruning keeps the `connected` ones."""
    table = scores.select(*EDGE_COLUMNS, EFFECT, score=column, connected=pl.lit(False))
    if scores.is_empty():
        return table.clear()
    above = above_percentile(scores[column].to_numpy(), percentile)
    table = table.with_columns(connected=prune(graph, above)).filter(above)
    return table.sort(pl.col("score").abs(), descending=True, maintain_order=True)


def head_importance(edges: pl.DataFrame, variant: Variant) -> pl.DataFrame:
    """The summed `importance` of each head's incoming edges. A head with none has no row."""
    edges = edges.with_columns(importance=importance(edges["score"].to_numpy(), variant))
    layer, head = (pl.col("target").str.extract(rf"{x}(\d+)").cast(pl.Int64) for x in "ah")
    by_head = edges.filter(pl.col("port") != "").group_by(layer=layer, head=head)
    return by_head.agg(pl.col("importance").sum()).sort("layer", "head")


def jaccard(first: np.ndarray, second: np.ndarray) -> float | None:
    union = (first | second).sum()
    return float((first & second).sum() / union) if union else None


def chance_jaccard(first: np.ndarray, second: np.ndarray, population: int) -> float | None:
    """Return the Jaccard index of two random sets of these sizes, at their expected overlap."""
    shared = int(first.sum()) * int(second.sum()) / population
    union = first.sum() + second.sum() - shared
    return float(shared / union) if union else None


def overlap(graph: Graph, scores: Mapping[str, pl.DataFrame], percentile: float) -> pl.DataFrame:
    """Each table has the columns: all pairs, first half, second half. Null where one is missing.

    A task's ceiling is the overlap of its two halves, and that of two tasks is their mean.
    """
    populations = {"edge": graph.n_edges, "node": graph.n_sources - 1}
    members: dict[tuple[str, str, int], np.ndarray] = {}
    for task, table in scores.items():
        for part, column in enumerate(table):
            if len(column) and not column.has_nulls():
                edges = above_percentile(column.to_numpy(), percentile)
                members[task, "edge", part] = edges
                members[task, "node", part] = graph.nodes_of(edges)

    def ceiling(task: str, level: str) -> float | None:
        first, second = members.get((task, level, 1)), members.get((task, level, 2))
        return None if first is None or second is None else jaccard(first, second)

    rows: list[tuple] = []
    for tasks in combinations_with_replacement(scores, 2):
        for level, population in populations.items():
            first, second = (members.get((task, level, 0)) for task in tasks)
            if first is None or second is None:
                rows.append((*tasks, level, None, None, None))
                continue
            ceilings = [value for task in tasks if (value := ceiling(task, level)) is not None]
            values = jaccard(first, second), chance_jaccard(first, second, population)
            rows.append((*tasks, level, *values, sum(ceilings) / 2 if len(ceilings) == 2 else None))
    return pl.DataFrame(rows, _OVERLAP, orient="row")
