"""The names of the ways to find one prompt's circuit, and the paper's ways and baselines."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from privacy_circuits.circuits.graph import Graph
from privacy_circuits.circuits.selection import mask_of, prune, random_circuit, ranking, select

FITTED, BEST, WORST, ANOTHER = "fitted", "best-of-n", "worst", "another-query"
_BASELINES = ("single", "averaged", "task", "noise", "random")
STRATEGIES = (FITTED, BEST, "interpolated", "tiered", ANOTHER, *_BASELINES, WORST)
HOLDS = 0.8  # the NDF from which a circuit is called an explanation
SIZES = ("0.5%", "1%", "2%")  # that a fit chooses from, by default
_NOISE = 0.5  # the standard deviation of the factor on each score


class Choice(NamedTuple):
    circuit: np.ndarray
    candidate: int | None = None  # 0 is the query itself


def choose(
    graph: Graph,
    scores: np.ndarray,
    task_scores: np.ndarray | None,
    sizes: Sequence[int],
    ndf_of: Callable[[Sequence[np.ndarray]], np.ndarray],
    rng: np.random.Generator,
) -> dict[str, list[Choice]]:
    """Each strategy's circuit at each of the rising `sizes`. `scores` is [candidates, edges]."""

    def by_size(rows: np.ndarray) -> list[Sequence[np.ndarray]]:
        return list(zip(*(select(graph, row, sizes) for row in rows), strict=True))

    own = by_size(scores)
    pools: dict[str, Sequence[Sequence[np.ndarray]]] = {
        BEST: own,
        "noise": by_size(scores[0] * (1 + _NOISE * rng.standard_normal(scores.shape, np.float32))),
        "random": [[random_circuit(graph, circuit, rng) for circuit in pool] for pool in own],
    }
    ndfs = ndf_of([circuit for by in pools.values() for pool in by for circuit in pool])
    ndfs = ndfs.reshape(len(pools), len(sizes), len(scores))
    chosen = {
        name: [Choice(pool[best]) for pool, best in zip(pools[name], values.argmax(1), strict=True)]
        for name, values in zip(pools, ndfs, strict=True)
    }
    winners = ndfs[0].argmax(1)
    for name, picks in (BEST, winners), (WORST, ndfs[0].argmin(1)), ("single", 0 * winners):
        chosen[name] = [Choice(pool[n], int(n)) for pool, n in zip(own, picks, strict=True)]

    # These two need winners at every other size only, which is what they save.
    anchors = sorted({*range(0, len(sizes), 2), len(sizes) - 1})
    held = {sizes[at]: ranking(np.abs(scores[winners[at]]))[: sizes[at]] for at in anchors}
    for name, build in ("interpolated", interpolated), ("tiered", tiered):
        chosen[name] = [Choice(prune(graph, mask_of(graph, build(held, n)))) for n in sizes]
    for name, values in ("averaged", scores.mean(0)), ("task", task_scores):
        if values is not None:
            chosen[name] = [Choice(circuit) for circuit in select(graph, values, sizes)]
    return {name: chosen[name] for name in STRATEGIES if name in chosen}


def interpolated(winners: dict[int, np.ndarray], size: int) -> np.ndarray:
    """The winner of the next smaller size, filled up from that of the next larger."""
    below, above = max(n for n in winners if n <= size), min(n for n in winners if n >= size)
    return tiered({n: winners[n] for n in (below, above)}, size)


def tiered(winners: dict[int, np.ndarray], size: int) -> np.ndarray:
    """Edges by the first winner that holds them, and then by their order in it."""
    edges = np.concatenate([winners[n] for n in sorted(winners)])
    return edges[np.sort(np.unique(edges, return_index=True)[1])][:size]
