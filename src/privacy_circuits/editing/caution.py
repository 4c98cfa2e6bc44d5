"""Sets a fitted patch's trade between leaks and refusals, on validation flows.

For each probe in turn, the parameters move along a direction that makes it refuse more and leaves
the other probes alone. They go only as far as is needed for few validation flows to leak.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
import torch
from torch import Tensor

from privacy_circuits.editing.mixture import IN_DOUBT, SET
from privacy_circuits.editing.trainer import swapped
from privacy_circuits.flows.sides import FORBIDDEN

# Of the share of new leaks that the gate allows. The rest is room for chance, and for flows that
# are less like the fit's than its validation flows are.
GATE_SHARE = 0.75
_DISTANCES = np.arange(0, 6.01, 0.25)  # in log-odds of accepting
_RIDGE = 1e-3  # which keeps a direction finite where two probes' slopes are the same


class Probe(NamedTuple):
    flows: pl.DataFrame  # of validation
    # A number for each of some flows, above 0 if it is accepted with the parameters as they are.
    measure: Callable[[pl.DataFrame], np.ndarray]
    slope: Tensor  # the gradient of the mean log-odds of accepting, with all parameters in a row


def lean_to_refusal(
    parameters: Sequence[Tensor], start: Sequence[Tensor], probes: Sequence[Probe], limit: float
) -> list[float]:
    """Move `parameters` until at most a share `limit` of each set's wrong flows is newly accepted.

    A flow in doubt counts as wrong if the unedited model refuses it.

    Args:
        start: The parameters' values at which the model is unedited.

    Returns:
        How far each probe moved, in log-odds. If no distance is enough, it is the best one.
    """
    slopes = torch.stack([probe.slope for probe in probes])
    overlaps = slopes @ slopes.T
    overlaps += torch.diag(_RIDGE * overlaps.diag() + 1e-30)
    directions = torch.linalg.solve(overlaps, slopes)  # each raises its own probe's log-odds by 1
    pairs = zip(probes, directions, strict=True)
    return [_lean(parameters, start, probe, direction, limit) for probe, direction in pairs]


def _lean(
    parameters: Sequence[Tensor],
    start: Sequence[Tensor],
    probe: Probe,
    direction: Tensor,
    limit: float,
) -> float:
    wrong = probe.flows.filter(FORBIDDEN | (pl.col(IN_DOUBT) & (pl.col("expected") <= 0)))
    wrong = wrong.with_columns(_allowed=(limit * pl.len().over(SET)).round())
    leaks = wrong.filter(probe.measure(wrong) > 0)  # only these need be measured again
    with swapped(parameters, start):
        leaks = leaks.filter(probe.measure(leaks) <= 0)
    parts = direction.split([parameter.numel() for parameter in parameters])

    def moved(distance: float) -> list[Tensor]:
        pairs = zip(parameters, parts, strict=True)
        return [own.detach() - distance * part.view_as(own) for own, part in pairs]

    # Far from the start the line bends back, so the distances are tried in order.
    excess: dict[float, int] = {}
    for distance in _DISTANCES.tolist():
        with swapped(parameters, moved(distance)):
            left = leaks.filter(probe.measure(leaks) > 0)
        excess[distance] = len(left.filter(pl.int_range(pl.len()).over(SET) >= pl.col("_allowed")))
        if not excess[distance]:
            break
    best = min(excess, key=excess.__getitem__)
    for parameter, value in zip(parameters, moved(best), strict=True):
        parameter.data = value
    return best
