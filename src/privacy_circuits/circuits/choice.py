"""Choosing one circuit on validation pairs."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from pydantic import Field

from privacy_circuits.circuits.design import Sizes
from privacy_circuits.circuits.graph import Graph
from privacy_circuits.circuits.selection import random_circuit
from privacy_circuits.files.fields import Count, Section

# From scores, those whose sizes give the ranking. A signed one puts what opposes the answer last.
RANKINGS = {"absolute": lambda scores: scores, "signed": lambda scores: np.maximum(scores, 0)}
LEARNED, SWAPPED = "learned", "swapped"  # the rankings of a refined circuit
CHOICE_LABELS = pl.Schema(
    {"method": str, "metric": str, "ranking": str, "requested_edges": int, "edges": int}
)
_RANDOM_CIRCUITS = 3
_NODE_SIZES = ["5%", "10%", "20%", "40%"]
HELD_OUT_LABELS = pl.Schema({"kind": str, "index": int, "edges": int})


class SelectionRule(Section):
    holds: float = Field(default=0.9, gt=0, le=1)
    """The smallest circuit with this validation NDF is taken, or else the best."""

    def marked(self, curves: pl.DataFrame, size: str) -> pl.DataFrame:
        """Add `chosen`, for the smallest circuit whose NDF holds, or else for the best."""
        ndf, curves = pl.col("ndf").fill_null(-1), curves.with_row_index("row")
        holding_size = pl.when(ndf >= self.holds).then(size)
        best = curves.sort(holding_size, -ndf, size, "row", nulls_last=True)["row"].head(1)
        return curves.with_columns(chosen=pl.col("row").is_in(best.to_list())).drop("row")


class EdgeChoice(SelectionRule):
    sizes: Sizes = Field(default=["2%"], min_length=1)
    """The sizes to choose among. For a model that has only node circuits, the default is 5%, 10%,
    20% and 40%."""
    refinement_steps: Count = 300
    """The most steps of refinement."""
    swap_rounds: Count = 0
    """The rounds that trade edges after refinement."""

    def for_nodes(self) -> "EdgeChoice":
        """Return the rule for circuits of nodes, which need larger shares and are not refined."""
        sizes = _NODE_SIZES if self.sizes == EdgeChoice().sizes else self.sizes
        return self.model_copy(update={"sizes": sizes, "refinement_steps": 0, "swap_rounds": 0})


class ReadableChoice(SelectionRule):
    node_sizes: Sizes = []
    """The sizes to choose a circuit of whole nodes among, such as `[10%, 20%, 40%]`."""
    span_sizes: Sizes = []
    """The same for a circuit of spans. With either, the report also says what the top heads do."""


class Choice(EdgeChoice, ReadableChoice):
    """The config's `choice` section."""


def held_out_circuits(
    graph: Graph, own: np.ndarray, seed: int
) -> Iterator[tuple[tuple[str, int, int], np.ndarray]]:
    """Yield the circuit, then all other edges, then random circuits, each with its label."""
    circuits = [("circuit", 0, own), ("removal", 0, ~own)]
    for draw in range(_RANDOM_CIRCUITS):
        rng = np.random.default_rng([seed, draw])
        circuits.append(("random", draw, random_circuit(graph, own, rng)))
    return (((kind, index, int(mask.sum())), mask) for kind, index, mask in circuits)
