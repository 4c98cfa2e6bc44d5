"""The report's part on query circuits, and a study's query pages."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from privacy_circuits.bootstrap import Estimate
from privacy_circuits.circuits.selection import edge_count
from privacy_circuits.queries.strategies import BEST
from privacy_circuits.report.blocks import Link, Listing
from privacy_circuits.report.drawing import Plot, shorten
from privacy_circuits.report.figures import strategies
from privacy_circuits.report.findings import Finding
from privacy_circuits.report.query_page import write_query_page
from privacy_circuits.report.results import ENOUGH_PAIRS, ModelResults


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
    for entry in model.study.config["queries"]:
        size = edge_count(entry["shown_size"], model.graph)
        yield _Set(model, entry["name"], size, entry["min_ndf"])


def write_pages(model: ModelResults, folder: Path) -> None:
    for one in _sets(model):
        names = ["runs", "edges", *["features", "ablations"] * one.has_features]
        tables = [one.table(name) for name in names]
        for query in one.explained:
            runs, edges, *extra = (table.filter(query=query["query"]) for table in tables)
            best, page = (
                edges.filter(strategy=BEST, requested_edges=one.size),
                folder / one.page(query["query"]),
            )
            features, ablations = extra or (None, None)
            write_query_page(page, model.graph, query, runs, best, one.size, features, ablations)


def findings(model: ModelResults) -> Iterator[Finding]:
    for one in _sets(model):
        count, skipped = len(one.explained), one.table("queries")["skipped"].drop_nulls()
        passed_over = (
            f" {len(skipped):,} were passed over, the first since {skipped[0].rstrip('.')}."
            if len(skipped)
            else ""
        )
        if not count:
            text = passed_over or " No flow has a stable label and a flow with the opposite one."
            yield Finding(one.name, f"No query was explained.{text}", caution=True)
            continue
        rows = {
            r["strategy"]: r
            for r in one.table("summary").filter(requested_edges=one.size).to_dicts()
        }
        own, single, lead, other = (
            Estimate.within(rows[strategy], measure).text()
            for strategy, measure in [
                (BEST, "ndf"),
                ("single", "ndf"),
                ("single", "lead"),
                ("single", "other_lead"),
            ]
        )
        text = (
            f"Queries explained: {count}. At {one.size:,} edges, best-of-N has NDF {own} and the "
            f"query alone {single}. That lead of {lead} is {other} under a corruption that was not "
            f"used for picking.{passed_over}"
        )
        thin = count < ENOUGH_PAIRS
        yield Finding(one.name, text + " So few queries support no general claim." * thin, thin)


def overview(model: ModelResults) -> Iterator[Plot | Listing]:
    for one in _sets(model):
        if not (explained := one.explained):
            continue
        best = one.table("runs").filter(strategy=BEST, requested_edges=one.size)
        rows = [
            (
                Link(shorten(query["title"], 160), f"queries/{one.page(query['query'])}"),
                query["answer"],
                *(Estimate(run[measure]).text() for measure in ("ndf", "other_ndf")),
            )
            for query, run in zip(explained, best.to_dicts(), strict=True)
        ]
        header = ["Query", "Answer", "NDF", "Under another corruption"]
        yield Listing(
            one.name, f"Best-of-N at {one.size:,} edges. Each query has a page.", header, rows
        )
        yield strategies.plot(
            f"queries-{one.name}", f"{one.name}: mean NDF", model.graph, one.table("summary")
        )
        if one.has_features:
            yield _experiment(one)
    if model.has("sae_quality"):
        quality = model.table("sae_quality")
        shares = [
            (s, seen, unseen, f"{v:.2f}", f"{a:.2f}") for s, seen, unseen, v, a in quality.rows()
        ]
        header = ["Site", "Training tokens", "Held-out tokens", "Variance explained", "Alive"]
        median = np.median(quality["variance_explained"].to_numpy())
        title = f"The trained SAEs explain a median {median:.0%} of held-out variance"
        yield Listing(title, "Alive is the share of features that ever fire.", header, shares, True)


def _experiment(one: _Set) -> Listing:
    tests = one.table("feature_tests")

    def number(value: float | None, form: str = ".3f") -> str:
        return "n/a" if value is None else format(value, form)

    rows = [
        (
            f"{row['measure']}, {row['scale']}",
            f"{number(row['best_mean'])} ± {number(row['best_sd'])}",
            row["against"],
            f"{number(row['mean'])} ± {number(row['sd'])}",
            number(row["w"], "g"),
            number(row["p"], ".2g"),
            number(row["r"]),
        )
        for row in tests.to_dicts()
        if row["queries"]
    ]
    caption = (
        f"Over the {tests['queries'][0]} queries whose best NDF exceeds {one.min_ndf:g}: the drop "
        "in |answer − foil| when the concept's features are switched off, as mean ± standard "
        "deviation. p is from a one-sided Wilcoxon test that the best circuit's drop is larger."
    )
    header = ["Drop", "Best circuit", "Against", "Its drop", "W", "p", "Rosenthal's r"]
    return Listing(f"{one.name}: switching off the concept", caption, header if rows else [], rows)
