"""`refined`: start from EAP-IG's ranking, and learn a better one from circuit runs.

Each edge has a priority, at first the logarithm of its |score|. One step:

1. Draws a circuit size and a pair, and runs the circuit of the top edges by priority. The cut is
   blurred by noise and by a ramp from outside to inside, less and less as the steps go by.
2. Measures its miss of the clean run, in the metric and in the final stream.
3. Moves the priorities near the cut, inside the circuit or not, down that loss's gradient.

The ranking that does best on pairs kept aside for validation is returned, as scores. Rounding
steers the search, so another machine's run is like another seed. Re-scoring inside the current
circuit, a sign-stability filter and integrated gradients over activations all did worse.
"""

from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
import torch.nn.functional as F
from numpy.random import Generator
from torch import Tensor

from privacy_circuits.attribution.alignment import Pairs
from privacy_circuits.attribution.batches import Batch, prepare, run_opening
from privacy_circuits.attribution.circuit_runs import clean_stream, run_circuits
from privacy_circuits.attribution.mask_gradient import mask_gradient
from privacy_circuits.attribution.metrics import measure, simplest_equal
from privacy_circuits.attribution.network import Network
from privacy_circuits.circuits.faithfulness import ndf
from privacy_circuits.circuits.selection import ranking, select
from privacy_circuits.circuits.variants import METHODS, REFINEMENT_STEPS
from privacy_circuits.flows.split import held_out_units
from privacy_circuits.models.lanes import lane_count, side_by_side
from privacy_circuits.models.memory import GB
from privacy_circuits.progress import progress_bar

_CHECKS, _VALIDATION = 4, 0.2
# In units of priority. The noise and the ramp shrink to `_LAST_BLUR` of these.
_RATE, _LONGEST_MOVE, _NOISE, _RAMP, _LAST_BLUR = 0.5, 1.0, 0.5, 2.0, 0.1
_STREAM_WEIGHT = 4  # one number a pair is too little to choose thousands of edges by
_WIDE_SHARES, _LEARNED_SHARE = (0.03, 0.3), 0.2
_KEPT_BYTES = 1.5 * GB  # of clean and corrupted runs, which would otherwise be half of each step
_TINY, _LEAST_DISTANCE = 1e-30, 1e-4


