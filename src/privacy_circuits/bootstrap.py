"""Percentile bootstrap intervals, resampling whole clusters."""

import warnings
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

RESAMPLES = 2000
_CHUNK = 200  # resamples at a time, to bound memory on large sets


class Estimate(NamedTuple):
    """A value and its 95% interval. What is undefined is None."""

    value: float | None = None
    low: float | None = None
    high: float | None = None

    def text(self, digits: int = 2) -> str:
        value, low, high = ("" if n is None else f"{n:z.{digits}f}".replace("-", "−") for n in self)
        return f"{value} [{low}, {high}]" if low else value or "n/a"

    @classmethod
    def within(cls, row: Mapping[str, Any], measure: str) -> "Estimate":
        return cls(row[measure], row[f"{measure}_low"], row[f"{measure}_high"])


def estimate(statistic: Callable[..., np.ndarray], *columns: np.ndarray, seed: int) -> Estimate:
    """`statistic` reduces the last axis of the columns, which hold one entry per cluster."""
    clusters = len(columns[0])
    if clusters == 0:
        return Estimate()
    rng = np.random.default_rng(seed)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # a degenerate resample gives NaN, and is left out
        value = float(statistic(*columns))
        if not np.isfinite(value):
            return Estimate()
        if clusters < 2:
            return Estimate(value)
        picks = (
            rng.integers(clusters, size=(_CHUNK, clusters)) for _ in range(RESAMPLES // _CHUNK)
        )
        draws = np.concatenate([statistic(*(column[pick] for column in columns)) for pick in picks])
    low, high = np.percentile(draws[np.isfinite(draws)], [2.5, 97.5])
    return Estimate(value, float(low), float(high))


def mean(values: np.ndarray) -> np.ndarray:
    return values.mean(axis=-1)


def ratio_of_sums(numerators: np.ndarray, denominators: np.ndarray) -> np.ndarray:
    return numerators.sum(axis=-1) / denominators.sum(axis=-1)
