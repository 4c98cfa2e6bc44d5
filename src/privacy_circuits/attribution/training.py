"""Refines a study's best ranking until it stops improving on validation pairs.

Refinement gains most as its blur and its rate die down, so it cannot be judged part of the way
through. It runs in whole rounds instead, each twice as long as the one that it follows.
"""

from collections import deque
from collections.abc import Sequence
from functools import cache, partial

import numpy as np
import polars as pl
import torch.nn.functional as F
from torch import Tensor

from privacy_circuits.attribution.alignment import Pairs, tokenize_pairs
from privacy_circuits.attribution.metrics import simplest_equal
from privacy_circuits.attribution.network import Network
from privacy_circuits.attribution.refinement import Objective, anneal, first_priority, mean_ndf
from privacy_circuits.attribution.swaps import swap_round
from privacy_circuits.resume import Shards

FIRST_ROUND = 150  # steps
_LAST = 99  # the number of the last round, which seeds it
_WORTH_ANOTHER = 0.01  # of NDF
_TOGETHER = 2  # pairs a step; one alone leaves a CPU waiting for its weights
_ANGLE_WEIGHT, _LEAST_CHANGE = 3, 1e-3


class ByAngle(Objective):
    """The stream sets the direction of a circuit's effect, and the metric alone its size.

    A change in the wrong direction is nearest the true one when it is short, so circuits that are
    trained on the distance fall short of the gap.
    """

    steps_at_once = 2

    @staticmethod
    def stream_loss(own: Tensor, clean: Tensor, corrupted: Tensor) -> Tensor:
        made, wanted = (F.normalize(x - corrupted, dim=-1, eps=_LEAST_CHANGE) for x in (own, clean))
        return _ANGLE_WEIGHT * (made - wanted).norm(dim=-1)


class Training:
    def __init__(
        self,
        network: Network,
        sides: Sequence[pl.DataFrame],
        metric: str,
        counts: Sequence[int],
        seed: int,
    ) -> None:
        """`sides` are the discovery pairs and the validation pairs."""
        found, checked = (tokenize_pairs(network.prompter, side, [metric]) for side in sides)
        self.network, self.seed, self.metric = network, seed, metric
        self.pairs = [*found, *checked]
        self.counts = counts
        self.validated = partial(mean_ndf, network, checked, counts, metric)
        self._learn_from(found)

    def run(self, start: np.ndarray, most_steps: int, shards: Shards) -> tuple[np.ndarray, list]:
        """The best ranking, as scores with the start's signs, and each round's steps and NDF."""
        best, highest = first_priority(self.network, start).cpu().numpy(), -np.inf
        rounds: list[tuple[int, float]] = []
        while left := most_steps - sum(steps for steps, _ in rounds):
            steps = min(left, FIRST_ROUND * 2 ** len(rounds))
            ended = shards.get(
                f"round-{len(rounds)}", partial(self._round, best, self.counts, steps, len(rounds))
            )
            priority = ended["priority"].to_numpy()
            rounds.append((steps, ndf := self.validated(np.exp(priority))))
            best = priority if ndf > highest else best
            if ndf < highest + _WORTH_ANOTHER:
                break
            highest = ndf
        return np.copysign(np.exp(best), start), rounds

    def swap(self, scores: np.ndarray, count: int, rounds: int, shards: Shards) -> np.ndarray:
        """`scores` with other edges among the top `count`, which is the one size that they suit."""

        def swapped(start: np.ndarray) -> pl.DataFrame:
            return pl.DataFrame({"score": swap_round(self._by_pair(), start, count)})

        self._objective.cache_clear()  # its kept runs make room
        for number in range(rounds):
            ended = shards.get(f"swap-{count}-{number}", partial(swapped, scores))
            scores = ended["score"].to_numpy()
        return scores

    def finish(self, scores: np.ndarray, count: int, steps: int, shards: Shards) -> np.ndarray:
        """A last round from `run`'s scores, at the chosen size and on the validation pairs too.

        Part of a circuit serves particular words, and those pairs bring more of them.
        """
        self._learn_from(self.pairs)
        ended = shards.get(
            "last", partial(self._round, np.log(np.abs(scores)), [count], steps, _LAST)
        )
        return np.copysign(np.exp(ended["priority"].to_numpy()), scores)

    def _learn_from(self, pairs: Pairs) -> None:
        mixed = [pairs[n] for n in np.random.default_rng(self.seed).permutation(len(pairs))]
        metric = simplest_equal(self.metric, pairs)
        # It runs every pair, which a round that is already stored has no need of.
        self._objective = cache(partial(ByAngle, self.network, mixed, metric, _TOGETHER))
        self._by_pair = cache(partial(Objective, self.network, mixed, metric))

    def _round(
        self, start: np.ndarray, counts: Sequence[int], steps: int, number: int
    ) -> pl.DataFrame:
        priority, rng = (
            self.network.tensor(start.copy()),
            np.random.default_rng([self.seed, number]),
        )
        shares = [max(1, n) / self.network.graph.n_edges for n in (min(counts), max(counts))]
        deque(anneal(self._objective(), priority, steps, shares, rng), maxlen=0)
        return pl.DataFrame({"priority": priority.cpu().numpy()})
