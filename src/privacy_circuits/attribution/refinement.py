"""`refined`: start from EAP-IG's ranking, and learn a better one from exact patched runs.

Each edge has a priority, at first the logarithm of its |score|. One step:

1. Draws a circuit size and a few pairs, and runs the circuit of the top edges by priority.
2. Takes the loss |clean − circuit| / |clean − corrupted|, which is 1 − NDF without its cap.
3. Passes the loss's gradient for every edge, inside the circuit or not, straight to the priorities.

The ranking that does best on pairs kept aside for validation is returned, as scores.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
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
_CHECKED_SHARES = (0.002, 0.005, 0.02, 0.1)
_CHECKS = 4
_VALIDATION = 0.2


@dataclass(frozen=True)
class Refinement:
    steps: int = 200
    seed: int = 0
    pairs_per_step: int = 2
    rate: float = 0.1
    mode: str = "adam"
    swap: bool = False
    width: float = 1.0
    stream: float = 0.0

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
        if self.swap:
            training += [TokenPair(p.corrupted, p.clean, p.foil, p.answer) for p in training]
        graph, rng = network.graph, np.random.default_rng(self.seed)
        objective = _Objective(network, training, metric)
        places = network.tensor(np.flatnonzero(graph.is_edge))
        floor = max(np.median(np.abs(scores)), np.finfo(np.float32).tiny)
        priority = network.tensor(np.log(np.abs(scores) + floor).astype(np.float32))
        optimiser = torch.optim.Adam([priority], self.rate, betas=(0.9, 0.99), eps=1e-12)
        best, best_ndf = scores, _mean_ndf(network, validation or training, scores, metric)
        print(0, best_ndf)
        objective.stream_weight = self.stream
        with progress_bar("Refining", self.steps, "step") as bar:
            for step in range(1, self.steps + 1):
                size = max(1, round(graph.n_edges * np.exp(rng.uniform(*np.log(_SHARES)))))
                top = priority.topk(size)
                mask = priority.new_zeros(graph.is_edge.shape)
                mask.view(-1)[places[top.indices]] = 1
                chosen = rng.permutation(len(training))[: self.pairs_per_step]
                gradient = objective.gradient(chosen, mask).view(-1)[places]
                soft = torch.sigmoid((priority - top.values[-1]) / self.width)
                gradient = gradient * soft * (1 - soft)
                gradient = gradient / (gradient.norm() + 1e-30)
                rate = self.rate * min(1, 2 * (1 - (step - 1) / self.steps))
                if self.mode == "adam":
                    priority.grad = gradient
                    optimiser.param_groups[0]["lr"] = rate
                    optimiser.step()
                elif self.mode == "rel":
                    priority -= rate * (gradient * size**0.5 * 2).clamp(-3, 3)
                if step % -(-self.steps // _CHECKS) == 0 or step == self.steps:
                    learned = np.copysign(priority.exp().cpu().numpy(), scores)
                    reached = _mean_ndf(network, validation or training, learned, metric)
                    print(step, reached, flush=True)
                    if reached > best_ndf:
                        best, best_ndf = learned, reached
                bar.update()
        return best


class _Objective:
    def __init__(self, network: Network, pairs: Sequence[TokenPair], metric: str) -> None:
        self.network, self.pairs, self.metric = network, pairs, metric
        self.opening = run_opening(network, pairs)
        runs = run_circuits(network, pairs, [], metric)
        gaps = np.abs(runs.clean - runs.corrupted)
        # A pair with almost no gap would drown out the others.
        self.clean, self.gaps = runs.clean, np.maximum(gaps, max(np.median(gaps) / 2, MIN_GAP))

    def gradient(self, chosen: np.ndarray, mask: Tensor) -> Tensor:
        network, metric = self.network, self.metric
        pairs = [self.pairs[index] for index in chosen]
        batch = prepare(network, self.opening, pairs, metric == "logprob-diff")
        stream = clean_stream(network, batch)
        last = batch.labels.read_at[:, 0, 0]
        wanted, start = (
            network.final_norm.in_float32(x[last]) for x in (stream, batch.corrupted_final)
        )
        clean, gaps = (network.tensor(x[chosen].astype("f")) for x in (self.clean, self.gaps))

        def loss(final: Tensor) -> Tensor:
            values = measure(network, metric, final, batch.labels, stream)[0]
            distance = (network.final_norm.in_float32(final[0, last]) - wanted).norm(dim=-1)
            miss = torch.nn.functional.smooth_l1_loss(
                values / gaps, clean / gaps, reduction="sum", beta=0.3
            )
            return miss + self.stream_weight * (distance / (start - wanted).norm(dim=-1)).sum()

        return mask_gradient(network, batch, mask, loss)


def _mean_ndf(
    network: Network, pairs: Sequence[TokenPair], scores: np.ndarray, metric: str
) -> float:
    counts = [max(1, round(share * network.graph.n_edges)) for share in _CHECKED_SHARES]
    runs = run_circuits(network, pairs, select(network.graph, scores, counts), metric)
    print(np.nan_to_num(ndf(*runs)).mean(1).round(2))
    return float(np.nan_to_num(ndf(*runs)).mean())
