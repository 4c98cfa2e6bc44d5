"""The workflow's statistics, from the tables that `evaluate`, `ablate` and `attribute` return."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from privacy_circuits.circuit import Circuit
from privacy_circuits.circuits import overlap as overlaps
from privacy_circuits.circuits.ablation import ablation_summary
from privacy_circuits.circuits.faithfulness import LEAST_GAP, MEASURES, FaithfulnessMetrics
from privacy_circuits.circuits.graph import Graph
from privacy_circuits.circuits.variants import FOLDS
from privacy_circuits.errors import UserError
from privacy_circuits.flows.pair_files import PairsLike, read_pairs
from privacy_circuits.flows.pairs import clusters_of_rows


def summarise(runs: pl.DataFrame, pairs: PairsLike | None = None, seed: int = 0) -> pl.DataFrame:
    """Sum up circuit runs or an ablation, with 95% bootstrap intervals.

    Args:
        runs: What `evaluate` or `ablate` returned.
        pairs: The pairs that they ran on. Rows that share a prompt or a `cluster` are then
            resampled together, as in a study. Otherwise each pair counts alone.
        seed: The bootstrap's seed.

    Returns:
        For circuits, each size's `faithfulness` and `ndf`, each with `_low` and `_high`. For an
        ablation, the metric's `drop`, the `random_drop` and their difference, the `lead`, each also
        as a `_share` of the gap.

    Example:
        pc.summarise(pc.evaluate(model, pairs, scores, ["1%", "5%"]), pairs)
    """
    runs = _with_clusters(runs, pairs)
    if "ablated" in runs.columns:
        return ablation_summary(runs, seed)
    return FaithfulnessMetrics(LEAST_GAP, seed).curves(runs, ["requested_edges"])


def difference(
    runs: pl.DataFrame, others: pl.DataFrame, pairs: PairsLike | None = None, seed: int = 0
) -> pl.DataFrame:
    """Give the paired difference between two circuits on the same pairs, with a 95% interval.

    Args:
        runs, others: What `evaluate` returned, for one circuit each or for the same sizes.
        pairs, seed: As for `summarise`.

    Returns:
        For each size of `runs`, its `faithfulness` and `ndf` less those of `others`.

    Example:
        pc.difference(pc.evaluate(model, pairs, first), pc.evaluate(model, pairs, second))
    """
    both = [
        _with_clusters(table, pairs).sort("requested_edges", "pair") for table in (runs, others)
    ]
    own, theirs = (table.partition_by("requested_edges") for table in both)
    sizes = [[part["requested_edges"][0] for part in parts] for parts in (own, theirs)]
    first, second = (table["clean", "corrupted"].to_numpy() for table in both)
    is_alike = first.shape == second.shape and np.allclose(first, second, atol=0.05)
    if not is_alike or (len(own) > 1 and sizes[0] != sizes[1]):
        raise UserError("These runs are of other pairs or sizes. Evaluate both on the same ones.")
    metrics = FaithfulnessMetrics(LEAST_GAP, seed)
    rows = [
        (size, *metrics.lead(one, other, "faithfulness"), *metrics.lead(one, other))
        for size, one, other in zip(sizes[0], own, theirs, strict=True)
    ]
    return pl.DataFrame(rows, ["requested_edges", *MEASURES], orient="row")


def overlap(tasks: Mapping[str, Circuit | pl.DataFrame], percentile: float = 95) -> pl.DataFrame:
    """Measure what each two of some circuits, or of some tasks' top scores, have in common.

    Args:
        tasks: Circuits, or else edge or node scores from `attribute`, by name. Scores that were
            made `per_pair` also give an interval and a ceiling.
        percentile: Of the scores' sizes, above which an edge or a node counts.

    Returns:
        For the `first` and the `second` at each `level` (edge, node or head): their `jaccard` index
        with `_low` and `_high`, its value by `chance`, and the `ceiling` of two halves of one task.

    Example:
        pc.overlap({"consent": first, "sentiment": second}).filter(level="head")
    """
    if not isinstance(tasks, Mapping) or len(tasks) < 2 or not 0 < percentile < 100:
        raise UserError("Give two or more circuits or scores by name, and a percentile below 100.")
    graphs = {t.graph if isinstance(t, Circuit) else Graph.of_table(t, n) for n, t in tasks.items()}
    if len(graphs) > 1:
        raise UserError("These are of different models, or mix edges with nodes. Use one kind.")
    (graph,) = graphs
    tops = {
        name: overlaps.Top(overlaps.levels(graph, one.mask))
        if isinstance(one, Circuit)
        else overlaps.Top.of_scores(graph, _in_parts(graph, one, name), percentile)
        for name, one in tasks.items()
    }
    return overlaps.overlap(graph, tops)


def _in_parts(graph: Graph, scores: pl.DataFrame, name: str) -> pl.DataFrame:
    """Return scores as a study keeps them: for all pairs, for each half, and each fold's part."""
    by_pair = scores.partition_by("pair") if "pair" in scores.columns else [scores]
    each = np.stack([graph.ordered_scores(table, name) for table in by_pair])
    parts = [each, *(each[n::2] for n in (0, 1)), *(each[n::FOLDS] for n in range(FOLDS))]
    sums = (part.sum(0) if len(part) else np.full(graph.n_edges, np.nan) for part in parts)
    return pl.DataFrame(pl.Series(str(n), s, nan_to_null=True) for n, s in enumerate(sums))


def _with_clusters(runs: pl.DataFrame, pairs: PairsLike | None) -> pl.DataFrame:
    columns = set(getattr(runs, "columns", ()))
    if not {"pair", "clean", "corrupted"} <= columns or not {"circuit", "ablated"} & columns:
        raise UserError("Give a table that `evaluate` or `ablate` returned.")
    if pairs is None:
        return runs if "cluster" in columns else runs.with_columns(cluster="pair")
    clusters = pl.Series(clusters_of_rows(read_pairs(pairs)))
    if len(clusters) != runs["pair"].n_unique():
        raise UserError("These are not the pairs that were run. Give the same ones, or none.")
    return runs.with_columns(cluster=clusters[runs["pair"]])
