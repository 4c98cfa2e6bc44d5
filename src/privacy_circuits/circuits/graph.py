"""A model's edges as arrays.

Sources are numbered in the order that they write to the residual stream: `input`, then each
layer's heads and its MLP. A node has its source's number, and `logits` comes last. Targets are each
layer's q ports, k ports, v ports and MLP, then `logits`. A target reads every earlier source, so
the edges are the filled part of a [targets, sources] staircase, numbered row by row.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
import polars as pl

from privacy_circuits.errors import UserError
from privacy_circuits.models.shape import Shape

PORTS = ("q", "k", "v")
EDGE_COLUMNS = ["source", "target", "port"]


@dataclass(frozen=True)
class Graph:
    layers: int
    heads: int
    parallel: bool = False  # whether an MLP runs beside its layer's heads, and so cannot read them
    units: ClassVar[str] = "edges"  # what its circuits are made of

    @classmethod
    def of(cls, shape: Shape) -> "Graph":
        return cls(shape.layers, shape.heads, shape.parallel)

    @classmethod
    def of_table(cls, table: pl.DataFrame, origin: str) -> "Graph":
        """The graph of edges or of nodes that a table of all their scores implies."""
        if not _is_of_nodes(table):
            return cls.of_edges(table, origin)
        return NodeGraph.of_nodes(_as_edges(table)["source"].unique(maintain_order=True).to_list())

    def for_table(self, table: pl.DataFrame) -> "Graph":
        """Return this graph, or for a table of nodes the graph of its nodes."""
        return self.of_nodes_only() if _is_of_nodes(table) else self

    def of_nodes_only(self) -> "NodeGraph":
        return NodeGraph.of_nodes(self.node_names[1:-1])

    @classmethod
    def of_edges(cls, table: pl.DataFrame, origin: str) -> "Graph":
        """The graph that a table's names imply."""
        names = table.get_column("source", default=pl.Series([""])).cast(pl.String).unique()
        last = [names.str.extract(rf"{of}(\d+)").cast(pl.Int64).drop_nulls() for of in "mh"]
        if not all(len(numbers) for numbers in last):
            raise UserError(f"{origin} has no edges. Use the scores of `attribute` or of a study.")
        layers, heads = (numbers.n_unique() for numbers in last)
        return cls(layers, heads, parallel=len(table) == cls(layers, heads, True).n_edges)

    @property
    def n_sources(self) -> int:
        return 1 + self.layers * (self.heads + 1)

    @property
    def n_targets(self) -> int:
        return self.layers * (3 * self.heads + 1) + 1

    @property
    def n_edges(self) -> int:
        return int(self.reach.sum())

    def first_head(self, layer: int) -> int:
        """The node number of a layer's head 0, which is also how many sources precede the layer."""
        return 1 + layer * (self.heads + 1)

    def mlp(self, layer: int) -> int:
        return self.first_head(layer) + self.heads

    def layer_targets(self, layer: int) -> slice:
        width = 3 * self.heads + 1
        return slice(layer * width, (layer + 1) * width)

    @cached_property
    def target_node(self) -> np.ndarray:
        """The node that each target feeds: [targets]."""
        within = np.append(np.tile(np.arange(self.heads), 3), self.heads)
        nodes = [self.first_head(layer) + within for layer in range(self.layers)]
        return np.append(nodes, self.n_sources)

    @cached_property
    def reach(self) -> np.ndarray:
        """How many sources each target reads: [targets]."""
        within = np.append(np.zeros(3 * self.heads, int), 0 if self.parallel else self.heads)
        counts = [self.first_head(layer) + within for layer in range(self.layers)]
        return np.append(counts, self.n_sources)

    @cached_property
    def first_edge(self) -> np.ndarray:
        """The number of each target's edge from `input`: [targets]."""
        return np.cumsum(self.reach) - self.reach

    @cached_property
    def is_edge(self) -> np.ndarray:
        """Whether each target reads each source: [targets, sources]."""
        return np.arange(self.n_sources) < self.reach[:, None]

    @cached_property
    def edge_target(self) -> np.ndarray:
        return np.repeat(np.arange(self.n_targets), self.reach)

    @cached_property
    def edge_source(self) -> np.ndarray:
        return np.arange(self.n_edges) - self.first_edge[self.edge_target]

    @cached_property
    def node_names(self) -> list[str]:
        names = ["input"]
        for layer in range(self.layers):
            names += [f"a{layer}.h{head}" for head in range(self.heads)] + [f"m{layer}"]
        return [*names, "logits"]

    def matrix(self, values: np.ndarray) -> np.ndarray:
        """Lay values out, with zeros where there is no edge: [edges] → [targets, sources]."""
        matrix = np.zeros(self.is_edge.shape, values.dtype)
        matrix[self.is_edge] = values
        return matrix

    def nodes_of(self, edges: np.ndarray) -> np.ndarray:
        """Mark the heads and MLPs that some edges, as a mask or numbers, touch: [nodes]."""
        touched = np.zeros(self.n_sources + 1, bool)
        touched[self.edge_source[edges]] = True
        touched[self.target_node[self.edge_target[edges]]] = True
        touched[[0, -1]] = False
        return touched

    def edge_table(self) -> pl.DataFrame:
        """Return the `source`, `target` and `port` of every edge, in order."""
        names = pl.Series(self.node_names)
        ports = [*np.repeat(PORTS, self.heads).tolist(), ""] * self.layers + [""]
        sources, targets = self.edge_source, self.target_node[self.edge_target]
        columns = names.gather(sources), names.gather(targets), pl.Series(ports)[self.edge_target]
        return pl.DataFrame(dict(zip(EDGE_COLUMNS, columns, strict=True)))

    def numbered(self, edges: pl.DataFrame) -> pl.DataFrame:
        """The rows that name an edge, in the graph's order, with its number as `edge`."""
        table = self.edge_table().with_row_index("edge")
        return table.join(edges, on=EDGE_COLUMNS, maintain_order="left")

    def ordered_effects(self, table: pl.DataFrame, origin: str) -> np.ndarray:
        """Return a table's `effect` in the graph's order, or else its scores: [edges]."""
        own = table.with_columns(score="effect") if "effect" in table.columns else table
        return self.ordered_scores(own, origin)

    def ordered_scores(self, table: pl.DataFrame, origin: str) -> np.ndarray:
        """Return the scores of a table that lists every edge once, in the graph's order: [edges].

        They are its `score` column or, in a study's table, its first variant's.
        """
        table = _as_edges(table)
        if "score" not in table.columns and (own := [c for c in table.columns if "/" in c]):
            table = table.rename({own[0]: "score"})
        if missing := [name for name in [*EDGE_COLUMNS, "score"] if name not in table.columns]:
            raise UserError(
                f"{origin} has no column {', '.join(missing)}. Use the scores of "
                "`privacy-circuits attribute` or of a study."
            )
        score = pl.col("score").cast(pl.Float64, strict=False)
        table = table.select(pl.col(EDGE_COLUMNS).cast(pl.String).fill_null(""), score)
        joined = self.numbered(table)
        if not len(table) == len(joined) == joined.n_unique(EDGE_COLUMNS) == self.n_edges:
            raise UserError(
                f"{origin} has {len(table):,} rows, which are not this model's {self.n_edges:,} "
                f"{self.units}, once each. Use the mean scores of the same model."
            )
        scores = joined["score"].to_numpy()
        if not np.isfinite(scores).all():
            _, source, target, *_ = joined.row(int(np.argmin(np.isfinite(scores))))
            raise UserError(f"{origin}: {source} → {target} has no finite score. Compute it again.")
        return scores


