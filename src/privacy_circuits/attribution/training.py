"""Refines a ranking of the edges until it stops improving on validation pairs.

Refinement gains most as its blur and its learning rate die down, so it cannot be judged part of the
way through. It runs in whole rounds instead, each twice as long as the one that it follows.
"""

from collections.abc import Hashable, Sequence
from functools import cache, partial

import numpy as np
import polars as pl

from privacy_circuits.attribution.alignment import Pairs
from privacy_circuits.attribution.circuit_runs import run_circuits
from privacy_circuits.attribution.metrics import simplest_equal
from privacy_circuits.attribution.network import Network
from privacy_circuits.attribution.refinement import Objective, anneal, first_priority
from privacy_circuits.attribution.swaps import swap_round
from privacy_circuits.circuits.faithfulness import ndf
from privacy_circuits.circuits.runs import Runs
from privacy_circuits.circuits.selection import select
from privacy_circuits.circuits.variants import Metric
from privacy_circuits.flows.split import held_out_units
from privacy_circuits.resume import Shards

FIRST_ROUND = 300  # steps
_WORTH_ANOTHER = 0.01  # of NDF
_PAIRS_PER_STEP = 2  # one alone leaves a CPU waiting for its weights
# The method `refined` is given no sizes and no validation pairs, so it takes these shares.
_USUAL_SIZES, _VALIDATION = (0.001, 0.005, 0.02, 0.1), 0.2


class Refiner:
    def __init__(
        self,
        network: Network,
        pairs: Pairs,
        validation: Pairs,
        metric: Metric,
        counts: Sequence[int],
        seed: int,
        per_case: int = 1,
    ) -> None:
        """`counts` are the sizes of the circuits to train and to validate, in edges.

        Each `per_case` pairs in a row are one case, which is judged by their sum.
        """
        self.network, self.counts, self.seed = network, counts, seed
        self.validate = partial(mean_ndf, network, validation, counts, metric, per_case=per_case)
        mixed = _long_beside_short(pairs) if per_case == 1 else pairs
        objective = partial(
            Objective, network, mixed, simplest_equal(metric, pairs), per_case=per_case
        )
        # Making one runs every pair, which a round that is already stored has no need of.
        self._objective, self._by_pair = (
            cache(partial(objective, _PAIRS_PER_STEP)),
            cache(partial(objective, per_case)),
        )

    def run(self, start: np.ndarray, most_steps: int, shards: Shards) -> tuple[np.ndarray, list]:
        """Return the best ranking, with the start's signs, and each round's steps and NDF."""
        best, highest = first_priority(self.network, start).cpu().numpy(), -np.inf
        rounds: list[tuple[int, float]] = []
        while left := most_steps - sum(steps for steps, _ in rounds):
            steps, number = min(left, FIRST_ROUND * 2 ** len(rounds)), len(rounds)
            ended = shards.get(f"round-{number}", partial(self._round, best, steps, number))
            priority = ended["priority"].to_numpy()
            rounds.append((steps, reached := self.validate(np.exp(priority))))
            best = priority if reached > highest else best
            if reached < highest + _WORTH_ANOTHER:
                break
            highest = reached
        return np.copysign(np.exp(best), start), rounds

    def swap(self, scores: np.ndarray, count: int, rounds: int, shards: Shards) -> np.ndarray:
        """Return `scores` with other edges among the top `count`, the one size that they suit."""

        def swapped(start: np.ndarray) -> pl.DataFrame:
            return pl.DataFrame({"score": swap_round(self._by_pair(), start, count)})

        self._objective.cache_clear()  # its kept runs make room
        for number in range(rounds):
            ended = shards.get(f"swap-{count}-{number}", partial(swapped, scores))
            scores = ended["score"].to_numpy()
        return scores

    def _round(self, start: np.ndarray, steps: int, number: int) -> pl.DataFrame:
        priority, ends = self.network.tensor(start.copy()), (min(self.counts), max(self.counts))
        shares = [max(1, count) / self.network.graph.n_edges for count in ends]
        anneal(
            self._objective(), priority, steps, shares, np.random.default_rng([self.seed, number])
        )
        return pl.DataFrame({"priority": priority.cpu().numpy()})


def _long_beside_short(pairs: Pairs) -> Pairs:
    """Order pairs so that every two have about as many tokens, and no worker waits for another."""
    rising = sorted(pairs, key=lambda pair: pair.unshared_tokens(False))
    return [pair for ends in zip(rising, rising[::-1], strict=True) for pair in ends][: len(pairs)]


def refine(
    network: Network,
    pairs: Pairs,
    clusters: Sequence[Hashable],
    scores: np.ndarray,
    metric: Metric,
    steps: int,
    seed: int,
) -> np.ndarray:
    """Run the method `refined`: return a learned ranking, or `scores` if they validate better."""
    aside = held_out_units(clusters, _VALIDATION, seed)
    training = [pair for pair, c in zip(pairs, clusters, strict=True) if c not in aside]
    validation = [pair for pair, c in zip(pairs, clusters, strict=True) if c in aside]
    counts = [max(1, round(share * network.graph.n_edges)) for share in _USUAL_SIZES]
    refiner = Refiner(network, training, validation or training, metric, counts, seed)
    learned, rounds = refiner.run(scores, steps, Shards())
    return learned if max(reached for _, reached in rounds) > refiner.validate(scores) else scores


def mean_ndf(
    network: Network,
    pairs: Pairs,
    counts: Sequence[int],
    metric: Metric,
    scores: np.ndarray,
    per_case: int = 1,
) -> float:
    runs = run_circuits(network, pairs, select(network.graph, scores, counts), metric)
    sums = Runs(*(values.reshape(*values.shape[:-1], -1, per_case).sum(-1) for values in runs))
    return float(np.nan_to_num(ndf(*sums, least_gap=network.memory.least_gap)).mean())
