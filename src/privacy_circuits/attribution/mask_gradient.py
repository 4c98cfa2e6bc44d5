"""The gradient of a patched run with respect to every edge's weight in the circuit.

The run is that of `patching.py` with no node skipped. Autograd would keep a copy of all sources'
changes for each layer, so only the nodes are left to it, and the edges are swept back by hand.

A node with no path from `input` is silent, as it is in a pruned circuit. Left alone, it would not
be: when a pair's lengths differ, a head's output changes with the positions of its tokens.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor

from privacy_circuits.attribution.batches import Batch
from privacy_circuits.attribution.network import Network
from privacy_circuits.attribution.patching import head_changes, mlp_change
from privacy_circuits.attribution.wiring import SPARSE_BELOW


class _Stage(NamedTuple):
    """A layer's heads, or its MLP."""

    targets: slice
    sources: slice  # its own; all before them may feed it
    corrupted_input: Tensor
    run: Callable[[Tensor], Tensor]  # [1, targets, T, d_model] → [1, sources, T, d_model]


def mask_gradient(
    network: Network, batch: Batch, mask: Tensor, loss_of: Callable[[Tensor], Tensor]
) -> Tensor:
    """[targets, sources], like `mask`. `loss_of` gets the final stream, [1, T, d_model]."""
    shape = batch.clean_input.shape
    changes = batch.clean_input.new_empty(network.graph.n_sources, shape.numel())
    changes[0] = (batch.clean_input - batch.corrupted_input).flatten()

    fed = mask.new_ones(len(changes))
    sparse = (
        mask.device.type == "cpu" and mask.count_nonzero() < SPARSE_BELOW * network.graph.n_edges
    )

    def edges(block: Tensor) -> Tensor:
        return block.to_sparse() if sparse else block

    def read(targets: slice, reach: int, corrupted: Tensor) -> Tensor:
        block = mask[targets, :reach]
        streams = torch.addmm(
            corrupted.view(1, -1).expand(len(block), -1), edges(block), changes[:reach]
        )
        return streams.view(1, -1, *shape).requires_grad_()

    tape = []
    with network.fast_float32(), torch.enable_grad():
        for stage in _stages(network, batch):
            reach = stage.sources.start
            streams = read(stage.targets, reach, stage.corrupted_input)
            made = stage.run(streams)
            by_port = (mask[stage.targets, :reach] @ fed[:reach]).view(-1, made.shape[1])
            fed[stage.sources] = by_port.any(0)
            changes[stage.sources] = made.detach()[0].flatten(1) * fed[stage.sources, None]
            tape.append((stage, streams, made))
        final = read(slice(-1, None), len(changes), batch.corrupted_final)
        at_logits = torch.autograd.grad(loss_of(final[0]), final)[0].flatten()

        gradient = torch.zeros_like(mask)
        gradient[-1] = changes @ at_logits
        at_sources = torch.outer(mask[-1], at_logits)
        while tape:
            stage, streams, made = tape.pop()
            arriving, reach = at_sources[stage.sources].view_as(made), stage.sources.start
            at_targets = torch.autograd.grad(made, streams, arriving)[0][0].flatten(1)
            gradient[stage.targets, :reach] = at_targets @ changes[:reach].T
            at_sources[:reach].addmm_(edges(mask[stage.targets, :reach].T), at_targets)
    return gradient


def _stages(network: Network, batch: Batch) -> Iterator[_Stage]:
    graph, heads = network.graph, network.tensor(range(network.graph.heads))
    for layer, corrupted in zip(network.layers, batch.corrupted, strict=True):
        rows, mlp = graph.layer_targets(layer.index), graph.mlp(layer.index)
        yield _Stage(
            slice(rows.start, rows.stop - 1),
            slice(graph.first_head(layer.index), mlp),
            corrupted.attention_in,
            partial(head_changes, network, batch, layer, heads),
        )
        yield _Stage(
            slice(rows.stop - 1, rows.stop),
            slice(mlp, mlp + 1),
            corrupted.mlp_in,
            partial(mlp_change, batch, layer),
        )
