"""`refined`: start from EAP-IG's ranking, and learn a better one from exact patched runs.

Each edge has a priority, at first the logarithm of its |score|. One step:

1. Draws a circuit size and two pairs, and runs the circuit of the top edges by priority.
2. Measures its miss of the clean run, in the metric and in the final stream.
3. Moves the priorities near the cut, inside the circuit or not, down that loss's gradient.

The ranking that does best on pairs kept aside for validation is returned, as scores.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from privacy_circuits.attribution.alignment import TokenPair
from privacy_circuits.attribution.batches import prepare, run_opening
from privacy_circuits.attribution.mask_gradient import mask_gradient
from privacy_circuits.attribution.metrics import measure, simplest_equal
from privacy_circuits.attribution.network import Network
from privacy_circuits.attribution.patching import clean_stream, run_circuits
from privacy_circuits.circuits.faithfulness import MIN_GAP, ndf
from privacy_circuits.circuits.selection import select
from privacy_circuits.flows.split import held_out_units
from privacy_circuits.progress import progress_bar

_SHARES = (0.001, 0.1)  # of the edges: the circuit sizes that are trained
_CHECKED_SHARES, _CHECKS, _VALIDATION = (0.002, 0.005, 0.02, 0.1), 4, 0.2
_PAIRS, _RATE, _LONGEST_MOVE = 2, 0.4, 0.6
_TINY = 1e-30


@dataclass(frozen=True)
class Refinement:
    steps: int = 200
    seed: int = 0

    def run(
        self,
        network: Network,
        pairs: Sequence[TokenPair],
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
            for step in range(self.steps):
                size = max(1, round(len(scores) * np.exp(rng.uniform(*np.log(_SHARES)))))
                move = objective.move(priority, size, rng.permutation(len(training))[:_PAIRS])
                priority += min(1, 2 * (1 - step / self.steps)) * move
                if _CHECKS * (step + 1) // self.steps > _CHECKS * step // self.steps:
                    checkpoints.append(np.copysign(priority.exp().cpu().numpy(), scores))
                bar.update()
        return max(checkpoints, key=lambda s: _mean_ndf(network, validation or training, s, metric))


class _Objective:
    def __init__(self, network: Network, pairs: Sequence[TokenPair], metric: str) -> None:
        self.network, self.pairs, self.metric = network, pairs, metric
        self.opening = run_opening(network, pairs)
        self.places = network.tensor(np.flatnonzero(network.graph.is_edge))
        runs = run_circuits(network, pairs, [], metric)
        gaps = np.abs(runs.clean - runs.corrupted)
        # A pair with almost no gap would drown out the others.
        self.gaps = np.maximum(gaps, max(np.median(gaps) / 2, MIN_GAP)).astype(np.float32)

    def move(self, priority: Tensor, size: int, chosen: np.ndarray) -> Tensor:
        """Edges keep their gradients' proportions: Adam would raise edges that hardly matter."""
        top = priority.topk(size)
        mask = priority.new_zeros(self.network.graph.is_edge.shape)
        mask.view(-1)[self.places[top.indices]] = 1
        inside = torch.sigmoid(priority - top.values[-1])
        gradient = self._gradient(chosen, mask).view(-1)[self.places] * inside * (1 - inside)
        move = -_RATE * size**0.5 * F.normalize(gradient, dim=0, eps=_TINY)
        return move.clamp(-_LONGEST_MOVE, _LONGEST_MOVE)

    @torch.no_grad()
    def _gradient(self, chosen: np.ndarray, mask: Tensor) -> Tensor:
        network, metric = self.network, self.metric
        pairs = [self.pairs[index] for index in chosen]
        batch = prepare(network, self.opening, pairs, metric == "logprob-diff")
        clean, gaps = clean_stream(network, batch), network.tensor(self.gaps[chosen])
        last, normed = batch.labels.read_at[:, 0, 0], network.final_norm.in_float32

        def value(final: Tensor) -> Tensor:
            return measure(network, metric, final, batch.labels, clean)[0] / gaps

        def distance(stream: Tensor) -> Tensor:
            return (normed(stream[last]) - normed(clean[last])).norm(dim=-1)

        def loss(final: Tensor) -> Tensor:
            miss = F.smooth_l1_loss(value(final), value(clean[None]), reduction="sum", beta=0.3)
            return miss + (distance(final[0]) / (distance(batch.corrupted_final) + MIN_GAP)).sum()

        return mask_gradient(network, batch, mask, loss)


def _mean_ndf(
    network: Network, pairs: Sequence[TokenPair], scores: np.ndarray, metric: str
) -> float:
    counts = [max(1, round(share * network.graph.n_edges)) for share in _CHECKED_SHARES]
    runs = run_circuits(network, pairs, select(network.graph, scores, counts), metric)
    return float(np.nan_to_num(ndf(*runs)).mean())
