"""Scores of whole nodes and of MLP neurons, at each position of one pair.

A unit's score is its clean − corrupted output times the gradient at that output. So a node's is the
sum of the scores of the edges that leave it, and an MLP's is the sum of its neurons'.
"""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from privacy_circuits.attribution import secant
from privacy_circuits.attribution.alignment import Pairs, TokenPair
from privacy_circuits.attribution.batches import Opening, prepare, run_opening
from privacy_circuits.attribution.forward import Plain, Trace, forward
from privacy_circuits.attribution.layers import Linear
from privacy_circuits.attribution.metrics import measure, simplest_equal
from privacy_circuits.attribution.network import Network
from privacy_circuits.circuits.variants import Variant
from privacy_circuits.models.workers import thread_map


class UnitScores(NamedTuple):
    """T counts the clean tokens from `start`. Before it the prompts are alike, and scores are 0."""

    start: int
    nodes: np.ndarray  # [`input` and the nodes, T]
    neurons: np.ndarray  # [layers, T, d_mlp]


def unit_scores(
    network: Network,
    pairs: Pairs,
    variant: Variant,
    steps: int,
    reduce: Callable[[UnitScores], np.ndarray],
) -> list[np.ndarray]:
    """Score each pair. `reduce` keeps what is wanted of it, since all neurons take much memory."""
    opening = run_opening(network, pairs)
    variant = variant._replace(metric=simplest_equal(variant.metric, pairs))

    def of_pair(pair: TokenPair) -> np.ndarray:
        return reduce(_score(network, opening, pair, variant, steps))

    return thread_map([partial(of_pair, pair) for pair in pairs], network.device)


def with_neurons(network: Network, change: Callable[[int, Tensor], Tensor]) -> Network:
    """Return a twin whose MLPs write `change(layer, activations)`, each [B, T, d_mlp]."""

    def down(index: int, own: Linear, activations: Tensor) -> Tensor:
        return own(change(index, activations))

    twin = copy(network)
    twin.layers = [
        replace(layer, mlp=replace(layer.mlp, down=partial(down, layer.index, layer.mlp.down)))  # type: ignore[arg-type]
        for layer in network.layers
    ]
    return twin


def without_neurons(network: Network, off: Mapping[int, Sequence[int]]) -> Network:
    """Return a twin in which some neurons, listed by layer, are always 0."""

    def switch_off(layer: int, activations: Tensor) -> Tensor:
        numbers = network.tensor(list(off.get(layer, [])))
        return activations.index_fill(-1, numbers, 0) if len(numbers) else activations

    return with_neurons(network, switch_off)


@torch.enable_grad()
def _score(
    network: Network, opening: Opening, pair: TokenPair, variant: Variant, steps: int
) -> UnitScores:
    batch = prepare(network, opening, [pair], variant.metric == "logprob-diff", for_secant=True)
    traces: list[Trace] = []
    hidden: dict[int, Tensor] = {}

    def keep(layer: int, activations: Tensor) -> Tensor:
        hidden.setdefault(layer, activations)  # a secant run may go on to the corrupted ones
        return activations

    path = variant.traits.path(steps) if variant.traits.path else {1.0: 1.0}
    points, weights = network.tensor(np.array(sorted(path.items()), np.float32)).T
    inputs = torch.lerp(batch.corrupted_input, batch.clean_input, points[:, None, None])
    run = with_neurons(network, keep)
    run = run if variant.traits.path else secant.linearised(run, batch)
    hooks = Plain(run, inputs.requires_grad_(), lambda layer, trace: traces.append(trace))
    final = forward(run, batch.frame, hooks)
    if variant.traits.path:
        value = measure(run, variant.metric, final, batch.labels, final[-1].detach()).sum()
    else:
        value = secant.objective(run, batch, final, variant)

    # Each output, with its corrupted value. The last point is the clean run.
    outputs = [(inputs, batch.corrupted_input)]
    for layer, trace, corrupted in zip(network.layers, traces, batch.corrupted, strict=True):
        outputs += [
            (trace.attended.outputs, corrupted.head_out),
            (trace.mlp_out, corrupted.mlp_out),
        ]
        outputs += [(hidden[layer.index], layer.mlp.hidden(corrupted.mlp_wide))]
    gradients = torch.autograd.grad(value, [own for own, _ in outputs])
    first, *terms = (
        (own[-1].detach().float() - corrupted) * torch.tensordot(weights, gradient.float(), dims=1)
        for (own, corrupted), gradient in zip(outputs, gradients, strict=True)
    )
    by_layer = zip(terms[::3], terms[1::3], strict=True)
    nodes = [first[None], *(part for heads, mlp in by_layer for part in (heads, mlp[None]))]
    by_node = torch.cat([part.sum(-1) for part in nodes])
    return UnitScores(pair.shared, by_node.cpu().numpy(), torch.stack(terms[2::3]).cpu().numpy())
