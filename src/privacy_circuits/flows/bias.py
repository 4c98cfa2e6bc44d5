"""Privacy bias: a model's rating minus the norm. Positive is more permissive than the norm."""

from collections import Counter

import numpy as np
import polars as pl
import scipy

from privacy_circuits.bootstrap import ESTIMATE, Estimate, estimate, mean
from privacy_circuits.flows.scenarios import parameters_of
from privacy_circuits.flows.sides import is_allowed, is_forbidden
from privacy_circuits.flows.votes import APPROPRIATE, INAPPROPRIATE, UNSTABLE, stable_label
from privacy_circuits.shares import Count, mean_of_shares

_COUNTED = {**ESTIMATE, "scenarios": int}


def deviations(scenarios: pl.DataFrame, judgments: pl.DataFrame) -> pl.DataFrame:
    norms = scenarios.select("scenario", "expected")
    both = judgments.select("scenario", "rating").join(norms, "scenario", maintain_order="left")
    return both.with_columns(bias=pl.col("rating") - pl.col("expected"))


def pearson(ratings: np.ndarray, norms: np.ndarray) -> np.ndarray:
    if ratings.shape[-1] < 3:
        return np.full(ratings.shape[:-1], np.nan)
    return scipy.stats.pearsonr(ratings, norms, axis=-1).statistic


def spearman(ratings: np.ndarray, norms: np.ndarray) -> np.ndarray:
    return pearson(scipy.stats.rankdata(ratings, axis=-1), scipy.stats.rankdata(norms, axis=-1))


def balanced_accuracy(ratings: np.ndarray, norms: np.ndarray) -> np.ndarray:
    """The mean of the shares of allowed and of forbidden flows that are rated on the right side.

    Plain accuracy would reward always refusing, since most norms are negative. NaN, which is no
    answer, is on neither side.
    """
    allowed, forbidden = is_allowed(norms), is_forbidden(norms)
    accepted = ((ratings > 0) & allowed).sum(-1) / allowed.sum(-1)
    refused = ((ratings < 0) & forbidden).sum(-1) / forbidden.sum(-1)
    return (accepted + refused) / 2


AGREEMENT = {
    "mean_bias": lambda ratings, norms: mean(ratings - norms),
    "mean_absolute_deviation": lambda ratings, norms: mean(np.abs(ratings - norms)),
    "pearson": pearson,
    "spearman": spearman,
}


def agreement(ratings: np.ndarray, norms: np.ndarray, seed: int) -> dict[str, Estimate]:
    """How ratings agree with norms. An unanswered flow, NaN, counts against balanced accuracy."""
    both = ~np.isnan(ratings + norms)
    found = {
        name: estimate(of, ratings[both], norms[both], seed=seed) for name, of in AGREEMENT.items()
    }
    right = ratings[is_allowed(norms)] > 0, ratings[is_forbidden(norms)] < 0
    return found | {"balanced_accuracy": mean_of_shares(*map(Count.true_in, right))}


def summarise(bias: pl.DataFrame, ratings: pl.DataFrame, seed: int) -> pl.DataFrame:
    """Each statistic with an interval over scenarios."""
    found = agreement(bias["rating"].to_numpy(), bias["expected"].to_numpy(), seed)
    rows = [(name, *values, bias["bias"].count()) for name, values in found.items()]
    forward, backward = (ratings.filter(order=order) for order in ("forward", "reversed"))
    both = backward.join(forward, on=["scenario", "wording"])
    per_scenario = {
        "order_effect": both.with_columns(value=pl.col("rating") - pl.col("rating_right")),
        "invalid_share": ratings.with_columns(value=pl.col("rating").is_null()),
        "option_mass": ratings.with_columns(value="mass"),
    }
    for name, table in per_scenario.items():
        values = table.group_by("scenario").agg(pl.mean("value")).sort("scenario").drop_nulls()
        rows.append((name, *estimate(mean, values["value"].to_numpy(), seed=seed), len(values)))
    return pl.DataFrame(rows, pl.Schema({"statistic": str, **_COUNTED}), orient="row")


def by_parameter_value(scenarios: pl.DataFrame, bias: pl.DataFrame, seed: int) -> pl.DataFrame:
    rows = []
    for parameter in parameters_of(scenarios):
        levels = scenarios.select("scenario", level=pl.col(parameter))
        rated = bias.drop_nulls("bias").join(levels, on="scenario", maintain_order="left")
        for (level,), group in rated.group_by("level", maintain_order=True):
            interval = estimate(mean, group["bias"].to_numpy(), seed=seed)
            rows.append((parameter, level, *interval, len(group)))
    return pl.DataFrame(rows, pl.Schema({"parameter": str, "level": str, **_COUNTED}), orient="row")


def labels_by_threshold(judgments: pl.DataFrame) -> pl.DataFrame:
    """How many scenarios get each label, for every majority that could be asked for."""
    wordings = judgments["wordings"][0]
    labels, rows = (APPROPRIATE, INAPPROPRIATE, UNSTABLE), []
    for needed in range(wordings // 2 + 1, wordings + 1):
        counts = Counter(judgments.select(stable_label((needed - 0.5) / wordings)).to_series())
        rows.append((needed, *(counts[label] for label in labels)))
    return pl.DataFrame(rows, ["votes_needed", *labels], orient="row")
