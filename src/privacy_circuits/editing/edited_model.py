"""A model with an edit applied, which elicitation can call like one from transformers."""

from collections import defaultdict
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np
import polars as pl
import torch
from torch import Tensor

from privacy_circuits.attribution.forward import Attended, Plain, Reading, forward
from privacy_circuits.attribution.layers import Cache, Layer
from privacy_circuits.attribution.network import Network
from privacy_circuits.editing.edits import IS_EDGE, site_of
from privacy_circuits.editing.sites import Addition, low_rank, with_additions


class EditedModel(Plain):
    def __init__(self, network: Network, edit: pl.DataFrame) -> None:
        super().__init__(with_additions(network, _updates(network, edit)), torch.empty(0))
        self.graph, self.device, self.dtype = network.graph, network.device, network.dtype
        graph, nodes, edges = network.graph, edit.filter(~IS_EDGE), edit.filter(IS_EDGE)

        def vector(mean: list[float] | None) -> Tensor | float:
            return 0.0 if mean is None else network.tensor(np.array(mean, np.float32))

        numbers = [graph.node_names.index(name) for name in nodes["source"]]
        self.gains = network.tensor(nodes["gain"].to_numpy().copy())  # what a fit changes
        self._nodes = network.tensor(numbers)
        means = zip(numbers, nodes["mean"].to_list(), strict=True)
        self._means = {number: vector(mean) for number, mean in means if mean is not None}
        self._into: dict[int, list[tuple[int, float, Tensor | float]]] = defaultdict(list)
        for edge, gain, mean in graph.numbered(edges)["edge", "gain", "mean"].rows():
            source, target = graph.edge_source[edge], graph.edge_target[edge]
            self._into[target].append((source, gain, vector(mean)))
        self._sources = {source for edges in self._into.values() for source, _, _ in edges}
        # From the last call:
        self.outputs: dict[int, Tensor] = {}  # each node's, before its edit: [T, its own width]
        self.written: dict[int, Tensor] = {}  # by the sources of edited edges: [1, T, d_model]

    def __call__(
        self, input_ids: Tensor, position_ids: Tensor, past_key_values: Any, **given: Tensor
    ) -> SimpleNamespace:
        network, self._cache = self.network, past_key_values
        past = [Cache(layer.keys[0], layer.values[0]) for layer in past_key_values.layers]
        frame = network.frame(position_ids[0], given["attention_mask"][0, 0], past or None)
        ones = self.gains.new_ones(self.graph.n_sources)
        self._gains = ones.index_put((self._nodes,), self.gains)
        self.outputs, self.written = {}, {}  # new ones, since a copy of the model may be running
        self.stream = self.written[0] = network.embed(input_ids[0], position_ids[0])[None]
        final = forward(network, frame, self)
        return SimpleNamespace(logits=network.logits(final[:, given["logits_to_keep"]]))

    def read_heads(self, layer: Layer) -> Reading:
        rows = self.graph.layer_targets(layer.index)
        if self._into.keys().isdisjoint(ports := range(rows.start, rows.stop - 1)):
            return super().read_heads(layer)
        streams = torch.stack([self._read(port, self.stream) for port in ports], dim=1)
        return Reading(streams, self.network.all_heads)

    def edit_heads(self, layer: Layer, attended: Attended) -> Tensor:
        return self._edit_nodes(self.graph.first_head(layer.index), attended.outputs)

    def write_heads(self, layer: Layer, attended: Attended) -> None:
        # Ungrouped, since edits can set a group's heads apart.
        self._cache.update(attended.rotated_keys, attended.ports[2], layer.index)
        nodes = range(self.graph.first_head(layer.index), self.graph.mlp(layer.index))
        if self._sources.intersection(nodes):
            by_head = layer.write_per_head(attended.outputs).float().unbind(1)
            self.written |= dict(zip(nodes, by_head, strict=True))
        super().write_heads(layer, attended)

    def read_mlp(self, layer: Layer) -> Tensor:
        return self._read(self.graph.layer_targets(layer.index).stop - 1, super().read_mlp(layer))

    def write_mlp(self, layer: Layer, written: Tensor) -> None:
        written = self._edit_nodes(node := self.graph.mlp(layer.index), written[None])[0]
        if node in self._sources:
            self.written[node] = written.float()
        super().write_mlp(layer, written)

    def read_logits(self) -> Tensor:
        return self._read(self.graph.n_targets - 1, self.stream)

    def _read(self, target: int, stream: Tensor) -> Tensor:
        """A target's own view of the stream, with its edges edited."""
        for source, gain, mean in self._into.get(target, ()):
            stream = stream + (gain - 1) * self.written[source] + mean
        return stream

    def _edit_nodes(self, first: int, outputs: Tensor) -> Tensor:
        """[1, nodes, T, width]: the outputs of consecutive nodes."""
        edited = outputs * self._gains[first : first + outputs.shape[1], None, None]
        for place, output in enumerate(outputs.detach()[0]):
            self.outputs[first + place] = output
            if first + place in self._means:
                edited[0, place] += self._means[first + place]
        return edited.to(outputs.dtype)


def _updates(network: Network, edit: pl.DataFrame) -> dict[str, Addition]:
    by_site = defaultdict(list)
    for node, reads, writes in edit.drop_nulls("reads")["source", "reads", "writes"].rows():
        site, place = site_of(node)
        by_site[site].append((place, np.float32(reads), np.float32(writes)))
    return {
        site: partial(
            low_rank, *(network.tensor(np.array(part)) for part in zip(*rows, strict=True))
        )
        for site, rows in by_site.items()
    }
