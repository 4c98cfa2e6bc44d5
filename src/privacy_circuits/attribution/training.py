"""Refines a study's best ranking until it stops improving on validation pairs.

The first round finds the edges, at all of the study's sizes. Another as hot would shake loose what
it found, so later rounds polish the largest size at a low heat, each twice as long as the last.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl

from privacy_circuits.attribution.alignment import tokenize_pairs
from privacy_circuits.attribution.metrics import simplest_equal
from privacy_circuits.attribution.network import Network
from privacy_circuits.attribution.refinement import Objective, anneal, first_priority, mean_ndf
from privacy_circuits.resume import Shards

FIRST_ROUND = 150  # steps
_WORTH_ANOTHER = 0.01  # of NDF
_TOGETHER = 2  # pairs a step; one alone leaves a CPU waiting for its weights
_POLISHING_HEAT = 0.4
_CHECKED_AT = (0.6, 0.8, 1)  # of a polishing round: one edge across the cut can cost 0.05 of NDF


class Trained(NamedTuple):
    rankings: dict[str, np.ndarray]  # as scores with the start's signs
    rounds: list[tuple[int, float]]  # the steps, and the largest size's validation NDF


def both_ways(pairs: pl.DataFrame) -> pl.DataFrame:
    turned = pairs.with_columns(clean="corrupted", corrupted="clean", answer="foil", foil="answer")
    return pl.concat([pairs, turned])


class Training:
    def __init__(
        self,
        network: Network,
        sides: Sequence[pl.DataFrame],
        metric: str,
        counts: Sequence[int],
        seed: int,
    ) -> None:
        """`sides` are the pairs to learn from and the validation pairs."""
        found, checked = (tokenize_pairs(network.prompter, side, [metric]) for side in sides)
        self.network, self.seed = network, seed
        self.shares = [max(1, n) / network.graph.n_edges for n in (min(counts), max(counts))]
        self.validated = partial(mean_ndf, network, checked, [max(counts)], metric)
        mixed = [found[n] for n in np.random.default_rng(seed).permutation(len(found))]
        self.objective = Objective(network, mixed, simplest_equal(metric, found), _TOGETHER)

    def run(self, start: np.ndarray, most_steps: int, shards: Shards) -> Trained:
        """`learned` is the first round's ranking, and `polished` the best that improved on it."""
        best, highest = first_priority(self.network, start).cpu().numpy(), -np.inf
        trained = Trained({}, [])
        while left := most_steps - sum(steps for steps, _ in trained.rounds):
            number = len(trained.rounds)
            steps = min(left, FIRST_ROUND * 2**number)
            ended = shards.get(f"round-{number}", partial(self._round, best, steps, number))
            trained.rounds.append((steps, ndf := ended["ndf"][0]))
            if ndf > highest:
                best = ended["priority"].to_numpy()
                name = "polished" if number else "learned"
                trained.rankings[name] = np.copysign(np.exp(best), start)
            if ndf < highest + _WORTH_ANOTHER:
                break
            highest = ndf
        return trained

    def _round(self, start: np.ndarray, steps: int, number: int) -> pl.DataFrame:
        """Its best checkpoint."""
        priority = self.network.tensor(start.copy())
        rng = np.random.default_rng([self.seed, number])
        shares, heat = (self.shares[1:] * 2, _POLISHING_HEAT) if number else (self.shares, 1)
        checked = {round(steps * share) for share in _CHECKED_AT} if number else {steps}
        checkpoints = [
            priority.cpu().numpy().copy()
            for step in anneal(self.objective, priority, steps, shares, rng, heat)
            if step + 1 in checked
        ]
        ndfs = [self.validated(np.exp(checkpoint)) for checkpoint in checkpoints]
        return pl.DataFrame({"priority": checkpoints[int(np.argmax(ndfs))], "ndf": max(ndfs)})