@dataclass(frozen=True)
class NodeGraph(Graph):
    """A model's nodes alone. Each has one edge, which has no target and is all that it writes."""

    names: tuple[str, ...] = ()
    units: ClassVar[str] = "nodes"

    @classmethod
    def of_nodes(cls, names: Sequence[str]) -> "NodeGraph":
        numbers = [[int(n) for n in re.findall(r"\d+", name)] for name in names]
        layers, heads = ((own[at] + 1 for own in numbers if len(own) > at) for at in (0, 1))
        return cls(max(layers, default=0), max(heads, default=0), names=tuple(names))

    @property
    def n_edges(self) -> int:
        return len(self.names)

    @cached_property
    def node_names(self) -> list[str]:
        return ["input", *self.names, "logits"]

    def nodes_of(self, edges: np.ndarray) -> np.ndarray:
        touched = np.zeros(len(self.names) + 2, bool)
        touched[1:-1][edges] = True
        return touched

    def edge_table(self) -> pl.DataFrame:
        return _as_edges(pl.DataFrame({"node": self.names}, {"node": pl.String}))[EDGE_COLUMNS]

    def mask_of_nodes(self, nodes: Sequence[str]) -> np.ndarray:
        for node in (node for node in nodes if node not in self.names):
            raise UserError(
                f"The model has no node '{node}'. Its nodes go from {self.names[0]} to "
                f"{self.names[-1]}, where a3.h1 is head 1 of layer 3, and m3 that layer's MLP."
            )
        return np.isin(self.names, nodes)


def _is_of_nodes(table: pl.DataFrame) -> bool:
    if "target" not in table.columns:
        return "node" in table.columns
    return len(table) > 0 and bool((table["target"] == "").all())


def _as_edges(table: pl.DataFrame) -> pl.DataFrame:
    """Give a table of nodes the columns that name an edge."""
    if "node" not in table.columns or "source" in table.columns:
        return table
    return table.with_columns(source="node", target=pl.lit(""), port=pl.lit(""))
