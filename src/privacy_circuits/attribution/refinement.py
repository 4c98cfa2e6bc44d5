"""Refinement: start from a method's ranking of the edges, and learn a better one from circuit runs.

Each edge has a priority, at first the logarithm of its |score|. One step:

1. Draws a circuit size and two pairs, and runs the circuit of the top edges by priority. The cut is
   blurred by noise and by a ramp from outside to inside, less and less as the steps go by.
2. Measures its miss of the clean run, in the metric and in the direction of the final stream.
3. Moves the priorities near the cut, inside the circuit or not, down that loss's gradient.

Rounding steers the search, so another machine's run is like another seed.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
import torch
import torch.nn.functional as F
from numpy.random import Generator
from torch import Tensor

from privacy_circuits.attribution.alignment import Pairs
from privacy_circuits.attribution.batches import Batch, prepare, run_opening
from privacy_circuits.attribution.circuit_runs import clean_stream
from privacy_circuits.attribution.mask_gradient import mask_gradient
from privacy_circuits.attribution.metrics import measure
from privacy_circuits.attribution.network import Network
from privacy_circuits.circuits.variants import Metric
from privacy_circuits.models.memory import GB
from privacy_circuits.models.workers import thread_map, worker_count
from privacy_circuits.progress import progress_bar

# In units of priority. The noise and the ramp shrink to `_LAST_BLUR` of these.
_LEARNING_RATE, _LONGEST_MOVE, _NOISE, _RAMP, _LAST_BLUR = 0.5, 1.0, 0.5, 2.0, 0.1
_ANGLE_WEIGHT = 3  # the metric, one number a pair, is too little to choose thousands of edges by
_STEPS_AT_ONCE = 2  # these start from the same priorities, and so can run side by side
_KEPT_BYTES = 1.5 * GB  # of clean and corrupted runs, which would otherwise be half of each step
_TINY, _LEAST_CHANGE = 1e-30, 1e-3


def angle_loss(own: Tensor, clean: Tensor, corrupted: Tensor) -> Tensor:
    """Compare the directions in which a circuit and the model move the stream, [pairs, d_model].

    The plain distance would not do. A change in the wrong direction is nearest the true one when it
    is short, so circuits that are trained on the distance fall short of the gap.
    """
    made, wanted = (F.normalize(x - corrupted, dim=-1, eps=_LEAST_CHANGE) for x in (own, clean))
    return _ANGLE_WEIGHT * (made - wanted).norm(dim=-1)


class Objective:
    """A circuit's distance from the clean run, as a share of the corrupted run's."""

    def __init__(
        self, network: Network, pairs: Pairs, metric: Metric, together: int = 1, per_case: int = 1
    ) -> None:
        """Each step takes one group of `together` pairs, of which each `per_case` are summed."""
        self.per_case = per_case
        self.network, self.metric, self.opening = network, metric, run_opening(network, pairs)
        self.places = network.tensor(np.flatnonzero(network.graph.is_edge))
        self.groups = [pairs[start : start + together] for start in range(0, len(pairs), together)]
        self._kept: dict[int, tuple[Batch, Tensor]] = {}
        gaps = torch.cat([*self._gaps()])
        # A pair with almost no gap would drown out the others.
        least = max(gaps.quantile(0.5).item() / 2, network.memory.least_gap)
        self.gaps = gaps.clamp(min=least).split(together // per_case)

    @torch.no_grad()
    def gradient(self, group: int, weights: Tensor) -> Tensor:
        """Return the loss's gradient in each edge's weight: [edges]."""
        network, (batch, clean) = self.network, self._plain_runs(group)
        last, normed = batch.labels.read_at[:, 0, 0], network.final_norm.in_float32

        def read(stream: Tensor) -> Tensor:
            return normed(stream[last]).unflatten(0, (-1, self.per_case)).sum(1)

        def value(final: Tensor) -> Tensor:
            return self._measure(final, batch, clean) / self.gaps[group]

        def loss(final: Tensor) -> Tensor:
            miss = F.smooth_l1_loss(value(final), value(clean[None]), beta=0.3)
            return miss + angle_loss(*map(read, (final[0], clean, batch.corrupted_final))).mean()

        return self._by_edge(batch, weights, loss)

    @torch.no_grad()
    def linearized(self, circuit: np.ndarray, edges: np.ndarray) -> tuple[Tensor, Tensor]:
        """Return a circuit's miss as a share of the gap, [groups], and its gradient in `edges`."""
        network = self.network
        weights, wanted = network.tensor(circuit).float(), network.tensor(edges)
        misses = weights.new_empty(len(self.groups))
        effects = weights.new_empty(len(self.groups), len(edges))

        def fill(group: int) -> None:
            batch, clean = self._plain_runs(group)

            def miss(final: Tensor) -> Tensor:
                off = self._measure(final, batch, clean) - self._measure(clean[None], batch, clean)
                misses[group] = (share := (off / self.gaps[group]).sum()).item()
                return share

            effects[group] = self._by_edge(batch, weights, miss)[wanted]

        thread_map([partial(fill, group) for group in range(len(misses))], network.device)
        return misses, effects

    def _measure(self, final: Tensor, batch: Batch, clean: Tensor) -> Tensor:
        """Return each case's metric: [B, T, d_model] → [B, cases]."""
        values = measure(self.network, self.metric, final, batch.labels, clean)
        return values.unflatten(1, (-1, self.per_case)).sum(-1)

    def _by_edge(self, batch: Batch, weights: Tensor, loss: Callable[[Tensor], Tensor]) -> Tensor:
        mask = weights.new_zeros(self.network.graph.is_edge.shape)
        mask.view(-1)[self.places] = weights
        return mask_gradient(self.network, batch, mask, loss).view(-1)[self.places]

    @torch.no_grad()
    def _gaps(self) -> Iterator[Tensor]:
        """Yield each group's gaps, and keep its runs while there is room."""
        room, device, groups = _KEPT_BYTES, self.network.device, range(len(self.groups))
        for first in groups[:: (workers := worker_count(device))]:
            jobs = [partial(self._plain_runs, group) for group in groups[first : first + workers]]
            for group, (batch, clean) in enumerate(thread_map(jobs, device), first):
                if (room := room - batch.nbytes) >= 0:
                    self._kept[group] = batch, clean
                ends = torch.stack([clean, batch.corrupted_final])
                yield self._measure(ends, batch, clean).diff(dim=0)[0].abs()

    def _plain_runs(self, group: int) -> tuple[Batch, Tensor]:
        if group in self._kept:
            return self._kept[group]
        forced = self.metric == "logprob-diff"
        batch = prepare(self.network, self.opening, self.groups[group], forced)
        return batch, clean_stream(self.network, batch)


