"""The gradient of a circuit run with respect to every edge's weight in the circuit.

No node is skipped. Autograd would keep a copy of all sources' changes for each layer, so only the
nodes are left to it, and the edges are swept back by hand.

A node with no path from `input` is silent, as it is in a pruned circuit. Left alone, it would not
be: when a pair's lengths differ, a head's output changes with the positions of its tokens.
"""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from privacy_circuits.attribution.batches import Batch
from privacy_circuits.attribution.circuit_runs import Changes
from privacy_circuits.attribution.forward import HeadInputs, forward
from privacy_circuits.attribution.layers import Layer
from privacy_circuits.attribution.network import Network
from privacy_circuits.attribution.wiring import SPARSE_BELOW
from privacy_circuits.circuits.graph import Graph
from privacy_circuits.models.matmul import linear

_BANDS = 4


def mask_gradient(
    network: Network, batch: Batch, mask: Tensor, loss_of: Callable[[Tensor], Tensor]
) -> Tensor:
    """Return a loss's gradient in `mask`, [targets, sources]. `loss_of` gets [1, T, d_model]."""
    run = _WeightedRun(network, batch, mask)
    at_targets = mask.new_empty(len(mask), run.changes.shape[1], dtype=network.dtype)
    with network.fast_float32(), torch.enable_grad():
        final = forward(network, batch.frame, run)
        at_targets[-1] = at_logits = torch.autograd.grad(loss_of(final), final)[0].flatten()
        at_sources = torch.outer(mask[-1], at_logits)
        while run.tape:
            targets, sources, streams, made = run.tape.pop()
            arriving, reach = at_sources[sources].view_as(made), sources.start
            own = torch.autograd.grad(made, streams, arriving)[0][0].flatten(1)
            at_targets[targets] = own
            at_sources[:reach].addmm_(run.edges(mask[targets, :reach].T), own)
        return _by_edge(network.graph, at_targets, run.changes.to(network.dtype))


def _by_edge(graph: Graph, at_targets: Tensor, changes: Tensor) -> Tensor:
    """Multiply each target's gradient by each earlier source's change: [targets, sources].

    It goes in a few wide bands. A product for each layer would read all the changes each time.
    """
    gradient = at_targets.new_zeros(graph.is_edge.shape, dtype=torch.float32)
    for band in np.array_split(np.arange(graph.n_targets), min(_BANDS, graph.n_targets)):
        rows, reach = slice(band[0], band[-1] + 1), graph.reach[band[-1]]
        gradient[rows, :reach] = linear(at_targets[rows], changes[:reach])
    return gradient


class _WeightedRun(Changes):
    """Targets and sources are both numbered in the order that they run, so each takes the next."""

    def __init__(self, network: Network, batch: Batch, mask: Tensor) -> None:
        self.heads, self.batch, self.mask = network.all_heads, batch, mask
        self.changes = mask.new_empty(network.graph.n_sources, batch.clean_input.numel())
        self.changes[0] = (batch.clean_input - batch.corrupted_input).flatten()
        self.fed = mask.new_ones(len(self.changes))
        self.targets, self.reach = slice(0), 1
        self.tape: list[tuple[slice, slice, Tensor, Tensor]] = []
        few = SPARSE_BELOW * network.graph.n_edges
        self.sparse = mask.device.type == "cpu" and mask.count_nonzero() < few

    def edges(self, block: Tensor) -> Tensor:
        return block.to_sparse() if self.sparse else block

    def read(self, count: int, corrupted: Tensor) -> Tensor:
        """Return some targets' inputs as a leaf of autograd's graph: [1, count, T, d_model]."""
        self.targets = slice(self.targets.stop, self.targets.stop + count)
        edges, base = self.edges(self.mask[self.targets, : self.reach]), corrupted.view(1, -1)
        streams = torch.addmm(base.expand(count, -1), edges, self.changes[: self.reach])
        self.streams = streams.view(1, count, *corrupted.shape).requires_grad_()
        return self.streams

    def keep(self, site: str, made: Tensor) -> None:
        sources = slice(self.reach, self.reach + made.shape[1])
        by_port = self.mask[self.targets, : self.reach] @ self.fed[: self.reach]
        self.fed[sources] = by_port.view(-1, made.shape[1]).any(0)
        torch.mul(made.detach()[0].flatten(1), self.fed[sources, None], out=self.changes[sources])
        self.tape.append((self.targets, sources, self.streams, made))
        self.reach = sources.stop

    def read_heads(self, layer: Layer) -> HeadInputs:
        corrupted = self.batch.corrupted[layer.index].attention_in
        return HeadInputs(self.read(3 * layer.heads, corrupted), self.heads)

    def read_mlp(self, layer: Layer) -> Tensor:
        return self.read(1, self.batch.corrupted[layer.index].mlp_in)[0]

    def read_logits(self) -> Tensor:
        return self.read(1, self.batch.corrupted_final)[0]
