"""The engine with an edit applied, which can be called like a model from transformers."""

from collections import defaultdict
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np
import polars as pl
import torch
from torch import Tensor

from privacy_circuits.attribution.forward import Attended, Plain, forward
from privacy_circuits.attribution.layers import Cache, Layer
from privacy_circuits.attribution.network import Network
from privacy_circuits.editing.edits import NO_EDIT, site_of
from privacy_circuits.editing.sites import Addition, low_rank, with_additions


class EditedModel(Plain):
    writer: Any  # only an unedited one has it: the transformers model that generates text

    def __init__(self, network: Network, edit: pl.DataFrame) -> None:
        super().__init__(with_additions(network, _updates(network, edit)), torch.empty(0))
        self.graph, self.device, self.dtype = network.graph, network.device, network.dtype
        numbers = [self.graph.node_names.index(name) for name in edit["source"]]
        self.gains = network.tensor(edit["gain"].to_numpy().copy())
        self._nodes = network.tensor(numbers)
        means = zip(numbers, edit["mean"].to_list(), strict=True)
        self._means = {n: network.tensor(np.array(mean, np.float32)) for n, mean in means if mean}
        self.outputs: dict[int, Tensor] = {}  # each node's in the last call, unedited: [T, width]

    def __call__(
        self, input_ids: Tensor, position_ids: Tensor, past_key_values: Any, **given: Tensor
    ) -> SimpleNamespace:
        network, self._cache = self.network, past_key_values
        past = [Cache(layer.keys[0], layer.values[0]) for layer in past_key_values.layers]
        frame = network.frame(position_ids[0], given["attention_mask"][0, 0], past or None)
        ones = self.gains.new_ones(self.graph.n_sources)
        self._gains = ones.index_put((self._nodes,), self.gains)
        self.outputs = {}  # a new one, since a copy of the model may be running
        self.stream = network.embed(input_ids[0], position_ids[0])[None]
        final = forward(network, frame, self)
        return SimpleNamespace(logits=network.logits(final[:, given["logits_to_keep"]]))

    def edit_heads(self, layer: Layer, attended: Attended) -> Tensor:
        return self._edit_nodes(self.graph.first_head(layer.index), attended.outputs)

    def write_heads(self, layer: Layer, attended: Attended) -> None:
        self._cache.update(attended.rotated_keys, attended.ports[2], layer.index)
        super().write_heads(layer, attended)

    def write_mlp(self, layer: Layer, written: Tensor) -> None:
        super().write_mlp(layer, self._edit_nodes(self.graph.mlp(layer.index), written[None])[0])

    def _edit_nodes(self, first: int, outputs: Tensor) -> Tensor:
        """Edit the outputs of consecutive nodes, which are [1, nodes, T, width]."""
        edited = outputs * self._gains[first : first + outputs.shape[1], None, None]
        for place, output in enumerate(outputs.detach()[0]):
            self.outputs[first + place] = output
            if first + place in self._means:
                edited[0, place] += self._means[first + place]
        return edited.to(outputs.dtype)


def unedited(network: Network) -> EditedModel:
    """Return the network's own model, in a form that can both score options and write."""
    model = EditedModel(network, NO_EDIT)
    model.writer = network.bridge.original_model
    return model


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
