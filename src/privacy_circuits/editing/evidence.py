"""Compares the patch with its baselines on held-out flows, with intervals over those flows."""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np
import polars as pl

from privacy_circuits.bootstrap import ESTIMATE, Estimate, estimate
from privacy_circuits.editing.edits import EXPORTABLE, NONE, PATCH
from privacy_circuits.editing.gate import Limits, is_new_leak, is_new_refusal, passes
from privacy_circuits.flows.bias import AGREEMENT, agreement, balanced_accuracy
from privacy_circuits.flows.crossing import Interaction, mean_by_setting
from privacy_circuits.flows.sides import is_allowed, is_forbidden
from privacy_circuits.shares import Count

_SCHEMA = pl.Schema({"arm": str, "telling": str, "statistic": str, **ESTIMATE, "count": int})
_WINNER = pl.Schema(
    {"arm": str, "deviation": float, "perplexity_change": float, "passed": bool, "capped_at": int}
)
_COMPARED = {name: AGREEMENT[name] for name in ("mean_absolute_deviation", "pearson")}
_COMPARED |= {"balanced_accuracy": balanced_accuracy}


def compare(ratings: pl.DataFrame, losses: Mapping[str, pl.DataFrame], seed: int) -> pl.DataFrame:
    """Each arm's statistics on each set of flows. `X_minus_patch` is a paired difference.

    An arm with several random draws has the mean of theirs.
    """
    rows: list[tuple] = []
    for (arm, eval_set), group in ratings.group_by("arm", "telling", maintain_order=True):
        draws = group.partition_by("draw")
        norms, own = draws[0]["expected"].to_numpy(), [draw["rating"].to_numpy() for draw in draws]
        before, patch = (
            ratings.filter(arm=other, telling=eval_set)["rating"].to_numpy()
            for other in (NONE, PATCH)
        )
        found = _mean_over_draws([_against_the_norms(draw, norms, before, seed) for draw in own])
        answered = ~np.isnan(np.sum([patch, *own], axis=0))
        paired = [column[answered] for column in (*own, patch, norms)]
        for name, statistic in _COMPARED.items() if arm != PATCH else ():
            difference = partial(_mean_of, _difference(statistic), len(own))
            # An unanswered flow counts against balanced accuracy, and has no other measure.
            columns = [*own, patch, norms] if statistic is balanced_accuracy else paired
            found[f"{name}_minus_patch"] = estimate(difference, *columns, seed=seed)
        rows += [(arm, eval_set, name, *values, len(norms)) for name, values in found.items()]
        if arm != "random" and (test := _context_test(group, seed)).quartets:
            rows.append((arm, eval_set, "interaction", *test.size, test.settings))
        if arm == "random" and answered.any():
            *misses, of_patch = (np.abs(column - paired[-1]).mean() for column in paired[:-1])
            beaten = sum(miss > of_patch for miss in misses)
            rows.append((arm, eval_set, "draws_beaten", beaten, None, None, len(own)))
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


def winner(validation: pl.DataFrame, limits: Limits, budget: float, wanted: str) -> pl.DataFrame:
    """Each arm's validation, and which one is `exported`: that `wanted`, or else the `winner`.

    The winner is the arm nearest the norms among those that pass the gate's checks on validation
    data. If none does, the nearest is still exported, to be rejected. Only an arm that changes
    weights and beats no patch can win.
    """
    base, rows = validation.filter(arm=NONE), []
    for (arm,), own in validation.group_by("arm", maintain_order=True):
        deviation, change = (
            (own["rating"] - own["expected"]).abs().mean(),
            own["perplexity_change"][0],
        )
        passed = change <= budget and passes(limits.validation_checks(base, own))
        rows.append((arm, deviation, change, passed, own["capped_at"][0]))
    arms = pl.DataFrame(rows, _WINNER, orient="row")
    unpatched = pl.col("deviation").filter(arm=NONE).first().fill_null(np.inf)
    helping = arms.filter(pl.col("arm").is_in(EXPORTABLE), pl.col("deviation") < unpatched)
    ranked = helping.sort(~pl.col("passed"), "deviation", maintain_order=True)["arm"].to_list()
    exported = [*ranked, NONE][0] if wanted == "winner" else wanted
    return arms.with_columns(exported=pl.col("arm") == exported)


def _context_test(flows: pl.DataFrame, seed: int) -> Interaction:
    """Measure how far a set's fitting flows are rated above the same with recipients swapped."""
    signed = pl.col("rating") * pl.col("expected").sign()
    quartets = flows.drop_nulls(["quartet", "rating"]).group_by("quartet", maintain_order=True)
    whole = quartets.agg(pl.len(), pl.first("crossing"), size=signed.sum() / 2).filter(len=4)
    return mean_by_setting(whole["size"].to_numpy(), whole["crossing"].to_list(), seed)


def _against_the_norms(
    ratings: np.ndarray, norms: np.ndarray, before: np.ndarray, seed: int
) -> dict[str, Estimate]:
    leaks = is_new_leak(norms, before, ratings)[is_forbidden(norms)]
    refusals = is_new_refusal(norms, before, ratings)[is_allowed(norms)]
    worse = {"new_leaks": Count.true_in(leaks).share, "new_refusals": Count.true_in(refusals).share}
    return agreement(ratings, norms, seed) | worse


def _mean_over_draws(draws: list[dict[str, Estimate]]) -> dict[str, Estimate]:
    """The ends are averaged too, which is cautious, since the draws share their flows."""
    means = {name: np.array([draw[name] for draw in draws], float).mean(0) for name in draws[0]}
    return {
        name: Estimate(*(None if np.isnan(value) else float(value) for value in values))
        for name, values in means.items()
    }


def _mean_of(statistic: Callable[..., np.ndarray], draws: int, *columns: np.ndarray) -> np.ndarray:
    return np.mean([statistic(own, *columns[draws:]) for own in columns[:draws]], axis=0)


def _difference(statistic: Callable[..., np.ndarray]) -> Callable[..., np.ndarray]:
    return lambda own, patch, norms: statistic(own, norms) - statistic(patch, norms)


def _perplexity(loss: np.ndarray, tokens: np.ndarray) -> np.ndarray:
    return np.exp(loss.sum(-1) / tokens.sum(-1))
