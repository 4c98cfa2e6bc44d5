"""The nodes that a patch may edit, most important first."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from privacy_circuits.circuits.graph import Graph
from privacy_circuits.circuits.selection import above_percentile, importance, ranking
from privacy_circuits.circuits.variants import Variant
from privacy_circuits.editing.edits import node_table
from privacy_circuits.errors import UserError


def from_circuits(
    graph: Graph, scores: Sequence[tuple[np.ndarray, Variant]], combine: str, percentile: float = 95
) -> pl.DataFrame:
    """Rank nodes by the importance of their edges, in and out, above a percentile of the scores.

    Circuits combine edge by edge. A task that found no circuit has no scores, and so no edges.
    """
    shares = np.zeros((len(scores), graph.n_edges))
    for share, (values, variant) in zip(shares, scores, strict=True):
        if len(values):
            above = above_percentile(values, percentile)
            share[above] = importance(values[above], variant)
            share /= share.sum() or 1
    members = {
        "union": shares.any(axis=0),
        "intersection": shares.all(axis=0),
        "difference": ~shares[1:].any(axis=0),
    }[combine]
    edges = shares.sum(axis=0) * members
    ends = graph.edge_source, graph.target_node[graph.edge_target]
    nodes = sum(np.bincount(end, edges, graph.n_sources + 1) for end in ends)
    own = np.asarray(nodes)[1:-1]  # without `input` and `logits`
    return all_nodes(graph)[ranking(own)[: np.count_nonzero(own)]]


def all_nodes(graph: Graph) -> pl.DataFrame:
    return node_table(graph.node_names[1:-1])


def by_name(graph: Graph, nodes: Sequence[str]) -> pl.DataFrame:
    for node in nodes:
        if node not in graph.node_names[1:-1]:
            raise UserError(
                f"patch.nodes: the model has no node '{node}'. Its heads go from a0.h0 to "
                f"{graph.node_names[-3]}, and its MLPs from m0 to {graph.node_names[-2]}."
            )
    return node_table(dict.fromkeys(nodes))


def random_like(graph: Graph, targets: pl.DataFrame, seed: Sequence[int]) -> pl.DataFrame:
    """Draw as many heads and MLPs as the targets have: other ones, while any are left."""
    rng, drawn = np.random.default_rng(seed), []
    for kind in "ma":
        own = [name for name in targets["source"] if name[0] == kind]
        others = [name for name in graph.node_names if name[0] == kind and name not in own]
        drawn += [*rng.permutation(others).tolist(), *rng.permutation(own).tolist()][: len(own)]
    return node_table(drawn)
