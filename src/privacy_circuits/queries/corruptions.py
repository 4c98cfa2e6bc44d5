"""Which of a query's corruptions its circuit is fitted on, and which are set aside."""

from typing import NamedTuple

import numpy as np
import polars as pl

from privacy_circuits.attribution.alignment import tokenize_pairs
from privacy_circuits.attribution.circuit_runs import run_circuits
from privacy_circuits.attribution.network import Network
from privacy_circuits.circuits.variants import Variant
from privacy_circuits.flows.new_words import differing
from privacy_circuits.flows.pair_files import OTHER
from privacy_circuits.queries.found import FIT, SCHEMAS, TEST, VALIDATE
from privacy_circuits.queries.pick import SCHEMA

METRIC = "logprob-diff"  # which for single tokens is the logit difference
SCORED_BY = Variant("secant", METRIC)
FEWEST_MADE, _MOST = 8, 45  # corruptions: of those that are made for a flow, and of all
_REAL_GAP = 0.15  # logits; and at least half of what the query's stronger corruptions open
_FIRST_TRIED = 12  # replacements of each of a flow's parts
_ASIDE = 5  # one in so many is for the test, and as many for the choice of a size

_GAP = pl.col("clean_metric") - pl.col("corrupted_metric")


class Corruptions(NamedTuple):
    rows: pl.DataFrame  # pairs, with their `clean_metric`, `corrupted_metric` and any `role`
    paraphrases: pl.DataFrame
    obstacle: str | None = None  # why there is nothing to explain

    def with_role(self, role: str) -> pl.DataFrame:
        return self.rows.filter(role=role)

    @property
    def table(self) -> pl.DataFrame:
        measured = self.rows.with_columns(clean="clean_metric", corrupted="corrupted_metric")
        return measured.select(*SCHEMAS["corruptions"]).cast(SCHEMAS["corruptions"])


def sort_corruptions(
    network: Network, query: pl.DataFrame, chooses_a_size: bool, seed: int
) -> Corruptions:
    """Measure a query's corruptions, keep those that open a real gap, and give each a role.

    For a flow, only those of the part that moves the answer most are kept, and the answer becomes
    the label which that part's own phrase favours.
    """
    query = pl.concat([pl.DataFrame(schema=SCHEMA), query], how="diagonal_relaxed")
    is_own, is_flow = pl.col("clean") == pl.first("clean"), query["part"][0] is not None
    rows, paraphrases, usable = query.filter(is_own), query.filter(~is_own), ~pl.col("is_test")
    if not is_flow:
        rows = _measured(network, rows)
    else:
        rows, part, effect = _strongest_part(network, rows)
        usable &= pl.col("part") == part
        if effect < 0:
            rows, paraphrases = (
                t.with_columns(answer="foil", foil="answer") for t in (rows, paraphrases)
            )
            rows = rows.with_columns(-pl.col("clean_metric", "corrupted_metric"))
    gaps = rows.select(pl.when(usable).then(_GAP)).to_series().to_numpy()
    is_single = np.isfinite(gaps).sum() == 1
    gaps = gaps * (1 if is_flow else np.sign(np.nanmedian(gaps)))
    least = (
        network.memory.least_gap if is_single else max(_REAL_GAP, np.nanpercentile(gaps, 75) / 2)
    )
    kept = np.flatnonzero(gaps >= least)
    roles: list[str | None] = [TEST if is_test else None for is_test in rows["is_test"]]
    if len(kept) < (needed := 1 if is_single else FEWEST_MADE if is_flow else 2):
        what = f"replacements of the {part}" if is_flow else "corruptions"
        obstacle = f"only {len(kept)} of its {np.isfinite(gaps).sum()} {what} change the answer's "
        obstacle += f"log-odds by {least:.2g} or more, and at least {needed} must"
        obstacle = "its corruption does not change the answer's log-odds" if is_single else obstacle
        return Corruptions(rows.with_columns(role=pl.lit(None, pl.String)), paraphrases, obstacle)
    # The first stays first, since the paper's strategies are picked on it.
    kept = np.r_[kept[:1], np.random.default_rng(seed).permutation(kept[1:])][:_MOST]
    tests = max(len(kept) // _ASIDE, min(2, len(kept) // 2) * (TEST not in roles))
    aside = [TEST] * tests + [VALIDATE] * (len(kept) // _ASIDE * chooses_a_size)
    for row, role in zip(kept, [FIT] * (len(kept) - len(aside)) + aside, strict=True):
        roles[row] = role
    if is_flow:
        flow, changed = rows["title", "changed"].row(int(kept[0]))
        corrupted = pl.col("clean").str.replace(flow, changed, literal=True)
        paraphrases = paraphrases.with_columns(corrupted=corrupted)
    return Corruptions(rows.with_columns(role=pl.Series(roles, dtype=pl.String)), paraphrases)


def _strongest_part(network: Network, changed: pl.DataFrame) -> tuple[pl.DataFrame, str, float]:
    """Measure some changes of each part, and all of the part whose mean gap is widest.

    Returns those rows, that part, and its mean gap.
    """
    is_first = pl.int_range(pl.len()).over("part") < _FIRST_TRIED
    rows, left = _measured(network, changed.filter(is_first)), changed.filter(~is_first)
    while True:
        effects = rows.group_by("part", maintain_order=True).agg(effect=_GAP.mean())
        part, effect = effects.top_k(1, by=pl.col("effect").abs()).row(0)
        if part not in left["part"]:
            return rows, part, effect
        rows = pl.concat([rows, _measured(network, left.filter(part=part))])
        left = left.remove(part=part)


def _measured(network: Network, rows: pl.DataFrame) -> pl.DataFrame:
    """Run the distinct corruptions. Any `other_corrupted` becomes a row that `is_test`."""
    others = rows.drop_nulls(OTHER).with_columns(corrupted=OTHER, is_test=True)
    rows = pl.concat([rows.with_columns(is_test=False), others])
    rows = rows.unique("corrupted", keep="first", maintain_order=True)
    if rows["part"][0] is None:
        phrases = [differing(*pair)[:2] for pair in rows["clean", "corrupted"].rows()]
        rows = rows.with_columns(pl.DataFrame(phrases, ["phrase", "replacement"], orient="row"))
    runs = run_circuits(network, tokenize_pairs(network.prompter, rows, [METRIC]), [], METRIC)
    return rows.with_columns(clean_metric=runs.clean, corrupted_metric=runs.corrupted)