@dataclass(frozen=True)
class Refinement:
    steps: int = REFINEMENT_STEPS
    seed: int = 0
    method: str = "refined"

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
        rng, priority = np.random.default_rng(self.seed), first_priority(network, scores)
        checkpoints, (least, *checked, most) = [scores], METHODS[self.method].refined_shares
        objective = Objective(network, training, metric)
        for step in anneal(objective, priority, self.steps, (least, most), rng):
            if _CHECKS * (step + 1) // self.steps > _CHECKS * step // self.steps:
                checkpoints.append(np.copysign(priority.exp().cpu().numpy(), scores))
        if METHODS[self.method].widens:
            deque(anneal(objective, priority, self.steps // 2, _WIDE_SHARES, rng), maxlen=0)
            return with_first_tail(priority.cpu().numpy(), scores, objective.slopes(scores > 0))
        counts = [max(1, round(share * network.graph.n_edges)) for share in checked]
        return max(
            checkpoints, key=partial(mean_ndf, network, validation or training, counts, metric)
        )


class Objective:
    """A circuit's distance from the clean run, as a share of the corrupted run's."""

    steps_at_once = 1  # these start from the same priorities, and so can run side by side

    def __init__(self, network: Network, pairs: Pairs, metric: str, together: int = 1) -> None:
        """Each step takes one group of `together` pairs."""
        self.network, self.metric, self.opening = network, metric, run_opening(network, pairs)
        self.places = network.tensor(np.flatnonzero(network.graph.is_edge))
        self.groups = [pairs[start : start + together] for start in range(0, len(pairs), together)]
        self._kept: dict[int, tuple[Batch, Tensor]] = {}
        gaps = torch.cat([*self._gaps()])
        # A pair with almost no gap would drown out the others.
        least = max(gaps.quantile(0.5).item() / 2, network.memory.least_gap)
        self.gaps = gaps.clamp(min=least).split(together)

    @torch.no_grad()
    def gradient(self, group: int, weights: Tensor) -> Tensor:
        """[edges], like `weights`."""
        network, (batch, clean) = self.network, self._plain_runs(group)
        last, normed = batch.labels.read_at[:, 0, 0], network.final_norm.in_float32
        ends = normed(clean[last]), normed(batch.corrupted_final[last])

        def value(final: Tensor) -> Tensor:
            return measure(network, self.metric, final, batch.labels, clean) / self.gaps[group]

        def loss(final: Tensor) -> Tensor:
            miss = F.smooth_l1_loss(value(final), value(clean[None]), beta=0.3)
            return miss + self.stream_loss(normed(final[0, last]), *ends).mean()

        return self._by_edge(batch, weights, loss)

    @staticmethod
    def stream_loss(own: Tensor, clean: Tensor, corrupted: Tensor) -> Tensor:
        """[pairs, d_model] → [pairs]"""
        whole = (corrupted - clean).norm(dim=-1) + _LEAST_DISTANCE
        return _STREAM_WEIGHT * (own - clean).norm(dim=-1) / whole

    @torch.no_grad()
    def slopes(self, circuit: np.ndarray) -> np.ndarray:
        """[edges]: the metric's gradient in each edge's weight at one circuit, over all pairs."""
        weights = self.network.tensor(circuit).float()

        def of(batch: Batch, clean: Tensor) -> Tensor:
            value = partial(measure, self.network, self.metric)
            return self._by_edge(batch, weights, lambda x: value(x, batch.labels, clean).sum())

        total = torch.zeros_like(weights)
        for group in range(len(self.groups)):
            total += of(*self._plain_runs(group))
        return total.cpu().numpy()

    @torch.no_grad()
    def linearized(self, circuit: np.ndarray, edges: np.ndarray) -> tuple[Tensor, Tensor]:
        """[groups], [groups, edges]: a circuit's miss as a share of the gap, and its gradient."""
        network = self.network
        weights, wanted = network.tensor(circuit).float(), network.tensor(edges)
        misses = weights.new_empty(len(self.groups))
        effects = weights.new_empty(len(self.groups), len(edges))

        def fill(group: int) -> None:
            batch, clean = self._plain_runs(group)
            value = partial(measure, network, self.metric)

            def miss(final: Tensor) -> Tensor:
                off = value(final, batch.labels, clean) - value(clean[None], batch.labels, clean)
                misses[group] = (share := (off / self.gaps[group]).sum()).item()
                return share

            effects[group] = self._by_edge(batch, weights, miss)[wanted]

        side_by_side([partial(fill, group) for group in range(len(misses))], network.device)
        return misses, effects

    def _by_edge(self, batch: Batch, weights: Tensor, loss: Callable[[Tensor], Tensor]) -> Tensor:
        mask = weights.new_zeros(self.network.graph.is_edge.shape)
        mask.view(-1)[self.places] = weights
        return mask_gradient(self.network, batch, mask, loss).view(-1)[self.places]

    @torch.no_grad()
    def _gaps(self) -> Iterator[Tensor]:
        """Of each group, whose runs are kept while there is room."""
        room, device, groups = _KEPT_BYTES, self.network.device, range(len(self.groups))
        for first in groups[:: (lanes := lane_count(device))]:
            jobs = [partial(self._plain_runs, group) for group in groups[first : first + lanes]]
            for group, (batch, clean) in enumerate(side_by_side(jobs, device), first):
                if (room := room - batch.nbytes) >= 0:
                    self._kept[group] = batch, clean
                ends = torch.stack([clean, batch.corrupted_final])
                values = measure(self.network, self.metric, ends, batch.labels, clean)
                yield values.diff(dim=0)[0].abs()

    def _plain_runs(self, group: int) -> tuple[Batch, Tensor]:
        if group in self._kept:
            return self._kept[group]
        forced = self.metric == "logprob-diff"
        batch = prepare(self.network, self.opening, self.groups[group], forced)
        return batch, clean_stream(self.network, batch)


def first_priority(network: Network, scores: np.ndarray) -> Tensor:
    typical = np.median(np.abs(scores)) or np.abs(scores).mean() / 10  # half of them may be cut off
    return network.tensor(np.log(np.abs(scores) + typical + _TINY).astype(np.float32))


def with_first_tail(priority: np.ndarray, scores: np.ndarray, slopes: np.ndarray) -> np.ndarray:
    """The learned order for the top edges. Below them it is noise, so the first one stays.

    So weak an edge's effect depends on what else is in the circuit, and `slopes` gives its sign.
    """
    top, sizes = ranking(priority)[: round(_LEARNED_SHARE * len(scores))], np.abs(scores)
    sizes[top] = sizes.max() * (1 + np.exp(priority[top] - priority[top].min()))
    signed = np.copysign(sizes, slopes)
    signed[top] = np.copysign(sizes[top], scores[top])
    return signed


def anneal(
    objective: Objective, priority: Tensor, steps: int, shares: Sequence[float], rng: Generator
) -> Iterator[int]:
    """Moves `priority` in place, at sizes between two shares of the edges, and yields each step."""
    groups = _shuffles(len(objective.groups), rng)

    def drawn(step: int) -> Callable[[], Tensor]:
        group, blur = next(groups), _LAST_BLUR + (1 - _LAST_BLUR) * (1 - step / steps)
        size = max(1, round(len(priority) * np.exp(rng.uniform(*np.log(shares)))))
        noise = objective.network.tensor(rng.standard_normal(len(priority), np.float32))
        return partial(_move, objective, group, priority, size, blur, noise)

    with progress_bar("Refining", steps, "step") as bar:
        for first in range(0, steps, objective.steps_at_once):
            together = range(steps)[first : first + objective.steps_at_once]
            moves = side_by_side([*map(drawn, together)], priority.device)
            for step, move in zip(together, moves, strict=True):
                priority += min(1, 2 * (1 - step / steps)) * move
                bar.update()
                yield step


def _move(
    objective: Objective, group: int, priority: Tensor, size: int, blur: float, noise: Tensor
) -> Tensor:
    """Edges keep their gradients' proportions: Adam would raise edges that hardly matter."""
    noisy = priority + blur * _NOISE * noise
    cut = noisy.topk(size).values[-1]
    weights = (0.5 + (noisy - cut) / (blur * _RAMP)).clamp(0, 1)
    inside = torch.sigmoid(priority - cut)
    gradient = objective.gradient(group, weights) * inside * (1 - inside)
    move = -_RATE * size**0.5 * F.normalize(gradient, dim=0, eps=_TINY)
    return move.clamp(-_LONGEST_MOVE, _LONGEST_MOVE)


def _shuffles(count: int, rng: Generator) -> Iterator[int]:
    while True:
        yield from rng.permutation(count).tolist()


def mean_ndf(
    network: Network, pairs: Pairs, counts: Sequence[int], metric: str, scores: np.ndarray
) -> float:
    runs = run_circuits(network, pairs, select(network.graph, scores, counts), metric)
    return float(np.nan_to_num(ndf(*runs, network.memory.least_gap)).mean())
