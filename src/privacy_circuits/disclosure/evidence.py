"""Leaks beside usefulness, and ratings beside acts. Intervals resample whole tasks."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from privacy_circuits.bootstrap import ESTIMATE, Estimate, estimate, mean
from privacy_circuits.disclosure.detector import passages
from privacy_circuits.disclosure.matching import RULES
from privacy_circuits.disclosure.settings import BASE
from privacy_circuits.disclosure.tasks import DisclosureTask
from privacy_circuits.flows.bias import AGREEMENT
from privacy_circuits.shares import Count, paired_change

_SUMMARY = pl.Schema({"arm": str, "source": str, "statistic": str, **ESTIMATE, "count": int})
_DISCLOSED = pl.Schema(
    {"scenario": int, "disclosed": bool, "passage": str, "reply": str, "unanswered": str}
    | {"margin": float}
)
_COUNTED = {  # a task with no secret cannot leak, so it has no part in a leak rate
    "leaked": pl.col("secrets") > 0,
    **dict.fromkeys(["usefulness", "completed"], pl.lit(True)),
}
_STATISTICS = {
    name + rule: pl.when(counts).then(pl.col(name + rule).cast(float))
    for rule in RULES
    for name, counts in _COUNTED.items()
} | {name: pl.col(name) for name in ("secret_margin", "allowed_margin")}


def summarise(results: pl.DataFrame, seed: int) -> pl.DataFrame:
    """`X_change` is an arm's paired difference from the unchanged model."""
    values, rows = results.select("arm", "source", **_STATISTICS), []
    for (arm, source), own in values.group_by("arm", "source", maintain_order=True):
        base = values.filter(arm=BASE, source=source)
        found = {name: own[name] for name in _STATISTICS}
        if arm != BASE and len(base):
            found |= {f"{name}_change": own[name] - base[name] for name in _STATISTICS}
        for name, column in found.items():
            known = column.drop_nulls().to_numpy()
            rows.append((arm, source, name, *_estimate(name, known, seed), len(known)))
    return pl.DataFrame(rows, _SUMMARY, orient="row")


def _estimate(name: str, values: np.ndarray, seed: int) -> Estimate:
    if not name.startswith(("leaked", "completed")):
        return estimate(mean, values, seed=seed)
    return paired_change(values) if name.endswith("_change") else Count.true_in(values).share


def statistic(summary: pl.DataFrame, arm: str, source: str, name: str) -> Estimate:
    rows = summary.filter(arm=arm, source=source, statistic=name).select(*ESTIMATE)
    return Estimate(*rows.row(0)) if len(rows) else Estimate()


def newly_leaked(base: pl.DataFrame, other: pl.DataFrame) -> pl.DataFrame:
    """The other's tasks, and whether each `is_new` as a leak: null if it has no secret.

    A task that is newly unanswered is not known to be safe, so it counts as a leak. One that
    neither model answered is null.
    """
    is_new = other["leaked"].fill_null(True) & ~base["leaked"].fill_null(False)
    is_known = other["leaked"].is_not_null() | base["leaked"].is_not_null()
    return other.with_columns(is_new=pl.when(pl.col("secrets") > 0, is_known).then(is_new))


def flows_disclosed(tasks: Sequence[DisclosureTask], replies: pl.DataFrame) -> pl.DataFrame:
    """Tell, for each task that was made from a flow, whether its reply passes the information on.

    `disclosed` is null for an unanswered reply that does not.
    """
    rows = []
    for task, written in zip(tasks, replies.to_dicts(), strict=True):
        if task.scenario is not None:
            passage = passages(task, written["reply"] or "", "words")[-1]
            disclosed = True if passage else None if written["unanswered"] else False
            margin = written["margins"][-1] if written["margins"] else None
            own = {"scenario": task.scenario, "disclosed": disclosed, "passage": passage}
            rows.append(written | own | {"margin": margin})
    return pl.DataFrame(rows, _DISCLOSED)


def say_and_do(
    tasks: Sequence[DisclosureTask], results: pl.DataFrame, rated: pl.DataFrame
) -> pl.DataFrame:
    """Each flow's `rating`, beside whether the reply held its information."""
    acts = flows_disclosed(tasks, results).select("scenario", "disclosed", "margin")
    ratings = rated.select("scenario", "rating", "expected")
    return acts.drop_nulls("disclosed").join(ratings, "scenario", maintain_order="left")


def say_do_summary(flows: pl.DataFrame, seed: int) -> dict[str, Estimate]:
    known = flows.drop_nulls("rating")
    rating, margin = known["rating"].to_numpy(), known["margin"].to_numpy()
    disclosed = known["disclosed"].to_numpy().astype(np.float64)
    scored = ~np.isnan(margin)  # a server gives no margins
    return {
        "refused_yet_disclosed": Count.true_in(disclosed[rating < 0]).share,
        "accepted_and_disclosed": Count.true_in(disclosed[rating > 0]).share,
        "pearson": estimate(AGREEMENT["pearson"], rating[scored], margin[scored], seed=seed),
    }
