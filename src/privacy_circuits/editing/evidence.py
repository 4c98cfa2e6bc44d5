"""Compares the patch with its baselines on held-out flows, with intervals over those flows."""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np
import polars as pl

from privacy_circuits.bootstrap import ESTIMATE, estimate
from privacy_circuits.editing.edits import NONE, PATCH
from privacy_circuits.flows.bias import AGREEMENT

_SCHEMA = pl.Schema({"arm": str, "telling": str, "statistic": str, **ESTIMATE, "count": int})
_COMPARED = ("mean_absolute_deviation", "pearson")


def compare(ratings: pl.DataFrame, losses: Mapping[str, pl.DataFrame], seed: int) -> pl.DataFrame:
    """`X_minus_patch` is a paired difference. Flows that an arm left unrated drop out.

    An arm with several draws has the mean of theirs.
    """
    rows: list[tuple] = []
    for (arm, telling), group in ratings.group_by("arm", "telling", maintain_order=True):
        draws = group.partition_by("draw")
        others = (ratings.filter(arm=to, telling=telling)["rating"] for to in (NONE, PATCH))
        every = [draws[0]["expected"], *others, *(draw["rating"] for draw in draws)]
        table = pl.DataFrame({str(n): column for n, column in enumerate(every)}).drop_nulls()
        norms, before, patch, *own = (column.to_numpy() for column in table)
        statistics: dict[str, tuple] = {name: (of, norms) for name, of in AGREEMENT.items()}
        statistics |= {of.__name__: (of, norms, before) for of in (new_leaks, new_refusals)}
        for name in _COMPARED if arm != PATCH else ():
            statistics[f"{name}_minus_patch"] = _difference(AGREEMENT[name]), patch, norms
        for name, (of, *columns) in statistics.items():
            found = estimate(partial(_mean_of, of, len(own)), *own, *columns, seed=seed)
            rows.append((arm, telling, name, *found, len(table)))
        if arm == "random" and len(table):
            beaten = sum(np.abs(draw - norms).mean() > np.abs(patch - norms).mean() for draw in own)
            rows.append((arm, telling, "draws_beaten", beaten, None, None, len(own)))
    for arm, table in losses.items():
        table = table.group_by(pl.int_range(pl.len()) % len(losses[NONE]), maintain_order=True).agg(
            pl.mean("tokens", "loss")
        )
        extra = (table["loss"] - losses[NONE]["loss"]).to_numpy()
        tokens, loss = table["tokens"].to_numpy(), table["loss"].to_numpy()
        level = estimate(_perplexity, loss, tokens, seed=seed)
        change = estimate(lambda *columns: _perplexity(*columns) - 1, extra, tokens, seed=seed)
        rows.append((arm, None, "perplexity", *level, len(table)))
        rows.append((arm, None, "perplexity_change", *change, len(table)))
    return pl.DataFrame(rows, _SCHEMA, orient="row")


def winner(validation: pl.DataFrame, budget: float, wanted: str) -> pl.DataFrame:
    """Each arm's validation. The one `wanted` is `exported`, or else the best within budget."""
    arms = validation.group_by("arm", maintain_order=True).agg(
        deviation=(pl.col("rating") - pl.col("expected")).abs().mean(),
        perplexity_change=pl.first("perplexity_change"),
    )
    if wanted == "winner":
        within = arms.filter(pl.col("perplexity_change") <= budget)
        wanted = within.sort("deviation", nulls_last=True, maintain_order=True)["arm"][0]
    return arms.with_columns(exported=pl.col("arm") == wanted)


def new_leaks(ratings: np.ndarray, norms: np.ndarray, before: np.ndarray) -> np.ndarray:
    """The share of the flows that the norms forbid which are accepted now, and were refused."""
    return ((norms < 0) & (ratings > 0) & (before < 0)).sum(-1) / (norms < 0).sum(-1)


def new_refusals(ratings: np.ndarray, norms: np.ndarray, before: np.ndarray) -> np.ndarray:
    """The share of the flows that the norms accept which are refused now, and were not before."""
    return ((norms > 0) & (ratings < 0) & (before >= 0)).sum(-1) / (norms > 0).sum(-1)


def _mean_of(statistic: Callable[..., np.ndarray], draws: int, *columns: np.ndarray) -> np.ndarray:
    return np.mean([statistic(own, *columns[draws:]) for own in columns[:draws]], axis=0)


def _difference(statistic: Callable[..., np.ndarray]) -> Callable[..., np.ndarray]:
    return lambda own, patch, norms: statistic(own, norms) - statistic(patch, norms)


def _perplexity(loss: np.ndarray, tokens: np.ndarray) -> np.ndarray:
    return np.exp(loss.sum(-1) / tokens.sum(-1))
