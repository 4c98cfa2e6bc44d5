"""Percentile bootstrap intervals, resampling whole clusters."""

import warnings
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
import scipy

ESTIMATE = {"value": float, "low": float, "high": float}  # as a table's columns
_BOOTSTRAP = {"n_resamples": 2000, "batch": 200, "paired": True, "method": "percentile"}


class Estimate(NamedTuple):
    """A value and its 95% interval. What is undefined is None."""

    value: float | None = None
    low: float | None = None
    high: float | None = None

    def text(self, digits: int = 2) -> str:
        value, low, high = ("" if n is None else f"{n:z.{digits}f}".replace("-", "−") for n in self)
        return f"{value} [{low}, {high}]" if low else value or "n/a"


def signed(rating: float | None) -> str:
    return "no answer" if rating is None else f"{rating:+.0f}"


def interval(row: Mapping[str, Any], measure: str) -> str:
    """Format a measure of a row that also has its `_low` and `_high`."""
    return Estimate(row[measure], row[f"{measure}_low"], row[f"{measure}_high"]).text()


def estimate(statistic: Callable[..., np.ndarray], *columns: np.ndarray, seed: int) -> Estimate:
    """`statistic` reduces the last axis of the columns, which hold one entry per cluster."""
    with warnings.catch_warnings(action="ignore"):
        value = float(statistic(*columns)) if len(columns[0]) else np.nan
        if not np.isfinite(value):
            return Estimate()
        if len(columns[0]) < 2:
            return Estimate(value)
        draws = scipy.stats.bootstrap(
            columns, lambda *resampled, axis: statistic(*resampled), **_BOOTSTRAP, rng=seed
        ).bootstrap_distribution
    # A degenerate resample, such as one with no positive norm, would void the whole interval.
    return Estimate(value, *np.percentile(draws[np.isfinite(draws)], [2.5, 97.5]).tolist())


def mean(values: np.ndarray) -> np.ndarray:
    return values.mean(axis=-1)


def ratio_of_sums(numerators: np.ndarray, denominators: np.ndarray) -> np.ndarray:
    return numerators.sum(axis=-1) / denominators.sum(axis=-1)
