"""The report's part on query circuits, and a study's query pages."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from privacy_circuits.bootstrap import Estimate, interval
from privacy_circuits.circuits.selection import edge_count
from privacy_circuits.queries.strategies import BEST, EXPLAINS
from privacy_circuits.report.blocks import Link, Listing
from privacy_circuits.report.drawing import Plot, shorten
from privacy_circuits.report.figures import strategies
from privacy_circuits.report.findings import Finding
from privacy_circuits.report.query_page import write_query_page
from privacy_circuits.report.results import ENOUGH_PAIRS, ModelResults
from privacy_circuits.verdict.sentences import Sentence


@dataclass(frozen=True)
class _Set:
    model: ModelResults
    name: str
    size: int
    min_ndf: float

    def table(self, table: str) -> pl.DataFrame:
        return self.model.table(f"queries/{self.name}/{table}")

    @property
    def has_features(self) -> bool:
        return self.model.has(f"queries/{self.name}/features")

    @property
    def explained(self) -> list[dict[str, Any]]:
        return self.table("queries").filter(pl.col("skipped").is_null()).to_dicts()

    def page(self, query: int) -> str:
        return f"{self.model.name}.{self.name}.{query}.html"


def _sets(model: ModelResults) -> Iterator[_Set]:
    for entry in model.study.config.queries:
        yield _Set(model, entry.name, edge_count(entry.shown_size, model.graph), entry.min_ndf)


def write_pages(model: ModelResults, folder: Path) -> None:
    for one in _sets(model):
        names = ["runs", "edges", *(["features", "ablations"] if one.has_features else [])]
        tables = [one.table(name) for name in names]
        for query in one.explained:
            runs, edges, *extra = (table.filter(query=query["query"]) for table in tables)
            best = edges.filter(strategy=BEST, requested_edges=one.size)
            page = folder / one.page(query["query"])
            features, ablations = extra or (None, None)
            write_query_page(page, model.graph, query, runs, best, one.size, features, ablations)


def findings(model: ModelResults) -> Iterator[Finding]:
    for one in _sets(model):
        count, skipped = len(one.explained), one.table("queries")["skipped"].drop_nulls()
        first = skipped[0].rstrip(".") if len(skipped) else ""
        passed_over = first and f" {len(skipped):,} were passed over, the first since {first}."
        if not count:
            text = passed_over or " No flow has a stable label and a flow with the opposite one."
            yield Finding(one.name, f"No query was explained.{text}", caution=True)
            continue
        summary = one.table("summary").filter(requested_edges=one.size)
        rows = {row["strategy"]: row for row in summary.to_dicts()}
        own = interval(rows[BEST], "ndf")
        single, lead, other = (interval(rows["single"], m) for m in ("ndf", "lead", "other_lead"))
        text = (
            f"Queries explained: {count}. At {one.size:,} edges, best-of-N has NDF {own} and the "
            f"query alone {single}. That lead of {lead} is {other} under a corruption that was not "
            f"used for picking.{passed_over}"
        )
        if weak := rows[BEST]["ndf"] < EXPLAINS:
            text += f" An NDF under {EXPLAINS} is no full explanation."
        if thin := count < ENOUGH_PAIRS:
            text += " So few queries support no general claim."
        yield Finding(one.name, text, weak or thin)


def overview(model: ModelResults) -> Iterator[Plot | Listing]:
    for one in _sets(model):
        if not (explained := one.explained):
            continue
        best = one.table("runs").filter(strategy=BEST, requested_edges=one.size)
        rows, folder = [], model.study.link_to("queries")
        measured = best["clean", "ndf", "other_ndf"].rows()
        for query, (margin, *ndfs) in zip(explained, measured, strict=True):
            link = Link(shorten(query["title"], 160), f"{folder}/{one.page(query['query'])}")
            given, other = (query["answer"], query["foil"])[:: 1 if margin > 0 else -1]
            rows.append((link, given, other, *(Estimate(ndf).text() for ndf in ndfs)))
        header = ["Query", "The model prefers", "To", "NDF", "Under another corruption"]
        caption = f"Best-of-N at {one.size:,} edges. Each query has a page."
        yield Listing(one.name, caption, header, rows)
        title = f"{one.name}: mean NDF"
        yield strategies.plot(f"queries-{one.name}", title, model.graph, one.table("summary"))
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
    title = f"{one.name}: switching off the concept"
    tests = one.table("feature_tests").filter(pl.col("queries") > 0)
    if tests.is_empty():
        caption = (
            f"Each query's page shows its features switched off. There is no test across queries, "
            f"since none has an NDF above {one.min_ndf:g} at {one.size:,} edges."
        )
        return Listing(title, caption, [], [])

    def number(value: float | None, form: str = ".3f") -> str:
        return "n/a" if value is None else format(value, form)

    rows = []
    for measure, scale, against, _, *moments, w, p, r in tests.rows():
        best, other = (" ± ".join(map(number, two)) for two in (moments[:2], moments[2:]))
        test = number(w, "g"), number(p, ".2g"), number(r)
        rows.append((f"{measure}, {scale}", best, against, other, *test))
    caption = (
        f"Over the {tests['queries'][0]} queries whose best NDF exceeds {one.min_ndf:g}: the drop "
        "in answer − foil when the concept's features are switched off, as mean ± standard "
        "deviation. p is from a one-sided Wilcoxon test that the best circuit's drop is larger."
    )
    header = ["Drop", "Best circuit", "Against", "Its drop", "W", "p", "Rosenthal's r"]
    return Listing(title, caption, header, rows)


def sentences(model: ModelResults) -> Iterator[Sentence]:
    yield from ()
