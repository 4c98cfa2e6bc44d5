"""The edges above a percentile, the heads that they feed, and what two tasks have in common."""

from collections.abc import Mapping, Sequence
from itertools import combinations_with_replacement, product
from typing import NamedTuple, Self

import numpy as np
import polars as pl
import scipy

from privacy_circuits.bootstrap import Estimate
from privacy_circuits.circuits.graph import EDGE_COLUMNS, Graph, NodeGraph
from privacy_circuits.circuits.selection import above_percentile, importance, prune
from privacy_circuits.circuits.variants import EFFECT, FOLDS, Variant

_LEVELS, _FEWEST_FOLDS = ("edge", "node", "head"), 4
_INDICES = dict.fromkeys(["jaccard", "jaccard_low", "jaccard_high", "chance", "ceiling"], float)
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
    """The summed `importance` of each head's incoming edges, or of the head itself as a node.

    A head with none has no row.
    """
    edges = edges.with_columns(importance=importance(edges["score"].to_numpy(), variant))
    node = pl.when(pl.col("target") == "").then("source").otherwise("target")
    layer, head = (node.str.extract(rf"{x}(\d+)").cast(pl.Int64) for x in "ah")
    by_head = edges.filter(head.is_not_null()).group_by(layer=layer, head=head)
    return by_head.agg(pl.col("importance").sum()).sort("layer", "head")


def jaccard(first: np.ndarray, second: np.ndarray) -> float | None:
    union = (first | second).sum()
    return float((first & second).sum() / union) if union else None


def chance_jaccard(first: np.ndarray, second: np.ndarray) -> float | None:
    """Return the Jaccard index of two random sets of these sizes, at their expected overlap."""
    shared = int(first.sum()) * int(second.sum()) / max(1, len(first))
    union = first.sum() + second.sum() - shared
    return float(shared / union) if union else None


def levels_of(graph: Graph) -> Sequence[str]:
    return _LEVELS[1:] if isinstance(graph, NodeGraph) else _LEVELS


def levels(graph: Graph, edges: np.ndarray) -> dict[str, np.ndarray]:
    """Return some edges, the heads and MLPs that they touch, and those heads alone, as masks."""
    nodes = graph.nodes_of(edges)
    is_head = np.array(["." in name for name in graph.node_names])
    found = {"edge": edges, "node": nodes[1:-1], "head": nodes[is_head]}
    return {level: found[level] for level in levels_of(graph)}


Members = dict[str, np.ndarray] | None  # by level; None where there are no scores


class Top(NamedTuple):
    """One task's top edges: of all pairs, of each half, and without each fold."""

    whole: Members
    halves: tuple[Members, Members] = None, None
    without_fold: Sequence[Members] = [None] * FOLDS

    @classmethod
    def of_scores(cls, graph: Graph, scores: pl.DataFrame, percentile: float) -> Self:
        """`scores` has the columns: all pairs, first half, second half, and each fold's part."""

        def top(values: pl.Series) -> Members:
            if not len(values) or values.has_nulls():
                return None
            return levels(graph, above_percentile(values.to_numpy(), percentile))

        whole, first, second, *folds = scores.get_columns()
        return cls(top(whole), (top(first), top(second)), [top(whole - fold) for fold in folds])

    def ceiling(self, level: str) -> float | None:
        first, second = self.halves
        return jaccard(first[level], second[level]) if first and second else None


def overlap(graph: Graph, tops: Mapping[str, Top]) -> pl.DataFrame:
    """Measure each two tasks' overlap, with its interval, its chance level and its ceiling.

    A task's ceiling is the overlap of its two halves, and that of two tasks is their mean.
    """
    rows: list[tuple] = []
    for tasks, level in product(combinations_with_replacement(tops, 2), levels_of(graph)):
        first, second = (tops[task] for task in tasks)
        if not (first.whole and second.whole):
            rows.append((*tasks, level, *[None] * len(_INDICES)))
            continue
        masks = first.whole[level], second.whole[level]
        folds = zip(first.without_fold, second.without_fold, strict=True)
        replicates = [jaccard(one[level], other[level]) for one, other in folds if one and other]
        ceilings = [c for top in (first, second) if (c := top.ceiling(level)) is not None]
        ceiling = sum(ceilings) / 2 if len(ceilings) == 2 else None
        rows.append(
            (
                *tasks,
                level,
                *jackknife(jaccard(*masks), replicates),
                chance_jaccard(*masks),
                ceiling,
            )
        )
    return pl.DataFrame(rows, _OVERLAP, orient="row")


def jackknife(share: float | None, replicates: Sequence[float | None]) -> Estimate:
    """Give a share its 95% interval, from its value with each fold of the data left out in turn.

    A bootstrap would not do: repeated pairs make scores noisier, and so every overlap lower.
    """
    count = len(known := [value for value in replicates if value is not None])
    if share is None or count < _FEWEST_FOLDS:
        return Estimate(share)
    reach = scipy.stats.t.ppf(0.975, count - 1) * np.std(known) * (count - 1) ** 0.5
    return Estimate(share, max(0.0, float(share - reach)), min(1.0, float(share + reach)))
