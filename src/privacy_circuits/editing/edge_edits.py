"""Edits of single edges, for which a target needs its own view of the residual stream."""

from collections import defaultdict

import numpy as np
import polars as pl
from torch import Tensor

from privacy_circuits.attribution.layers import Layer
from privacy_circuits.attribution.network import Network


class EdgeEdits:
    def __init__(self, network: Network, edit: pl.DataFrame) -> None:
        self._network, graph = network, network.graph
        self._into: dict[int, list[tuple[int, float, Tensor | float]]] = defaultdict(list)
        self.written: dict[int, Tensor] = {}  # [1, T, d_model] from each source of an edited edge
        if len(edit):
            for edge, gain, mean in graph.numbered(edit).select("edge", "gain", "mean").rows():
                shift = 0.0 if mean is None else network.tensor(np.array(mean, np.float32))
                self._into[graph.edge_target[edge]].append((graph.edge_source[edge], gain, shift))
        self._sources = {source for edges in self._into.values() for source, _, _ in edges}

    def __contains__(self, target: int) -> bool:
        return target in self._into

    def start(self, embedded: Tensor) -> None:
        self.written = {0: embedded}

    def note(self, source: int, written: Tensor) -> None:
        if source in self._sources:
            self.written[source] = written.float()

    def note_heads(self, layer: Layer, outputs: Tensor) -> None:
        first = self._network.graph.first_head(layer.index)
        if self._sources.intersection(range(first, first + layer.heads)):
            for head, written in enumerate(layer.write_per_head(outputs).unbind(1)):
                self.note(first + head, written)

    def read(self, target: int, stream: Tensor) -> Tensor:
        for source, gain, mean in self._into.get(target, ()):
            stream = stream + (gain - 1) * self.written[source] + mean
        return stream
