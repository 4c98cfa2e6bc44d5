"""Exact circuit runs: the clean prompt, with each edge outside a circuit carrying corrupted values.

A target's input is the corrupted stream plus, over its edges in the circuit, each source's current
output minus its corrupted one. So a node with no path to the logits is never run, and small
circuits are cheap. All circuits share one corrupted run.
"""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from privacy_circuits.attribution.alignment import Pairs
from privacy_circuits.attribution.batches import Batch, prepare, run_opening
from privacy_circuits.attribution.forward import Attended, HeadInputs, Hooks, Plain, forward
from privacy_circuits.attribution.layers import Layer
from privacy_circuits.attribution.metrics import measure, simplest_equal
from privacy_circuits.attribution.network import Network
from privacy_circuits.attribution.wiring import Wiring, Written
from privacy_circuits.circuits.runs import Runs
from privacy_circuits.circuits.variants import Metric
from privacy_circuits.models.workers import map_slices
from privacy_circuits.progress import progress_bar


def run_circuits(
    network: Network,
    pairs: Pairs,
    circuits: Sequence[np.ndarray],
    metric: Metric,
    title: str = "",
) -> Runs:
    """Each pair's metric under each circuit. Equal circuits run once. A `title` shows progress."""
    metric = simplest_equal(metric, pairs)
    teacher_forced = metric == "logprob-diff"
    opening = run_opening(network, pairs)
    distinct, rows = _distinct(circuits)
    batcher = network.batcher(network.memory.circuit_run_per_token())
    wirings: dict[tuple[int, int], Wiring] = {}

    @torch.no_grad()
    def run(chunk: Pairs) -> Tensor:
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
                final = forward(network, batch.frame, CircuitRun(batch, wirings[start, together]))
            values.append(measure(network, metric, final, batch.labels, clean))
        bar.update(len(chunk))
        return torch.cat(values)

    order = sorted(range(len(pairs)), key=lambda index: pairs[index].corrupted)
    ordered = [pairs[index] for index in order]
    costs = [pair.unshared_tokens(teacher_forced) for pair in ordered]

    def of_lane(share: slice) -> Tensor:
        return torch.cat([*batcher.map(run, ordered[share], costs[share])], dim=1)

    with progress_bar(title, len(pairs), "pair") as bar:
        found = torch.cat(map_slices(of_lane, len(pairs), network.device), dim=1)
    values = found.cpu().double().numpy()[:, np.argsort(order)]
    return Runs(values[0], values[1], values[2:][rows])


@torch.no_grad()
def path_starts(network: Network, pairs: Pairs, metric: Metric) -> np.ndarray:
    """Measure each pair with the corrupted embeddings at the clean prompt's positions: [pairs]."""
    metric, opening = simplest_equal(metric, pairs), run_opening(network, pairs)
    forced = metric == "logprob-diff"

    def run(chunk: Pairs) -> Tensor:
        batch = prepare(network, opening, chunk, forced)
        ends = torch.stack([batch.corrupted_input, batch.clean_input][: 1 + (metric == "kl")])
        final = forward(network, batch.frame, Plain(network, ends))
        return measure(network, metric, final, batch.labels, final[-1])[0]

    batcher = network.batcher(network.memory.circuit_run_per_token())
    costs = [pair.unshared_tokens(forced) for pair in pairs]
    return torch.cat(list(batcher.map(run, pairs, costs))).cpu().double().numpy()


def clean_stream(network: Network, batch: Batch) -> Tensor:
    """Return the stream that `logits` reads in the clean run: [T, d_model]."""
    return forward(network, batch.frame, Plain(network, batch.clean_input[None]))[0]


class Changes(Hooks):
    """Hooks for a run that keeps, of each node, its current output minus its corrupted one."""

    batch: Batch

    @abstractmethod
    def keep(self, site: str, made: Tensor) -> None:
        """`made` is [B, nodes, T, d_model], from a layer's heads ("a3") or its MLP ("m3")."""

    def write_heads(self, layer: Layer, attended: Attended) -> None:
        change = attended.outputs - self.batch.corrupted[layer.index].head_out[attended.heads]
        self.keep(f"a{layer.index}", layer.write_per_head(change, attended.heads).float())

    def write_mlp(self, layer: Layer, written: Tensor) -> None:
        change = written.float() - self.batch.corrupted[layer.index].mlp_out
        self.keep(f"m{layer.index}", change[:, None])


class CircuitRun(Changes):
    def __init__(self, batch: Batch, wiring: Wiring) -> None:
        self.batch, self.wiring = batch, wiring
        self.written = Written(wiring, batch.clean_input - batch.corrupted_input)

    def keep(self, site: str, made: Tensor) -> None:
        self.written.add(made)

    def read_heads(self, layer: Layer) -> HeadInputs | None:
        heads, edges, _ = self.wiring.layers[layer.index]
        corrupted = self.batch.corrupted[layer.index].attention_in
        if edges and edges.complete and len(heads) == layer.heads:  # all read the same stream
            return HeadInputs(corrupted + self.written.total()[:, 0], heads)
        return HeadInputs(edges.gather(self.written).add_(corrupted), heads) if edges else None

    def read_mlp(self, layer: Layer) -> Tensor | None:
        edges, corrupted = self.wiring.layers[layer.index].into_mlp, self.batch.corrupted
        return corrupted[layer.index].mlp_in + edges.gather(self.written)[:, 0] if edges else None

    def read_logits(self) -> Tensor:
        return self.batch.corrupted_final + self.wiring.into_logits.gather(self.written)[:, 0]


def _distinct(circuits: Sequence[np.ndarray]) -> tuple[list[np.ndarray], list[int]]:
    """The different circuits, and the place of each given one among them.

    They are sorted by size, so that a small one does not run beside one that needs every node.
    """
    keys = [np.packbits(circuit).tobytes() for circuit in circuits]
    by_key = dict(sorted(zip(keys, circuits, strict=True), key=lambda item: item[1].sum()))
    places = {key: place for place, key in enumerate(by_key)}
    return list(by_key.values()), [places[key] for key in keys]
