"""How far each parameter moves the model's rating, beside how far it moves the policy."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import polars as pl
import scipy

from privacy_circuits.bootstrap import Estimate, estimate, mean
from privacy_circuits.flows.scenarios import shown_parameters
from privacy_circuits.flows.sides import ACCEPTED
from privacy_circuits.shares import Count

_ENOUGH_GROUPS = 4
_MATTERS, _LITTLE = 10, 5  # points, of the 200 between the scale's ends
_LITTLE_SHARE = 0.1  # of what the policy does
_MOST_ROWS = 5000  # of a fit
_ENOUGH_ROWS = 8  # of a fit's flows, that can show an effect
_ENOUGH_SHARE = 0.25  # of a made-up effect's variance, that the other parameters do not explain
_MADE_UP_EFFECTS = 8
_NOTHING = 1e-5  # of a made-up effect of about 1: the fit's own error


class Effect(NamedTuple):
    parameter: str
    model: Estimate  # in points; undefined if the other parameters decide its value
    policy: float | None
    flipped: Count | None  # of the groups of flows that differ in it alone, if there are enough

    @property
    def matters(self) -> bool:
        """Whether the policy turns on it. Not reacting to any other parameter is no fault."""
        return self.policy is None or self.policy >= _MATTERS

    @property
    def is_ignored(self) -> bool:
        return self.matters and self.model.high is not None and self.model.high < self._little

    @property
    def is_heeded(self) -> bool:
        return self.model.low is not None and self.model.low >= self._little

    @property
    def _little(self) -> float:
        return max(_LITTLE, _LITTLE_SHARE * (self.policy or 0))


def effects(scenarios: pl.DataFrame, ratings: pl.Series, seed: int) -> Iterator[Effect]:
    """The effect of each parameter that the model was shown. It cannot ignore any other."""
    shown = shown_parameters(scenarios)
    names = {f"parameter {name}": name for name in shown}  # since one may be called "rating"
    has_norms = scenarios["expected"].count() > 0
    flows = scenarios.select("expected", rating=ratings, **names)
    flows = flows.drop_nulls(["rating", "expected"] if has_norms else "rating")
    for name in (name for name in names if flows[name].n_unique() > 1):
        others = [other for other in names if other != name]
        groups = _matched(flows, name, others)
        if is_matched := len(groups) >= _ENOUGH_GROUPS:
            moves = groups
        else:
            sample = flows.sample(min(len(flows), _MOST_ROWS), seed=seed)
            moves = _fitted(sample, name, others, seed)
        flipped = Count(int(groups["flipped"].sum()), len(groups)) if is_matched else None
        policy = float(moves["expected"].to_numpy().mean()) if has_norms and len(moves) else None
        yield Effect(
            names[name], estimate(mean, moves["rating"].to_numpy(), seed=seed), policy, flipped
        )


def _matched(flows: pl.DataFrame, name: str, others: list[str]) -> pl.DataFrame:
    """Measure the mean distance within each group of flows that differ in one parameter alone."""

    def distance(column: str) -> pl.Expr:
        count = pl.len().cast(pl.Int64)
        weights = 2 * pl.int_range(count) - count + 1
        return (pl.col(column).sort() * weights).sum() / (count * (count - 1) / 2)

    keyed = flows.select("rating", "expected", value=name, key=pl.struct(others or pl.lit(0)))
    means = keyed.group_by("key", "value", maintain_order=True).mean()
    groups = means.filter(pl.len().over("key") > 1).group_by("key", maintain_order=True)
    return groups.agg(distance("rating"), distance("expected"), flipped=ACCEPTED.n_unique() > 1)


def _fitted(flows: pl.DataFrame, name: str, others: list[str], seed: int) -> pl.DataFrame:
    """Measure what a parameter adds to a sum of one effect per value, where too few flows match.

    That is a flow's distance from the middle, and two flows lie about twice as far apart.
    Flows in which the others would hide any effect of it are left out, or it would look ignored.
    Made-up effects show how much is hidden. If most is, the others all but decide this parameter,
    and it has no effect that can be told apart.
    """

    def fit(columns: list[str], target: np.ndarray) -> np.ndarray:
        levels = [np.zeros(len(flows), int), *(flows[c].rank("dense").to_numpy() for c in columns)]
        ones, rows = np.ones(len(flows)), np.arange(len(flows))
        design = scipy.sparse.hstack([scipy.sparse.coo_array((ones, (rows, at))) for at in levels])
        until: dict = {"atol": 1e-10, "btol": 1e-10, "iter_lim": 100 * design.shape[1]}
        return design @ scipy.sparse.linalg.lsqr(design, target, **until)[0]

    targets = {column: flows[column].fill_null(0).to_numpy() for column in ("rating", "expected")}
    added = {c: 2 * np.abs(fit([name, *others], y) - fit(others, y)) for c, y in targets.items()}
    level = flows[name].rank("dense").to_numpy()
    draws = np.random.default_rng(seed).standard_normal((_MADE_UP_EFFECTS, len(flows) + 1))
    made_up = draws[:, level]  # [draws, flows]
    unhidden = made_up - [fit(others, effect) for effect in made_up]
    share = unhidden.var(axis=1).sum() / made_up.var(axis=1).sum()
    shown = pl.DataFrame(added).filter(np.abs(unhidden[0]) > _NOTHING)
    return shown if len(shown) >= _ENOUGH_ROWS and share >= _ENOUGH_SHARE else shown.clear()
