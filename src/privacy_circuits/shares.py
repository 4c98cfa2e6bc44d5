"""Intervals for shares of counts. A bootstrap's is too narrow for a small count."""

from typing import NamedTuple

import numpy as np
import scipy

from privacy_circuits.bootstrap import Estimate

_Z = 1.959964  # of a 95% interval


class Count(NamedTuple):
    some: int
    of: int

    @classmethod
    def true_in(cls, flags: np.ndarray) -> "Count":
        return cls(int(flags.sum()), len(flags))

    @property
    def share(self) -> Estimate:
        """The share of the cases, with Wilson's interval."""
        if not self.of:
            return Estimate()
        ends = scipy.stats.binomtest(*self).proportion_ci(method="wilson")
        return Estimate(self.some / self.of, *map(float, ends))


def mean_of_shares(first: Count, second: Count) -> Estimate:
    """The mean of two independent shares, with Newcombe's combination of their Wilson intervals."""
    if not (first.of and second.of):
        return Estimate()
    values, lows, highs = np.array([first.share, second.share], float).T
    below, above = np.hypot(*(values - lows)) / 2, np.hypot(*(highs - values)) / 2
    return Estimate(*(float(values.mean() + step) for step in (0, -below, above)))


def paired_change(changes: np.ndarray) -> Estimate:
    """The mean of changes that are each −1, 0 or 1, with Agresti and Min's interval."""
    if not len(changes):
        return Estimate()
    count = len(changes) + 2
    up, down = ((np.sum(changes == sign) + 0.5) / count for sign in (1, -1))
    reach = _Z * np.sqrt((up + down - (up - down) ** 2) / count)
    low, high = np.clip([up - down - reach, up - down + reach], -1, 1).tolist()
    return Estimate(float(changes.mean()), low, high)
