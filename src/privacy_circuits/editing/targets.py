"""The nodes and edges that a patch may edit, most important first."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from privacy_circuits.circuits.graph import Graph
from privacy_circuits.circuits.selection import above_percentile, importance, ranking
from privacy_circuits.circuits.variants import Variant
from privacy_circuits.editing.edits import IS_EDGE, TARGET_SCHEMA
from privacy_circuits.errors import UserError


def from_circuits(
    graph: Graph, scores: Sequence[tuple[np.ndarray, Variant]], combine: str, percentile: float
) -> pl.DataFrame:
    """Circuits combine edge by edge, and a node's importance is that of its edges, in and out.

    A task that found no circuit has no scores, and counts as having no edges.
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
    weighed = (all_nodes(graph), np.asarray(nodes)[1:-1]), (graph.edge_table(), edges)
    return pl.concat(table[ranking(w)[: np.count_nonzero(w)]] for table, w in weighed)


def all_nodes(graph: Graph) -> pl.DataFrame:
    return _table([(name, None, None) for name in graph.node_names[1:-1]])


def by_name(graph: Graph, nodes: Sequence[str], edges: Sequence[str]) -> pl.DataFrame:
    """An edge is written `m0 -> m3`, or with its port as `m0 -> a4.h1.q`."""
    for node in nodes:
        if node not in graph.node_names[1:-1]:
            raise UserError(
                f"patch.nodes: the model has no node '{node}'. Its heads go from a0.h0 to "
                f"{graph.node_names[-3]}, and its MLPs from m0 to {graph.node_names[-2]}."
            )
    rows: list[tuple] = [(node, None, None) for node in nodes]
    known = graph.edge_table() if edges else _table([])
    for edge in edges:
        parts = re.fullmatch(r"(\S+?) *(?:->|→) *(\S+?)(?:\.([qkv]))?", edge.strip())
        source, target, port = parts.groups("") if parts else ("", "", "")
        if known.filter(source=source, target=target, port=port).is_empty():
            raise UserError(
                f"patch.edges: the model has no edge '{edge}'. Write one from an earlier node to a "
                "later one, such as 'm0 -> m1' or 'm0 -> a1.h0.q'."
            )
        rows.append((source, target, port))
    return _table(rows).unique(maintain_order=True)


def last_mlp(graph: Graph) -> pl.DataFrame:
    return all_nodes(graph).tail(1)


def random_like(graph: Graph, targets: pl.DataFrame, seed: Sequence[int]) -> pl.DataFrame:
    """As many heads, MLPs and edges, and so as many parameters. Others, as far as there are any."""
    rng, is_mlp = np.random.default_rng(seed), pl.col("source").str.starts_with("m")
    everything = pl.concat([all_nodes(graph), graph.edge_table()])
    drawn = []
    for kind in (IS_EDGE, ~IS_EDGE & is_mlp, ~IS_EDGE & ~is_mlp):
        own = targets.filter(kind).select(*TARGET_SCHEMA)
        others = everything.filter(kind).join(
            own, own.columns, "anti", nulls_equal=True, maintain_order="left"
        )
        pool = pl.concat(side[rng.permutation(len(side))] for side in (others, own))
        drawn.append(pool.head(len(own)))
    return pl.concat(drawn)


def _table(rows: Sequence[tuple]) -> pl.DataFrame:
    return pl.DataFrame(rows, TARGET_SCHEMA, orient="row")
