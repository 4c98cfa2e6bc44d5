"""The report's part on query circuits, and a study's query pages."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from privacy_circuits.bootstrap import estimate, interval, mean
from privacy_circuits.circuits.selection import edge_count
from privacy_circuits.config import Queries
from privacy_circuits.queries import account
from privacy_circuits.queries.found import Found
from privacy_circuits.queries.strategies import ANOTHER, BEST, FITTED
from privacy_circuits.report.blocks import Link, Listing
from privacy_circuits.report.drawing import Plot, shorten
from privacy_circuits.report.figures import strategies
from privacy_circuits.report.findings import Finding
from privacy_circuits.report.query_page import write_query_page
from privacy_circuits.report.results import ENOUGH_PAIRS, ModelResults
from privacy_circuits.verdict.sentences import Sentence, number


@dataclass(frozen=True)
class _Set:
    model: ModelResults
    entry: Queries

    def table(self, table: str) -> pl.DataFrame:
        return self.model.table(f"queries/{self.entry.name}/{table}")

    @property
    def has_features(self) -> bool:
        return self.model.has(f"queries/{self.entry.name}/features")

    @property
    def explained(self) -> list[tuple[dict[str, Any], Found]]:
        found = Found(*map(self.table, Found._fields))
        queries = self.table("queries").filter(pl.col("skipped").is_null()).to_dicts()
        return [(query, found.of_query(query["query"])) for query in queries]

    def page(self, query: int) -> str:
        return f"{self.model.name}.{self.entry.name}.{query}.html"


def _sets(model: ModelResults) -> Iterator[_Set]:
    return (_Set(model, entry) for entry in model.study.config.queries)


def write_pages(model: ModelResults, folder: Path) -> None:
    for one in _sets(model):
        tables = [one.table(name) for name in ("features", "ablations") if one.has_features]
        shown = one.entry.shown_size
        size = None if shown is None or not one.explained else edge_count(shown, model.graph)
        for query, found in one.explained:
            own = (table.filter(query=query["query"]) for table in tables)
            write_query_page(
                folder / one.page(query["query"]), model.graph, query["clean"], found, size, *own
            )


def sentences(model: ModelResults) -> Iterator[Sentence]:
    """Say of each set of queries whether its circuits hold."""
    for one in _sets(model):
        explained, name = one.explained, one.entry.name
        if not explained:
            why = next(iter(one.table("queries")["skipped"]), "there is no prompt")
            yield Sentence(f"{name}: no prompt was explained, since {why}.", "findings", True)
            continue
        holding = sum(account.holds_on_test(found) for _, found in explained)
        ndfs = np.array([f.chosen["other_ndf"] for _, f in explained if f.chosen], float)
        if len(explained) == 1:
            query, found = explained[0]
            text = f"“{shorten(query['title'], 200)}” {account.verdict(found)}"
        elif np.isnan(ndfs).all():
            text = f"{len(explained)} circuits were fitted, with no corruption to test on."
        else:
            found_ndf = estimate(mean, ndfs[~np.isnan(ndfs)], seed=model.study.config.seed)
            text = (
                f"the circuits of {holding} of {len(explained)} prompts hold on corruptions that "
                f"they never saw. Their mean NDF there is {number(found_ndf)}."
            )
        yield Sentence(f"{name}: {text}", "queries", holding < len(explained))


def findings(model: ModelResults) -> Iterator[Finding]:
    for one in _sets(model):
        count, skipped = len(one.explained), one.table("queries")["skipped"].drop_nulls()
        text = f"Queries explained: {count}."
        size = edge_count(one.entry.feature_size, model.graph) if count else 0
        for row in (
            one.table("summary").filter(requested_edges=size).drop_nulls("other_ndf").to_dicts()
        ):
            if row["strategy"] in (FITTED, BEST, ANOTHER):
                text += f" At {size:,} edges, {row['strategy']} has an NDF of "
                text += f"{interval(row, 'other_ndf')}."
        if len(skipped):
            text += f" {len(skipped):,} were passed over, the first since {skipped[0]}."
        if thin := count < ENOUGH_PAIRS:
            text += " So few queries support no general claim."
        yield Finding(one.entry.name, text, thin)


def overview(model: ModelResults) -> Iterator[Plot | Listing]:
    for one in _sets(model):
        if not (explained := one.explained):
            continue
        rows, folder, name = [], model.study.link_to("queries"), one.entry.name
        for query, found in explained:
            link = Link(shorten(query["title"], 160), f"{folder}/{one.page(query['query'])}")
            run = found.chosen or {}
            ndf = "untested" if run["other_ndf"] is None else f"{run['other_ndf']:.2f}"
            rows.append((link, shorten(query["phrase"] or "", 60), f"{run['edges']:,}", ndf))
        header = ["Query", "The phrase explained", "Edges", "NDF on unseen corruptions"]
        yield Listing(name, "The fitted circuits. Each query has a page.", header, rows)
        yield strategies.plot(
            f"queries-{name}", f"{name}: mean NDF", model.graph, one.table("summary")
        )
        if one.has_features:
            yield _experiment(one)
    if model.has("sae_quality"):
        quality = model.table("sae_quality")
        shares = [(*counts, f"{v:.2f}", f"{a:.2f}") for *counts, v, a in quality.rows()]
        header = ["Site", "Training tokens", "Held-out tokens", "Variance explained", "Alive"]
        median = np.median(quality["variance_explained"].to_numpy())
        title = f"The trained SAEs explain a median {median:.0%} of held-out variance"
        yield Listing(title, "Alive is the share of features that ever fire.", header, shares, True)


def _experiment(one: _Set) -> Listing:
    title = f"{one.entry.name}: switching off the concept"
    tests = one.table("feature_tests").filter(pl.col("queries") > 0)
    if tests.is_empty():
        caption = (
            f"Each query's page shows its features switched off. There is no test across queries, "
            f"since none has an NDF above {one.entry.min_ndf:g}."
        )
        return Listing(title, caption, [], [])

    def shown(value: float | None, form: str = ".3f") -> str:
        return "n/a" if value is None else format(value, form)

    rows = []
    for measure, scale, against, _, *moments, w, p, r in tests.rows():
        best, other = (" ± ".join(map(shown, two)) for two in (moments[:2], moments[2:]))
        test = shown(w, "g"), shown(p, ".2g"), shown(r)
        rows.append((f"{measure}, {scale}", best, against, other, *test))
    caption = (
        f"Over the {tests['queries'][0]} queries whose best NDF exceeds {one.entry.min_ndf:g}: "
        "the drop in answer − foil when the concept's features are switched off, as mean ± "
        "standard deviation. p is from a one-sided Wilcoxon test that the best circuit's drop "
        "is larger."
    )
    header = ["Drop", "Best circuit", "Against", "Its drop", "W", "p", "Rosenthal's r"]
    return Listing(title, caption, header, rows)
