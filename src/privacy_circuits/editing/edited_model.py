"""A model with an edit applied, which elicitation can call like one from transformers."""

from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np
import polars as pl
import torch
from torch import Tensor

from privacy_circuits.attribution.layers import Cache, Layer
from privacy_circuits.attribution.network import Network
from privacy_circuits.editing.edge_edits import EdgeEdits
from privacy_circuits.editing.edits import IS_EDGE


class EditedModel:
    def __init__(self, network: Network, edit: pl.DataFrame) -> None:
        self.network, self.device, self.dtype = network, network.device, network.dtype
        graph, nodes = network.graph, edit.filter(~IS_EDGE)
        numbers = [graph.node_names.index(name) for name in nodes["source"]]
        self.gains = network.tensor(nodes["gain"].to_numpy().copy())  # what a fit changes
        self._nodes = network.tensor(numbers)
        self._means = {
            number: network.tensor(np.array(mean, np.float32))
            for number, mean in zip(numbers, nodes["mean"].to_list(), strict=True)
            if mean is not None
        }
        self.edges = EdgeEdits(network, edit.filter(IS_EDGE))
        self.outputs: dict[int, Tensor] = {}  # each node's in the last call, before its edit

    def __call__(
        self,
        input_ids: Tensor,
        position_ids: Tensor,
        attention_mask: Tensor,
        past_key_values: Any,
        logits_to_keep: Tensor,
        use_cache: bool,
    ) -> SimpleNamespace:
        network, graph, edges = self.network, self.network.graph, self.edges
        past = [Cache(layer.keys[0], layer.values[0]) for layer in past_key_values.layers]
        frame = network.masked_frame(position_ids[0], attention_mask[0, 0], past or None)
        gains = self.gains.new_ones(graph.n_sources).index_put((self._nodes,), self.gains)
        stream = network.embed(input_ids[0], position_ids[0])[None]  # [1, T, d_model]
        heads = network.tensor(range(graph.heads))
        edges.start(stream)
        for layer in network.layers:
            first, mlp = graph.first_head(layer.index), graph.mlp(layer.index)
            q, k, v = self._ports(layer, stream)
            edit = partial(self._edit, gains[first:mlp], first)
            outputs, keys = layer.attend(q, k, v, frame, heads, edit)
            past_key_values.update(keys, v, layer.index)  # ungrouped: edits can set heads apart
            edges.note_heads(layer, outputs)
            middle = stream + layer.write(outputs)
            mlp_in = stream if graph.parallel else middle
            mlp_in = edges.read(graph.layer_targets(layer.index).stop - 1, mlp_in)
            made = self._edit(gains[mlp : mlp + 1], mlp, layer.mlp(layer.mlp_norm(mlp_in))[None])
            edges.note(mlp, made[0])
            stream = middle + made[0]
        final = edges.read(graph.n_targets - 1, stream)
        return SimpleNamespace(logits=network.logits(final[:, logits_to_keep]))

    def _ports(self, layer: Layer, stream: Tensor) -> list[Tensor]:
        """q, k and v, each [1, heads, T, d_head]."""
        normed, ports = layer.attention_norm(stream), []
        for port, projection in enumerate(layer.projections):
            copies = layer.heads // len(projection.weight)
            projected = projection(normed).repeat_interleave(copies, dim=1)
            start = self.network.graph.layer_targets(layer.index).start + port * layer.heads
            if edited := [head for head in range(layer.heads) if start + head in self.edges]:
                streams = torch.stack([self.edges.read(start + h, stream) for h in edited], dim=1)
                stored = self.network.tensor(edited) // copies
                projected[:, edited] = projection.per_head(streams, layer.attention_norm, stored)
            ports.append(projected)
        return ports

    def _edit(self, gains: Tensor, first: int, outputs: Tensor) -> Tensor:
        """[1, nodes, T, width]: the outputs of consecutive nodes."""
        edited = outputs * gains[:, None, None]
        for place, output in enumerate(outputs.detach()[0]):
            self.outputs[first + place] = output
            if first + place in self._means:
                edited[0, place] += self._means[first + place]
        return edited.to(outputs.dtype)
