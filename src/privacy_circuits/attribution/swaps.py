"""Swaps a circuit's edges for others, so that its errors cancel pair by pair.

A gradient step sees the sum over pairs. One backward pass a pair also tells what each edge would
do to each pair, and from that table hundreds of swaps can be tried out without running the model.
"""

import numpy as np
import torch
from torch import Tensor

from privacy_circuits.attribution.refinement import Objective
from privacy_circuits.circuits.selection import mask_of, ranking

_SWAPPED_SHARE = 1 / 12  # of the circuit, in one round; the table goes stale as it changes
_CANDIDATES = 16  # times the circuit's size, from the top of the ranking
_LARGEST_MISS = 0.15  # of the gap: a pair that is further off pulls no harder
_CAUTION = 3  # against an edge with a large effect, which is the least linear. Least squares has 1


def swap_round(objective: Objective, scores: np.ndarray, count: int) -> np.ndarray:
    """Swap some edges, and return the scores reordered so that the top `count` are the circuit."""
    network, order = objective.network, ranking(np.abs(scores))
    candidates = order[: _CANDIDATES * count]
    misses, effects = objective.linearized(mask_of(network.graph, order[:count]), candidates)
    inside = best_swaps(misses, effects, count, max(1, int(count * _SWAPPED_SHARE))).cpu().numpy()
    dealt = np.abs(scores)
    dealt[np.r_[candidates[inside], candidates[~inside]]] = dealt[candidates]
    return np.copysign(dealt, scores)


def best_swaps(misses: Tensor, effects: Tensor, count: int, swaps: int) -> Tensor:
    """Return the new circuit; the old is the first `count`: [pairs], [pairs, edges] → [edges].

    It adds the edge that lowers the squared misses most, drops one likewise, and repeats.
    """
    inside = torch.arange(effects.shape[1], device=effects.device) < count
    risk = _CAUTION / 2 * effects.norm(dim=0).square()
    free = risk > 0  # an edge with no effect is cut off, and may be one link of a chain
    for _ in range(min(swaps, int((free & inside).sum()), int((free & ~inside).sum()))):
        for sign, side in (1, ~inside), (-1, inside):
            cost = sign * misses.clamp(-_LARGEST_MISS, _LARGEST_MISS) @ effects + risk
            edge = cost.where(free & side, torch.inf).argmin()
            inside[edge], free[edge] = sign > 0, False
            misses = misses + sign * effects[:, edge]
    return inside
