"""`refined`: start from EAP-IG's ranking, and learn a better one from patched runs.

Each edge has a priority, at first the logarithm of its |score|. One step:

1. Draws a circuit size and a pair, and runs the circuit of the top edges by priority. The cut is
   blurred by noise and by a ramp from outside to inside, less and less as the steps go by.
2. Measures its miss of the clean run, in the metric and in the final stream.
3. Moves the priorities near the cut, inside the circuit or not, down that loss's gradient.

The ranking that does best on pairs kept aside for validation is returned, as scores.
"""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from privacy_circuits.attribution.alignment import Pairs
from privacy_circuits.attribution.batches import Batch, prepare, run_opening
from privacy_circuits.attribution.circuit_runs import clean_stream, run_circuits
from privacy_circuits.attribution.mask_gradient import mask_gradient
from privacy_circuits.attribution.metrics import measure, simplest_equal
from privacy_circuits.attribution.network import Network
from privacy_circuits.circuits.faithfulness import MIN_GAP, ndf
from privacy_circuits.circuits.selection import select
from privacy_circuits.circuits.variants import REFINEMENT_STEPS
from privacy_circuits.flows.split import held_out_units
from privacy_circuits.models.memory import GB
from privacy_circuits.progress import progress_bar

_SHARES = (0.001, 0.2)  # of the edges: the circuit sizes that are trained
_CHECKED_SHARES, _CHECKS, _VALIDATION = (0.002, 0.005, 0.02, 0.1), 4, 0.2
# In units of priority. The noise and the ramp shrink to `_LAST_BLUR` of these.
_RATE, _LONGEST_MOVE, _NOISE, _RAMP, _LAST_BLUR = 0.5, 1.0, 0.5, 2.0, 0.1
_STREAM_WEIGHT = 4  # one number a pair is too little to choose thousands of edges by
_KEPT_BYTES = GB  # of clean and corrupted runs, which would otherwise be half of each step
_TINY = 1e-30


@dataclass(frozen=True)
class Refinement:
    steps: int = REFINEMENT_STEPS
    seed: int = 0

    def run(
        self,
        network: Network,
        pairs: Pairs,
        clusters: Sequence[Hashable],
        scores: np.ndarray,
        metric: str,
    ) -> np.ndarray:
        """Scores whose sizes give the learned ranking, and whose signs are those of `scores`."""
        metric = simplest_equal(metric, pairs)
        aside = held_out_units(clusters, _VALIDATION, self.seed)
        training = [pair for pair, c in zip(pairs, clusters, strict=True) if c not in aside]
        validation = [pair for pair, c in zip(pairs, clusters, strict=True) if c in aside]
        objective, rng = _Objective(network, training, metric), np.random.default_rng(self.seed)
        magnitudes = np.abs(scores) + np.median(np.abs(scores)) + _TINY
        priority = network.tensor(np.log(magnitudes).astype(np.float32))
        checkpoints = [scores]
        with progress_bar("Refining", self.steps, "step") as bar:
            for step, pair in enumerate(islice(_shuffles(len(training), rng), self.steps)):
                left = 1 - step / self.steps
                blur = _LAST_BLUR + (1 - _LAST_BLUR) * left
                priority += min(1, 2 * left) * _move(objective, pair, priority, blur, rng)
                if _CHECKS * (step + 1) // self.steps > _CHECKS * step // self.steps:
                    checkpoints.append(np.copysign(priority.exp().cpu().numpy(), scores))
                bar.update()
        return max(checkpoints, key=lambda s: _mean_ndf(network, validation or training, s, metric))


class _Objective:
    """A circuit's distance from the clean run, as a share of the corrupted run's."""

    def __init__(self, network: Network, pairs: Pairs, metric: str) -> None:
        self.network, self.pairs, self.metric = network, pairs, metric
        self.opening = run_opening(network, pairs)
        self.places = network.tensor(np.flatnonzero(network.graph.is_edge))
        runs = run_circuits(network, pairs, [], metric)
        gaps = np.abs(runs.clean - runs.corrupted)
        # A pair with almost no gap would drown out the others.
        self.gaps = np.maximum(gaps, max(np.median(gaps) / 2, MIN_GAP))
        longest = max(len(p.clean) + len(p.answer) + len(p.foil) for p in pairs)
        self._room = _KEPT_BYTES // (longest * network.memory.plain_run_per_token())
        self._kept: dict[int, tuple[Batch, Tensor]] = {}

    @torch.no_grad()
    def gradient(self, pair: int, weights: Tensor) -> Tensor:
        """[edges], like `weights`."""
        network, (batch, clean) = self.network, self._plain_runs(pair)
        last, normed = batch.labels.read_at[:, 0, 0], network.final_norm.in_float32

        def value(final: Tensor) -> Tensor:
            return measure(network, self.metric, final, batch.labels, clean) / self.gaps[pair]

        def distance(stream: Tensor) -> Tensor:
            return (normed(stream[last]) - normed(clean[last])).norm()

        def loss(final: Tensor) -> Tensor:
            miss = F.smooth_l1_loss(value(final), value(clean[None]), beta=0.3)
            remaining = distance(final[0]) / (distance(batch.corrupted_final) + MIN_GAP)
            return miss + _STREAM_WEIGHT * remaining

        mask = weights.new_zeros(network.graph.is_edge.shape)
        mask.view(-1)[self.places] = weights
        return mask_gradient(network, batch, mask, loss).view(-1)[self.places]

    def _plain_runs(self, pair: int) -> tuple[Batch, Tensor]:
        if pair in self._kept:
            return self._kept[pair]
        forced = self.metric == "logprob-diff"
        batch = prepare(self.network, self.opening, [self.pairs[pair]], forced)
        runs = batch, clean_stream(self.network, batch)
        if len(self._kept) < self._room:
            self._kept[pair] = runs
        return runs


def _move(
    objective: _Objective, pair: int, priority: Tensor, blur: float, rng: np.random.Generator
) -> Tensor:
    """Edges keep their gradients' proportions: Adam would raise edges that hardly matter."""
    size = max(1, round(len(priority) * np.exp(rng.uniform(*np.log(_SHARES)))))
    noise = objective.network.tensor(rng.standard_normal(len(priority), np.float32))
    noisy = priority + blur * _NOISE * noise
    cut = noisy.topk(size).values[-1]
    weights = (0.5 + (noisy - cut) / (blur * _RAMP)).clamp(0, 1)
    inside = torch.sigmoid(priority - cut)
    gradient = objective.gradient(pair, weights) * inside * (1 - inside)
    move = -_RATE * size**0.5 * F.normalize(gradient, dim=0, eps=_TINY)
    return move.clamp(-_LONGEST_MOVE, _LONGEST_MOVE)


def _shuffles(count: int, rng: np.random.Generator) -> Iterator[int]:
    while True:
        yield from rng.permutation(count).tolist()


def _mean_ndf(network: Network, pairs: Pairs, scores: np.ndarray, metric: str) -> float:
    counts = [max(1, round(share * network.graph.n_edges)) for share in _CHECKED_SHARES]
    runs = run_circuits(network, pairs, select(network.graph, scores, counts), metric)
    return float(np.nan_to_num(ndf(*runs)).mean())
