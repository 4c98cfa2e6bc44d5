"""The gradient of a patched run with respect to every edge's weight in the circuit.

The run is that of `patching.py` with no node skipped. Autograd would keep a copy of all sources'
changes for each layer, so only the nodes are left to it, and the edges are swept back by hand.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor

from privacy_circuits.attribution.batches import Batch
from privacy_circuits.attribution.network import Network
from privacy_circuits.attribution.patching import head_changes, mlp_change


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

    def read(targets: slice, reach: int, corrupted: Tensor) -> Tensor:
        streams = torch.addmm(corrupted.flatten(), mask[targets, :reach], changes[:reach])
        return streams.view(1, -1, *shape).requires_grad_()

    tape = []
    with network.fast_float32(), torch.enable_grad():
        for stage in _stages(network, batch):
            streams = read(stage.targets, stage.sources.start, stage.corrupted_input)
            made = stage.run(streams)
            changes[stage.sources] = made.detach()[0].flatten(1)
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
            at_sources[:reach].addmm_(mask[stage.targets, :reach].T, at_targets)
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
