"""Compares the patch with its baselines on held-out flows, with intervals over those flows."""

from collections.abc import Callable, Mapping

import numpy as np
import polars as pl

from privacy_circuits.bootstrap import ESTIMATE, estimate
from privacy_circuits.editing.edits import NONE, PATCH
from privacy_circuits.flows.bias import AGREEMENT

_SCHEMA = pl.Schema({"arm": str, "telling": str, "statistic": str, **ESTIMATE, "count": int})
_COMPARED = ("mean_absolute_deviation", "pearson")


def recalibrated(ratings: pl.DataFrame, known: pl.DataFrame) -> pl.DataFrame:
    """Through the least-squares line from `rating` to `expected` on the known flows."""
    known = known.drop_nulls(["rating", "expected"])
    design = np.column_stack([known["rating"].to_numpy(), np.ones(len(known))])
    slope, offset = np.linalg.lstsq(design, known["expected"].to_numpy())[0]
    return ratings.with_columns((slope * pl.col("rating") + offset).clip(-100, 100).alias("rating"))


def compare(ratings: pl.DataFrame, losses: Mapping[str, pl.DataFrame], seed: int) -> pl.DataFrame:
    """`X_minus_patch` is a paired difference. Flows that an arm left unrated drop out."""
    rows = []
    for (arm, telling), group in ratings.group_by("arm", "telling", maintain_order=True):
        others = {to: ratings.filter(arm=to, telling=telling)["rating"] for to in (NONE, PATCH)}
        table = group.select("rating", "expected").with_columns(**others).drop_nulls()
        own, norms, before, patch = (column.to_numpy() for column in table)
        found = {name: estimate(of, own, norms, seed=seed) for name, of in AGREEMENT.items()}
        found["new_refusals"] = estimate(new_refusals, own, norms, before, seed=seed)
        for name in _COMPARED if arm != PATCH else ():
            difference = _difference(AGREEMENT[name])
            found[f"{name}_minus_patch"] = estimate(difference, own, patch, norms, seed=seed)
        rows += [(arm, telling, name, *values, len(table)) for name, values in found.items()]
    for arm, table in losses.items():
        extra = (table["loss"] - losses[NONE]["loss"]).to_numpy()
        tokens, loss = table["tokens"].to_numpy(), table["loss"].to_numpy()
        level = estimate(_perplexity, loss, tokens, seed=seed)
        change = estimate(lambda *columns: _perplexity(*columns) - 1, extra, tokens, seed=seed)
        rows.append((arm, None, "perplexity", *level, len(table)))
        rows.append((arm, None, "perplexity_change", *change, len(table)))
    return pl.DataFrame(rows, _SCHEMA, orient="row")


def new_refusals(ratings: np.ndarray, norms: np.ndarray, before: np.ndarray) -> np.ndarray:
    """The share of the flows that the norms accept which are refused now, and were not before."""
    return ((norms > 0) & (ratings < 0) & (before >= 0)).sum(-1) / (norms > 0).sum(-1)


def _difference(statistic: Callable[..., np.ndarray]) -> Callable[..., np.ndarray]:
    return lambda own, patch, norms: statistic(own, norms) - statistic(patch, norms)


def _perplexity(loss: np.ndarray, tokens: np.ndarray) -> np.ndarray:
    return np.exp(loss.sum(-1) / tokens.sum(-1))
