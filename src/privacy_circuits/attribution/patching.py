"""Exact patched runs: the clean prompt, with each edge outside a circuit carrying corrupted values.

A target's input is the corrupted stream plus, over its edges in the circuit, each source's current
output minus its corrupted one. So a node with no path to the logits is never run, and small
circuits are cheap. All circuits share one corrupted run.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from privacy_circuits.attribution.alignment import TokenPair
from privacy_circuits.attribution.batches import Batch, prepare, run_opening
from privacy_circuits.attribution.metrics import measure, simplest_equal
from privacy_circuits.attribution.network import Network
from privacy_circuits.circuits.runs import Runs
from privacy_circuits.circuits.selection import reaching_logits
from privacy_circuits.models.batching import Batcher, token_budget


class _LayerWiring(NamedTuple):
    heads: Tensor  # [live heads]
    has_mlp: bool
    edges: Tensor  # [circuits, live ports and then the MLP, live sources before the MLP], boolean


@dataclass(frozen=True)
class Wiring:
    """Circuits that run together, cut down to the nodes that any of them needs."""

    layers: list[_LayerWiring]
    logits: Tensor  # [circuits, 1, live sources]

    @classmethod
    def of(cls, network: Network, circuits: Sequence[np.ndarray]) -> "Wiring":
        graph = network.graph
        matrices = np.stack([graph.matrix(circuit) for circuit in circuits])
        live = reaching_logits(graph, np.logical_or.reduce(matrices))
        live[0] = True
        matrices = matrices[:, :, live[:-1]]
        layers = []
        for layer in range(graph.layers):
            first, mlp, rows = graph.first_head(layer), graph.mlp(layer), graph.layer_targets(layer)
            edges = matrices[:, rows][:, live[graph.target_node[rows]], : live[:mlp].sum()]
            heads = network.tensor(np.flatnonzero(live[first:mlp]))
            layers.append(_LayerWiring(heads, bool(live[mlp]), network.tensor(edges)))
        return cls(layers, network.tensor(matrices[:, -1:].copy()))


def run_circuits(
    network: Network,
    pairs: Sequence[TokenPair],
    circuits: Sequence[np.ndarray],
    metric: str,
    batch_tokens: int | None = None,
    advance: Callable[[int], object] = lambda pairs: None,
) -> Runs:
    """The metric of each pair under each circuit. Equal circuits are run once."""
    metric = simplest_equal(metric, pairs)
    teacher_forced = metric == "logprob-diff"
    opening = run_opening(network, pairs)
    distinct, rows = _distinct(circuits)
    batcher = Batcher(
        batch_tokens or token_budget(network.device, network.memory.patching_per_token())
    )
    wirings: dict[tuple[int, int], Wiring] = {}

    @torch.no_grad()
    def run(chunk: Sequence[TokenPair]) -> Tensor:
        batch = prepare(network, opening, chunk, teacher_forced)
        for trace in network.run(batch.clean_input[None], batch.frame):
            clean = trace.stream[0]
        baselines = torch.stack([clean, batch.corrupted_final])
        values = [measure(network, metric, baselines, batch.labels, clean)]
        # Few tokens cannot keep a device busy, so then several circuits run at once.
        together = max(1, batcher.budget // (4 * len(clean)))
        for start in range(0, len(distinct), together):
            if (start, together) not in wirings:
                wirings[start, together] = Wiring.of(network, distinct[start : start + together])
            with network.fast_float32():
                final = patched_stream(network, batch, wirings[start, together])
            values.append(measure(network, metric, final, batch.labels, clean))
        advance(len(chunk))
        return torch.cat(values)

    order = sorted(range(len(pairs)), key=lambda index: pairs[index].corrupted)
    ordered = [pairs[index] for index in order]
    costs = [pair.unshared_tokens(teacher_forced) for pair in ordered]
    values = torch.cat(list(batcher.map(run, ordered, costs)), dim=1).cpu().double().numpy()
    values = values[:, np.argsort(order)]
    return Runs(values[0], values[1], values[2:][rows])


def patched_stream(network: Network, batch: Batch, wiring: Wiring) -> Tensor:
    """[circuits, T, d_model]: the stream that `logits` reads."""
    circuits, _, live_sources = wiring.logits.shape
    token_shape = batch.clean_input.shape
    # Each live source's current output minus its corrupted one, in the order that they ran.
    changes = batch.clean_input.new_empty(circuits, live_sources, *token_shape)
    changes[:, 0] = batch.clean_input - batch.corrupted_input
    written = 1

    def gather(edges: Tensor, start: int, stop: int) -> Tensor:
        """[circuits, targets, T, d_model]: what those sources change at each target."""
        summed = edges[..., start:stop].float() @ changes[:, start:stop].flatten(2)
        return summed.unflatten(-1, token_shape)

    for layer, corrupted, wires in zip(network.layers, batch.corrupted, wiring.layers, strict=True):
        live_heads, earlier = len(wires.heads), written
        if not live_heads and not wires.has_mlp:
            continue
        arriving = gather(wires.edges, 0, earlier)  # one pass over `changes` serves every target
        if live_heads:
            normed = layer.attention_norm(
                arriving[:, : 3 * live_heads].add_(corrupted.attention_in)
            )
            kv_heads = network.kv_head_of[wires.heads]
            q, k, v = (
                projection.per_head(port, heads)
                for projection, port, heads in zip(
                    layer.projections,
                    normed.chunk(3, dim=1),
                    (wires.heads, kv_heads, kv_heads),
                    strict=True,
                )
            )
            outputs, _ = layer.attend(q, k, v, batch.frame, kv_heads)
            written += live_heads
            changes[:, earlier:written] = layer.write_per_head(
                outputs - corrupted.head_out[wires.heads], wires.heads
            )
        if wires.has_mlp:
            from_heads = gather(wires.edges[:, -1:], earlier, written)[:, 0]
            output = layer.mlp(layer.mlp_norm(corrupted.mlp_in + arriving[:, -1] + from_heads))
            changes[:, written] = output.float() - corrupted.mlp_out
            written += 1
    return batch.corrupted_final + gather(wiring.logits, 0, written)[:, 0]


def _distinct(circuits: Sequence[np.ndarray]) -> tuple[list[np.ndarray], list[int]]:
    """The different circuits, and the place of each given one among them."""
    keys = [np.packbits(circuit).tobytes() for circuit in circuits]
    by_key = dict(zip(keys, circuits, strict=True))
    places = {key: place for place, key in enumerate(by_key)}
    return list(by_key.values()), [places[key] for key in keys]
