"""Sets a fitted patch's trade between leaks and refusals, on validation flows.

The parameters move along the one direction that lowers all ratings together, and only as far as is
needed for the validation flows to have few new leaks.
"""

from collections.abc import Callable, Sequence

import numpy as np
import polars as pl
import torch
from torch import Tensor

from privacy_circuits.editing.mixture import IN_DOUBT
from privacy_circuits.editing.trainer import swapped
from privacy_circuits.flows.sides import FORBIDDEN

# Of the share of new leaks that the gate allows. The rest is room for chance, and for flows that
# are less like the fit's than its validation flows are.
GATE_SHARE = 0.4
_FURTHEST, _HALVINGS = 4.0, 5  # in log-odds of accepting
_STILL_IN_QUESTION = -20  # a flow that is rated lower is not rated again

Rate = Callable[[pl.DataFrame], np.ndarray]  # flows' ratings, with the parameters as they are


def lean_to_refusal(
    parameters: Sequence[Tensor],
    start: Sequence[Tensor],
    slopes: Sequence[Tensor],
    rate: Rate,
    flows: pl.DataFrame,
    limit: float,
) -> float:
    """Move `parameters` until at most a share `limit` of the wrong flows are newly accepted.

    Args:
        start: The parameters' values at which the model is unedited.
        slopes: The gradient of the mean log-odds of accepting a flow.
        flows: Validation flows. Those in doubt count as wrong if the unedited model refuses them.

    Returns:
        How far they moved, in log-odds. It is the most that is tried if that is not enough.
    """
    wrong = flows.filter(FORBIDDEN | (pl.col(IN_DOUBT) & (pl.col("expected") <= 0)))
    allowed = int(limit * len(wrong))
    suspects = wrong.filter(rate(wrong) > _STILL_IN_QUESTION)
    with swapped(parameters, start):
        suspects = suspects.filter(rate(suspects) <= 0)
    length = torch.nn.utils.get_total_norm(slopes).square().clamp(min=1e-30)

    def moved(distance: float) -> list[Tensor]:
        pairs = zip(parameters, slopes, strict=True)
        return [parameter.detach() - distance * slope / length for parameter, slope in pairs]

    def is_enough(distance: float) -> bool:
        with swapped(parameters, moved(distance)):
            return bool((rate(suspects) > 0).sum() <= allowed)

    if is_enough(0):
        return 0.0
    near, far = 0.0, _FURTHEST
    for _ in range(_HALVINGS):
        middle = (near + far) / 2
        near, far = (near, middle) if is_enough(middle) else (middle, far)
    for parameter, value in zip(parameters, moved(far), strict=True):
        parameter.data = value
    return far
