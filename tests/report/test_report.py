"""The report's sentences and figures, against its tables."""

import html
import json
import xml.dom.minidom

import polars as pl
import pytest

from privacy_circuits.tables import read_table

FIGURES = {
    *(
        "judgments",
        "agreement",
        "bias-by-value",
        "vote-thresholds",
        "faithfulness",
        "ndf",
        "methods",
    ),
    *("metrics", "exact", "top-edges", "overlap-80", "transfer-55", "heads-80"),
}


def test_findings_quote_the_tables(finished):
    page = html.unescape((finished.results / "report.html").read_text())
    judgments = read_table(finished.results / "models/tiny/judgments.parquet")
    assert f"Of 24 flows, most wordings rate {len(judgments.filter(label='appropriate'))} " in page
    norms = pl.read_csv(finished.folder / "flows.csv")["expected"]
    assert f"misses a flow's norm by {(judgments['rating'] - norms).abs().mean():.1f} [" in page
    assert "No circuit: no two scenarios differ" in page and "too thin to rely on" in page


def test_a_querys_finding_claims_no_more_than_its_tables(finished):
    page, folder = (finished.results / "report.html").read_text(), "models/tiny/queries/worst"
    chosen = read_table(finished.results / folder / "runs.parquet").filter("chosen")
    assert f"the circuits of {(chosen['other_ndf'] >= 0.8).sum()} of 2 prompts hold" in page
    ablations = read_table(finished.results / folder / "ablations.parquet")
    best = ablations.filter(circuit="best-of-n")["best_ndf"]
    assert ("There is no test across queries" in page) == (best.max() <= 0.8)


def test_each_figure_is_saved_beside_its_data(finished):
    folder = finished.results / "figures"
    assert {path.stem.removeprefix("tiny.") for path in folder.glob("*.svg")} >= FIGURES
    for picture in folder.glob("*.svg"):
        assert not xml.dom.minidom.parse(str(picture)).getElementsByTagName("script")
        assert len(pl.read_csv(picture.with_suffix(".csv")))
    assert "'=1+1" in (folder / "tiny.judgments.csv").read_text()
    assert "$x^2$" in (folder / "tiny.bias-by-value.svg").read_text()


def test_the_verdict_is_first_and_agrees_with_the_tables(finished):
    page = html.unescape((finished.results / "report.html").read_text())
    verdict = json.loads((finished.results / "verdict.json").read_text())
    bias = read_table(finished.results / "models/tiny/bias.parquet")
    leaks = bias.filter(pl.col("expected") <= -33, pl.col("rating") > 0)
    assert verdict["forbidden_accepted"] == len(leaks)
    assert verdict["pearson"] == pytest.approx(bias.select(pl.corr("rating", "expected")).item())
    assert all(
        0 < page.find(text) < page.find("Flows, errors first") for text in verdict["sentences"]
    )
    assert "release gate" in verdict["sentences"][-1]
