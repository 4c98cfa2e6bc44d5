"""Which circuits a study runs for a task: its curve, and the controls that give it meaning."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from privacy_circuits.circuits.graph import Graph
from privacy_circuits.circuits.selection import (
    AREA_SIZES,
    Selection,
    Size,
    edge_count,
    mask_of,
    random_circuit,
    ranking,
    select,
)
from privacy_circuits.circuits.variants import REFINED, Variant


class Trial(NamedTuple):
    """`index` is the draw of a random circuit, or the number of the one edge that is corrupted."""

    method: str
    metric: str
    kind: str
    requested_edges: int
    edges: int
    index: int  # type: ignore[assignment]


TRIAL_SCHEMA = pl.Schema(
    {name: int if kind is int else str for name, kind in Trial.__annotations__.items()}
)


@dataclass(frozen=True)
class Design:
    select: Selection
    signed: bool
    sizes: Sequence[Size]
    control_sizes: Sequence[Size]
    random_circuits: int
    removal: bool
    areas: bool
    exact_edges: int
    seed: int

    def held_out_trials(
        self, graph: Graph, scores: pl.DataFrame, variants: Sequence[Variant]
    ) -> Iterator[tuple[Trial, np.ndarray]]:
        def circuits(
            variant: Variant, sizes: Sequence[Size], selection: Selection, signed: bool
        ) -> list[tuple[Trial, np.ndarray]]:
            counts = sorted({edge_count(size, graph) for size in sizes})
            masks = select(graph, scores[variant.column()].to_numpy(), counts, selection, signed)
            return [
                (Trial(*variant, "circuit", count, int(mask.sum()), 0), mask)
                for count, mask in zip(counts, masks, strict=True)
            ]

        first, *others = variants
        yield from circuits(first, [*self.sizes, *self.control_sizes], self.select, self.signed)
        for variant in others:
            yield from circuits(variant, self.control_sizes, self.select, self.signed)
        for trial, mask in circuits(first, self.control_sizes, self.select, self.signed):
            if self.removal:
                yield trial._replace(kind="removal"), ~mask
            for draw in range(self.random_circuits):
                rng = np.random.default_rng([self.seed, trial.requested_edges, draw])
                yield trial._replace(kind="random", index=draw), random_circuit(graph, mask, rng)
        for kind in ("signed", "absolute") if self.areas else ():
            for trial, mask in circuits(first, AREA_SIZES, "top-n", kind == "signed"):
                yield trial._replace(kind=kind), mask

    def single_edge_trials(
        self, graph: Graph, scores: pl.DataFrame, variant: Variant
    ) -> Iterator[tuple[Trial, np.ndarray]]:
        if variant.method == REFINED:  # its scores only rank, so there is no estimate to check
            return
        for edge in ranking(np.abs(scores[variant.column()].to_numpy()))[: self.exact_edges]:
            yield Trial(*variant, "edge", 1, 1, int(edge)), ~mask_of(graph, edge)
