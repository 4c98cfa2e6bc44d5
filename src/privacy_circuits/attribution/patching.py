"""Exact patched runs: the clean prompt, with each edge outside a circuit carrying corrupted values.

A target's input is the corrupted stream plus, over its edges in the circuit, each source's current
output minus its corrupted one. So a node with no path to the logits is never run, and small
circuits are cheap. All circuits share one corrupted run.
"""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor

from privacy_circuits.attribution.alignment import TokenPair
from privacy_circuits.attribution.batches import Batch, prepare, run_opening
from privacy_circuits.attribution.layers import Layer
from privacy_circuits.attribution.metrics import measure, simplest_equal
from privacy_circuits.attribution.network import Network
from privacy_circuits.attribution.wiring import Wiring
from privacy_circuits.circuits.runs import Runs
from privacy_circuits.models.batching import Batcher, token_budget

# Is shown what each live layer's attention ("a3") or MLP ("m3") writes: [circuits, T, d_model].
Watch = Callable[[str, Tensor], object]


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
        clean = clean_stream(network, batch)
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


def clean_stream(network: Network, batch: Batch) -> Tensor:
    """[T, d_model]: the stream that `logits` reads in the clean run."""
    return network.final_stream(batch.clean_input, batch.frame)


def patched_stream(
    network: Network, batch: Batch, wiring: Wiring, watch: Watch | None = None
) -> Tensor:
    """[circuits, T, d_model]: the stream that `logits` reads."""
    # Each live source's current output minus its corrupted one, in the order that they ran.
    changes = batch.clean_input.new_empty(wiring.circuits, wiring.sources, *batch.clean_input.shape)
    changes[:, 0] = batch.clean_input - batch.corrupted_input
    written = 1
    for layer, corrupted, wires in zip(network.layers, batch.corrupted, wiring.layers, strict=True):
        if wires.into_heads:
            streams = wires.into_heads.gather(changes).add_(corrupted.attention_in)
            made = head_changes(network, batch, layer, wires.heads, streams)
            changes[:, written : written + len(wires.heads)] = made
            if watch:
                watch(f"a{layer.index}", layer.write(corrupted.head_out[None]) + made.sum(1))
            written += len(wires.heads)
        if wires.into_mlp:
            stream = corrupted.mlp_in + wires.into_mlp.gather(changes)[:, 0]
            changes[:, written] = mlp_change(batch, layer, stream)
            if watch:
                watch(f"m{layer.index}", corrupted.mlp_out + changes[:, written])
            written += 1
    return batch.corrupted_final + wiring.into_logits.gather(changes)[:, 0]


def head_changes(
    network: Network, batch: Batch, layer: Layer, heads: Tensor, streams: Tensor
) -> Tensor:
    """[B, chosen, T, d_model] from what the q, k and v ports read, [B, 3 × chosen, T, d_model]."""
    corrupted, kv_heads = batch.corrupted[layer.index], network.kv_head_of[heads]
    q, k, v = (
        projection.per_head(stream, layer.attention_norm, stored)
        for projection, stream, stored in zip(
            layer.projections, streams.chunk(3, dim=1), (heads, kv_heads, kv_heads), strict=True
        )
    )
    outputs, _ = layer.attend(q, k, v, batch.frame, kv_heads)
    return layer.write_per_head(outputs - corrupted.head_out[heads], heads).float()


def mlp_change(batch: Batch, layer: Layer, stream: Tensor) -> Tensor:
    return layer.mlp(layer.mlp_norm(stream)).float() - batch.corrupted[layer.index].mlp_out


def _distinct(circuits: Sequence[np.ndarray]) -> tuple[list[np.ndarray], list[int]]:
    """The different circuits, and the place of each given one among them.

    They are sorted by size, so that a small one does not run beside one that needs every node.
    """
    keys = [np.packbits(circuit).tobytes() for circuit in circuits]
    by_key = dict(sorted(zip(keys, circuits, strict=True), key=lambda item: item[1].sum()))
    places = {key: place for place, key in enumerate(by_key)}
    return list(by_key.values()), [places[key] for key in keys]
