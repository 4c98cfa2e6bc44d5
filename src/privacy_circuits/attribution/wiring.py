"""Circuits as a circuit run needs them: cut down to live nodes, and on the model's device."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch.nn.functional as F
from torch import Tensor

from privacy_circuits.attribution.network import Network
from privacy_circuits.circuits.selection import reaching_logits

# Below this share of the edges, a CPU adds the chosen rows faster than it multiplies by all.
SPARSE_BELOW = 0.2


class Written:
    """What each live source has written so far, less what it writes in the corrupted run."""

    def __init__(self, wiring: "Wiring", first: Tensor) -> None:
        self.changes = first.new_empty(wiring.circuits, wiring.sources, *first.shape)
        self.changes[:, 0], self._count = first, 1
        self._total, self._summed = first[None, None], 1

    def add(self, made: Tensor) -> None:
        self.changes[:, self._count : self._count + made.shape[1]] = made
        self._count += made.shape[1]

    def total(self) -> Tensor:
        """Sum all sources, which small circuits never need: [circuits, 1, T, d_model]."""
        self._total = self._total + self.changes[:, self._summed : self._count].sum(1, keepdim=True)
        self._summed = self._count
        return self._total


class Inputs:
    """The edges into some targets."""

    def __init__(self, network: Network, edges: np.ndarray, live_sources: int) -> None:
        """`edges` is [circuits, targets, the live sources that have run by then], boolean."""
        self._shape, on_cpu = edges.shape, network.device.type == "cpu"
        self.complete = bool(edges.all())
        self._by_missing = on_cpu and (~edges).mean() < SPARSE_BELOW
        listed = ~edges if self._by_missing else edges
        self._sparse = on_cpu and listed.mean() < SPARSE_BELOW
        if self._sparse:
            circuit, _, source = np.nonzero(listed)
            counts = listed.sum(-1).ravel()
            self._rows = network.tensor(circuit * live_sources + source)
            self._starts = network.tensor(counts.cumsum() - counts)
        else:
            self._edges = network.tensor(np.ascontiguousarray(edges))

    def gather(self, written: Written) -> Tensor:
        """Sum what each target's edges bring: [circuits, targets, T, d_model]."""
        circuits, targets, reach = self._shape
        flat = written.changes.flatten(2)
        if self._sparse:
            summed = F.embedding_bag(self._rows, flat.flatten(0, 1), self._starts, mode="sum")
        else:
            summed = self._edges.float() @ flat[:, :reach]
        summed = summed.view(circuits, targets, *written.changes.shape[2:])
        return written.total() - summed if self._by_missing else summed


class LayerWiring(NamedTuple):
    heads: Tensor  # [live heads]
    into_heads: Inputs | None
    into_mlp: Inputs | None


@dataclass(frozen=True)
class Wiring:
    """Circuits that run together. A node is live if any of them needs it."""

    circuits: int
    sources: int
    layers: list[LayerWiring]
    into_logits: Inputs

    @classmethod
    def of(cls, network: Network, circuits: Sequence[np.ndarray]) -> "Wiring":
        graph = network.graph
        matrices = np.stack([graph.matrix(circuit) for circuit in circuits])
        live = reaching_logits(graph, np.logical_or.reduce(matrices))
        live[0] = True
        live |= network.shape.traits.post_norms  # there, an unread head rescales its neighbours
        matrices, sources = matrices[:, :, live[:-1]], int(live[:-1].sum())

        def inputs(first: int, stop: int) -> Inputs | None:
            """Return the inputs of the live nodes from `first` up to `stop`."""
            node = graph.target_node
            targets = np.flatnonzero(live[node] & (first <= node) & (node < stop))
            edges = matrices[:, targets, : live[:first].sum()]
            return Inputs(network, edges, sources) if len(targets) else None

        layers = []
        for layer in range(graph.layers):
            first, mlp = graph.first_head(layer), graph.mlp(layer)
            heads = network.tensor(np.flatnonzero(live[first:mlp]))
            layers.append(LayerWiring(heads, inputs(first, mlp), inputs(mlp, mlp + 1)))
        return cls(len(circuits), sources, layers, Inputs(network, matrices[:, -1:], sources))
