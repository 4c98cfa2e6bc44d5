"""Hooks that run a circuit in TransformerLens. B is its batch, and T the prompt's tokens."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor

from privacy_circuits.attribution.layers import Layer
from privacy_circuits.attribution.network import Network
from privacy_circuits.circuits.graph import PORTS
from privacy_circuits.errors import UserError
from privacy_circuits.models.tree import TokenTree

Hook = tuple[str, Callable[..., Tensor | None]]


class CircuitHooks:
    """Each edge outside the circuit carries what its source wrote on the corrupted prompts."""

    def __init__(self, network: Network, circuit: np.ndarray, corrupted: Any) -> None:
        self.network, self.graph, bridge = network, network.graph, network.bridge
        self.outside = network.tensor(self.graph.matrix(~circuit)).float()  # [targets, sources]
        self.written: list[Tensor] = []  # [B, T, nodes, d_model], in the order of the sources
        self.corrupted: Tensor | None = None
        bridge.set_use_split_qkv_input(True)
        bridge.set_use_hook_mlp_in(True)
        with torch.no_grad():
            bridge.run_with_hooks(corrupted, fwd_hooks=list(self._writers()))
        self.corrupted = torch.cat(self.written, dim=2)

    def __iter__(self) -> Iterator[Hook]:
        """Yield the hooks. Where two share a point, the one that changes it comes first."""
        for layer in self.network.layers:
            block, rows = f"blocks.{layer.index}", self.graph.layer_targets(layer.index)
            ports = self.outside[rows][:-1].unflatten(0, (3, layer.heads))
            groups = ports[1:].unflatten(1, (-1, layer.group))
            if (groups == groups[:, :, :1]).all():
                for port, edges in zip(PORTS, [ports[0], *groups[:, :, 0]], strict=True):
                    yield f"{block}.hook_{port}_input", partial(self._read_heads, edges)
            else:
                yield f"{block}.attn.hook_z", partial(self._attend_apart, layer, ports)
                yield f"{block}.hook_resid_pre", self._note_stream
            yield f"{block}.hook_mlp_in", partial(self._read, self.outside[rows][-1:])
        yield f"{block}.hook_resid_post", partial(self._read, self.outside[-1:])
        yield from self._writers()

    def _writers(self) -> Iterator[Hook]:
        yield "blocks.0.hook_resid_pre", self._begin
        for layer in self.network.layers:
            yield f"blocks.{layer.index}.attn.hook_z", partial(self._write_heads, layer)
            yield f"blocks.{layer.index}.hook_mlp_out", self._write

    def _begin(self, embedded: Tensor, hook: Any) -> None:
        if self.corrupted is not None and embedded.shape[:2] != self.corrupted.shape[:2]:
            raise UserError(
                "Hooks need as many prompts and tokens as the corrupted ones have. For pairs of "
                "unequal lengths, use `evaluate`."
            )
        self.written = []
        self._write(embedded, hook)

    def _write(self, written: Tensor, hook: Any) -> None:
        self.written.append(written[:, :, None].float())

    def _write_heads(self, layer: Layer, outputs: Tensor, hook: Any) -> None:
        by_head = layer.write_per_head(layer.rescale(outputs.transpose(1, 2)))
        self.written.append(by_head.transpose(1, 2).float())

    def _read(self, edges: Tensor, stream: Tensor, hook: Any) -> Tensor:
        return self._read_heads(edges, stream[:, :, None], hook)[:, :, 0]

    def _read_heads(self, edges: Tensor, streams: Tensor, hook: Any) -> Tensor:
        """`edges` is [targets, sources], and `streams` [B, T, targets, d_model]."""
        assert self.corrupted is not None
        count = (written := torch.cat(self.written, dim=2)).shape[2]
        patched = streams + edges[:, :count] @ (self.corrupted[:, :, :count] - written)
        return patched.to(streams.dtype)

    def _note_stream(self, stream: Tensor, hook: Any) -> None:
        self.stream = stream.float()

    def _attend_apart(self, layer: Layer, ports: Tensor, outputs: Tensor, hook: Any) -> Tensor:
        """TransformerLens has one key and value for a group, whose heads here read other edges."""
        streams = self._read_heads(ports.flatten(0, 1), self.stream[:, :, None], hook)
        tree, heads = TokenTree(), self.network.all_heads
        tree.add([0] * streams.shape[1])
        q, k, v = layer.project(streams.transpose(1, 2), heads)
        return layer.attend(q, k, v, self.network.place(tree)[1], heads)[0].transpose(1, 2)
