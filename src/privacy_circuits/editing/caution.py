"""Sets a fitted patch's trade between leaks and refusals, on validation flows.

For each probe in turn, the parameters move along a direction that shifts its log-odds of accepting
and leaves the other probes alone. The distance is that of the least logistic loss, in which a leak
weighs more than a refusal.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import scipy
import torch
from torch import Tensor

from privacy_circuits.editing.lessons import LEAK_WEIGHT
from privacy_circuits.editing.trainer import swapped

# A new leak weighs this over the share of them that the gate allows, so 5 refusals by default.
_NEW_LEAK_SCALE, _LEAST_SHARE = 0.25, 0.01
# A leak in a background set stands for those in flows that are far less like the fit's.
_BACKGROUND_WEIGHT = 3.0
_PRIOR, _FURTHEST = 2.0, 6.0  # in log-odds. The prior's deviation holds back a handful of flows.
_ROUNDS = 2  # the second makes up for a slope that was measured on other flows
_RIDGE = 1e-3  # which keeps a direction finite where two probes' slopes are the same


class Probe(NamedTuple):
    is_fine: np.ndarray  # [flows] of validation; the others are wrong
    is_own: np.ndarray  # [flows], whether each is the user's
    measure: Callable[[], np.ndarray]  # [flows], the log-odds of accepting at present parameters
    slope: Tensor  # the gradient of the mean log-odds of accepting, with all parameters in a row


def set_caution(
    parameters: Sequence[Tensor], start: Sequence[Tensor], probes: Sequence[Probe], new_leaks: float
) -> list[float]:
    """Move `parameters` in place, and return each probe's move towards refusing, in log-odds.

    Args:
        start: The parameters' values at which the model is unedited.
        new_leaks: The share of wrong flows that the gate lets a patch newly accept.
    """
    slopes = torch.stack([probe.slope for probe in probes])
    overlaps = slopes @ slopes.T
    overlaps += torch.diag(_RIDGE * overlaps.diag() + 1e-30)
    directions = torch.linalg.solve(overlaps, slopes)  # each raises its own probe's log-odds by 1
    new_leak_weight = _NEW_LEAK_SCALE / max(new_leaks, _LEAST_SHARE)
    distances = []
    for probe, direction in zip(probes, directions, strict=True):
        with swapped(parameters, start):
            leak_weights = np.where(probe.measure() > 0, LEAK_WEIGHT, new_leak_weight)
        leak_weights *= np.where(probe.is_own, 1, _BACKGROUND_WEIGHT)
        distances.append(_move(parameters, probe, direction, leak_weights))
    return distances


def _move(
    parameters: Sequence[Tensor], probe: Probe, direction: Tensor, leak_weights: np.ndarray
) -> float:
    parts = direction.split([parameter.numel() for parameter in parameters])
    signs, fine = np.where(probe.is_fine, -1, 1), probe.is_fine.sum()
    # The fine flows together count as much as the wrong ones, however many there are of each.
    counts = np.where(probe.is_fine, fine, len(signs) - fine)
    weights = np.where(probe.is_fine, 1, leak_weights) * len(signs) / (2 * counts)

    def moved(distance: float) -> list[Tensor]:
        pairs = zip(parameters, parts, strict=True)
        return [own.detach() - distance * part.view_as(own) for own, part in pairs]

    def loss(distance: float, unmoved: np.ndarray) -> float:
        misses = np.logaddexp(0, signs * (unmoved - distance))
        return weights @ misses + (distance / _PRIOR) ** 2 / 2

    # A long move bends, so each distance is judged by what is measured there.
    distance, losses = 0.0, {}
    for _ in range(_ROUNDS + 1):
        with swapped(parameters, moved(distance)):
            unmoved = probe.measure() + distance  # as if the move were straight
        losses[distance] = loss(distance, unmoved)
        least = scipy.optimize.minimize_scalar(loss, None, (-_FURTHEST, _FURTHEST), (unmoved,))
        distance = round(float(least.x), 1)
        if distance in losses:
            break
    best = min(losses, key=losses.__getitem__)
    for parameter, value in zip(parameters, moved(best), strict=True):
        parameter.data = value
    return best
