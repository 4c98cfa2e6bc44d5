"""Which circuits a study runs for a task: its curve, and the controls that give it meaning."""

from collections.abc import Iterator, Sequence
from typing import Annotated, NamedTuple

import numpy as np
import polars as pl
from pydantic import BeforeValidator, Field

from privacy_circuits.circuits import selection
from privacy_circuits.circuits.graph import Graph
from privacy_circuits.circuits.selection import AREA_SIZES, Selection, Size
from privacy_circuits.circuits.variants import Variant
from privacy_circuits.files.fields import Count, Listed, Section

CheckedSize = Annotated[Size, BeforeValidator(selection.check_size)]
Sizes = Annotated[list[CheckedSize], Listed]


class CircuitLabel(NamedTuple):
    """`index` is the draw of a random circuit, or the number of the one edge that is corrupted."""

    method: str
    metric: str
    kind: str
    requested_edges: int
    edges: int
    index: int  # type: ignore[assignment]


LABEL_SCHEMA = pl.Schema(CircuitLabel.__annotations__)
Labelled = Iterator[tuple[CircuitLabel, np.ndarray]]


class Design(Section):
    """The config's `evaluation` section."""

    select: Selection = "top-n"
    """`top-n` takes the strongest edges, and `greedy` grows a circuit back from the logits."""
    sizes: Sizes = Field(default=["0.2%", "2%", "20%"], min_length=1)
    """The sizes on the curve."""
    control_sizes: Sizes = ["2%"]
    """The sizes at which random circuits, removal, and the other methods and metrics run."""
    random_circuits: Count = 1
    """How many random circuits run at each of those."""
    areas: bool = False
    """Whether to measure CPR and CMD, which take 20 more circuits."""
    exact_edges: Count = 0
    """How many of the top edges are also patched one by one, to check their scores."""

    def held_out(
        self, graph: Graph, scores: pl.DataFrame, variants: Sequence[Variant], seed: int
    ) -> Labelled:
        def circuits(
            of: Variant, sizes: Sequence[Size], how: Selection, signed: bool = False
        ) -> Labelled:
            counts = sorted({selection.edge_count(size, graph) for size in sizes})
            masks = selection.select(graph, scores[of.column()].to_numpy(), counts, how, signed)
            for count, mask in zip(counts, masks, strict=True):
                yield CircuitLabel(*of, "circuit", count, int(mask.sum()), 0), mask

        first, *others = variants
        yield from circuits(first, [*self.sizes, *self.control_sizes], self.select)
        for variant in others:
            yield from circuits(variant, self.control_sizes, self.select)
        for label, mask in circuits(first, self.control_sizes, self.select):
            yield label._replace(kind="removal"), ~mask
            for draw in range(self.random_circuits):
                rng = np.random.default_rng([seed, label.requested_edges, draw])
                drawn = selection.random_circuit(graph, mask, rng)
                yield label._replace(kind="random", index=draw), drawn
        for kind in ("signed", "absolute") if self.areas else ():
            for label, mask in circuits(first, AREA_SIZES, "top-n", kind == "signed"):
                yield label._replace(kind=kind), mask

    def single_edges(self, graph: Graph, scores: pl.DataFrame, variant: Variant) -> Labelled:
        top = selection.ranking(np.abs(scores[variant.column()].to_numpy()))[: self.exact_edges]
        for edge in top if variant.traits.estimates_effects else ():
            yield CircuitLabel(*variant, "edge", 1, 1, int(edge)), ~selection.mask_of(graph, edge)
