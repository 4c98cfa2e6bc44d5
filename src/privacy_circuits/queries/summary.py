"""Sums up a set of queries: NDF by strategy, and the experiment on a concept's features."""

import numpy as np
import polars as pl
import scipy

from privacy_circuits.bootstrap import estimate, mean
from privacy_circuits.queries.strategies import BEST, FITTED, WORST

_MEASURES = ("ndf", "other_ndf", "lead", "other_lead")
_STATISTICS = dict.fromkeys(["best_mean", "best_sd", "mean", "sd", "w", "p", "r"], float)
_TESTS = pl.Schema({"measure": str, "scale": str, "against": str, "queries": int} | _STATISTICS)


def mean_ndf(runs: pl.DataFrame, seed: int) -> pl.DataFrame:
    """Average each strategy's NDF over queries. A `lead` is the fitted NDF less the strategy's."""
    best = runs.filter(strategy=FITTED).select("query", "requested_edges", "ndf", "other_ndf")
    paired = runs.join(best, on=["query", "requested_edges"], suffix="_best", maintain_order="left")
    leads = pl.col("ndf_best") - pl.col("ndf"), pl.col("other_ndf_best") - pl.col("other_ndf")
    paired = paired.with_columns(lead=leads[0], other_lead=leads[1])
    rows = []
    for key, group in paired.group_by("strategy", "requested_edges", maintain_order=True):
        found = [estimate(mean, group[m].drop_nulls().to_numpy(), seed=seed) for m in _MEASURES]
        rows.append((*key, len(group), group["other_ndf"].count(), *(n for e in found for n in e)))
    counts = dict.fromkeys(["requested_edges", "queries", "other_queries"], pl.Int64())
    values = {f"{m}{end}": pl.Float64() for m in _MEASURES for end in ("", "_low", "_high")}
    return pl.DataFrame(rows, {"strategy": pl.String(), **counts, **values}, orient="row")


def signed_rank_test(first: np.ndarray, second: np.ndarray) -> tuple[float | None, ...]:
    """Wilcoxon's W (the smaller rank sum), p for first > second, and Rosenthal's r."""
    if not np.any(first != second):
        return None, None, None
    both_sides = scipy.stats.wilcoxon(first, second, method="asymptotic")
    p = scipy.stats.wilcoxon(first, second, alternative="greater").pvalue
    return both_sides.statistic, p, abs(both_sides.zstatistic) / len(first) ** 0.5


def bias_reductions(ablations: pl.DataFrame, min_ndf: float) -> pl.DataFrame:
    """The best circuit's features against the worst's, random ones and the fitted circuit's."""
    kept = ablations.filter(pl.col("best_ndf") > min_ndf).sort("query")
    rows = []
    for measure in ("total", "per feature"):
        for scale in ("logit", "probability"):
            before, after = pl.col(f"{scale}_before"), pl.col(f"{scale}_after")
            drop = before.sign() * (before - after)  # signed, as the experiment's authors have it
            if measure == "per feature":
                drop /= pl.col("features").clip(1)
            drops = kept.with_columns(drop=drop)
            best = drops.filter(circuit=BEST)["drop"]
            for against in (WORST, "random", FITTED):
                other = drops.filter(circuit=against)["drop"]
                moments = best.mean(), best.std(), other.mean(), other.std()
                test = signed_rank_test(best.to_numpy(), other.to_numpy())
                rows.append((measure, scale, against, len(best), *moments, *test))
    return pl.DataFrame(rows, _TESTS, orient="row")
