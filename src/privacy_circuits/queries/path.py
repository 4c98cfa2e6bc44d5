"""The path from a query's phrase to its answer: the heads that carry it, and the last neurons."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import polars as pl
import torch
from torch import Tensor

from privacy_circuits.attribution.alignment import Pairs, tokenize_pairs
from privacy_circuits.attribution.circuit_runs import run_circuits
from privacy_circuits.attribution.forward import run_tree
from privacy_circuits.attribution.network import Network
from privacy_circuits.attribution.readable import Reader, promoted
from privacy_circuits.attribution.spans import AFTER, CHANGED, LAST
from privacy_circuits.attribution.units import unit_scores, with_neurons, without_neurons
from privacy_circuits.flows.split import DISCOVERY
from privacy_circuits.models.tree import TokenTree
from privacy_circuits.queries.corruptions import METRIC, SCORED_BY, Corruptions
from privacy_circuits.queries.found import FIT, HEAD, NEURON, RANDOM, SWITCHED_OFF, TEST

ROUTES = (CHANGED, CHANGED), (CHANGED, AFTER), (CHANGED, LAST), (AFTER, LAST)
_PAIRS, _HEADS, _NEURONS, _DRAWS, _PHRASES, _COMPARED = 4, 3, 20, 3, 3, 10
_LEAST_SHARE = 0.02  # of the gap, for a head to be named

Neuron = tuple[int, int]  # its layer, and its number there


def trace_path(
    network: Network, corruptions: Corruptions, circuit: np.ndarray, seed: int
) -> list[tuple]:
    """Return the rows of a query's `path`. A `share` is of the gap, by `secant`'s scores."""
    fit = corruptions.with_role(FIT).head(_PAIRS)
    gap = (fit["clean_metric"] - fit["corrupted_metric"]).to_numpy().mean()
    pairs = tokenize_pairs(network.prompter, fit, [METRIC])
    last = len(pairs[0].clean) - 1
    each = unit_scores(network, pairs, SCORED_BY, 1, lambda s: s.neurons[:, last - s.start].copy())
    shares = np.mean(each, axis=0) / gap  # [layers, d_mlp], at the last token
    strongest = np.argsort(-shares, axis=None)[:_NEURONS]
    neurons = [divmod(int(number), shares.shape[1]) for number in strongest]
    described = zip(neurons, _describe(network, corruptions, neurons), strict=True)
    rows = [(NEURON, "m{}.n{}".format(*n), LAST, LAST, shares[n], *words) for n, words in described]
    tested = tokenize_pairs(network.prompter, corruptions.with_role(TEST), [METRIC]) or pairs
    return [*_heads(network, fit, circuit, gap), *rows, *_check(network, tested, neurons, seed)]


def _heads(network: Network, fit: pl.DataFrame, circuit: np.ndarray, gap: float) -> Iterator[tuple]:
    """Yield the circuit's strongest heads on each route from the phrase to the last token."""
    reader = Reader(network, fit.with_columns(split=pl.lit(DISCOVERY), kept=True), None, METRIC)
    names = network.graph.node_names[1:-1]
    is_inside = network.graph.nodes_of(circuit)[1:-1] & np.array(["." in name for name in names])
    for route in ROUTES:
        reads, writes = map(reader.spans.index, route)
        shares = reader.span_scores[:, reads, writes] / gap * is_inside
        for node in np.argsort(-shares)[:_HEADS]:
            if shares[node] >= _LEAST_SHARE:
                yield HEAD, names[node], *route, shares[node], None, None


@torch.no_grad()
def _describe(
    network: Network, corruptions: Corruptions, neurons: list[Neuron]
) -> Iterator[tuple[list[str], list[str]]]:
    """Yield the phrases that move each neuron furthest its own way, and what it then promotes.

    A gated neuron's sign means nothing alone, so its own way is the way that the query moves it.
    """
    part = corruptions.with_role(FIT)["part"][0]
    # Those that opened no gap are the ones most like the query's own.
    alike = corruptions.rows.filter(pl.col("part").eq_missing(part), pl.col("role").is_null())
    rows = pl.concat([corruptions.with_role(FIT).head(_COMPARED), alike.head(_COMPARED)])
    pairs, tree = tokenize_pairs(network.prompter, rows, [METRIC]), TokenTree()
    ends = [tree.add(ids)[-1] for ids in [pairs[0].clean, *(pair.corrupted for pair in pairs)]]
    seen: dict[int, Tensor] = {}

    def keep(layer: int, activations: Tensor) -> Tensor:
        seen[layer] = activations[0, ends].float()
        return activations

    run_tree(with_neurons(network, keep), tree)
    phrases, is_fit = [rows["phrase"][0], *rows["replacement"]], rows["role"].eq_missing(FIT)
    for layer, number in neurons:
        values, mlp = seen[layer][:, number].cpu().numpy(), network.layers[layer].mlp
        sign = np.sign(values[0] - values[1:][is_fit.to_numpy()].mean())
        written = mlp.down.weight[:, number] * (mlp.out_norm.gain if mlp.out_norm else 1)
        furthest = [phrases[n] for n in np.argsort(-sign * values)[:_PHRASES]]
        yield furthest, promoted(network, float(sign) * written)[0]


def _check(network: Network, pairs: Pairs, neurons: list[Neuron], seed: int) -> Iterator[tuple]:
    """Yield the share of the gap that goes without those neurons, and without random ones.

    They are 0 under the corruptions too. The random ones are as many, in the same layers.
    """

    def gap(without: list[Neuron]) -> float:
        off = defaultdict(list)
        for layer, number in without:
            off[layer].append(number)
        runs = run_circuits(without_neurons(network, off), pairs, [], METRIC)
        return (runs.clean - runs.corrupted).mean()

    rng, whole = np.random.default_rng(seed), gap([])
    layers, counts = np.unique([layer for layer, _ in neurons], return_counts=True)
    draws = [
        [
            (layer, n)
            for layer, count in zip(layers, counts, strict=True)
            for n in rng.permutation(network.shape.d_mlp)[:count]
        ]
        for _ in range(_DRAWS)
    ]
    for kind, left in (SWITCHED_OFF, gap(neurons)), (RANDOM, np.mean([*map(gap, draws)])):
        yield kind, f"{len(neurons)} neurons", None, None, 1 - left / whole, None, None