def first_priority(network: Network, scores: np.ndarray) -> Tensor:
    typical = np.median(np.abs(scores)) or np.abs(scores).mean() / 10  # half of them may be cut off
    return network.tensor(np.log(np.abs(scores) + typical + _TINY).astype(np.float32))


def anneal(
    objective: Objective, priority: Tensor, steps: int, shares: Sequence[float], rng: Generator
) -> None:
    """Train `priority` in place, on circuits whose sizes lie between two shares of the edges."""
    groups = _shuffles(len(objective.groups), rng)

    def drawn(step: int) -> Callable[[], Tensor]:
        group, blur = next(groups), _LAST_BLUR + (1 - _LAST_BLUR) * (1 - step / steps)
        size = max(1, round(len(priority) * np.exp(rng.uniform(*np.log(shares)))))
        noise = objective.network.tensor(rng.standard_normal(len(priority), np.float32))
        return partial(_move, objective, group, priority, size, blur, noise)

    with progress_bar("Refining", steps, "step") as bar:
        for first in range(0, steps, _STEPS_AT_ONCE):
            together = range(steps)[first : first + _STEPS_AT_ONCE]
            moves = thread_map([*map(drawn, together)], priority.device)
            for step, move in zip(together, moves, strict=True):
                priority += min(1, 2 * (1 - step / steps)) * move
                bar.update()


def _move(
    objective: Objective, group: int, priority: Tensor, size: int, blur: float, noise: Tensor
) -> Tensor:
    """Return one step's move. It follows the plain gradient: Adam would raise idle edges too."""
    noisy = priority + blur * _NOISE * noise
    cut = noisy.topk(size).values[-1]
    weights = (0.5 + (noisy - cut) / (blur * _RAMP)).clamp(0, 1)
    inside = torch.sigmoid(priority - cut)
    gradient = objective.gradient(group, weights) * inside * (1 - inside)
    move = -_LEARNING_RATE * size**0.5 * F.normalize(gradient, dim=0, eps=_TINY)
    return move.clamp(-_LONGEST_MOVE, _LONGEST_MOVE)


def _shuffles(count: int, rng: Generator) -> Iterator[int]:
    while True:
        yield from rng.permutation(count).tolist()
