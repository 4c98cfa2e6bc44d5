"""The report's sentences against its tables, and the page in a real browser."""

import html
import shutil
import xml.dom.minidom

import polars as pl
import pytest

from privacy_circuits.tables import read_table
from tests.studies import HOSTILE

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
    assert f"{len(judgments.filter(label='appropriate'))} of 24 flows are appropriate" in page
    norms = pl.read_csv(finished.folder / "flows.csv")["expected"]
    assert f"misses a flow's norm by {(judgments['rating'] - norms).abs().mean():.1f} [" in page
    assert "No circuit: no two scenarios differ" in page and "too thin to rely on" in page


def test_each_figure_is_saved_beside_its_data(finished):
    folder = finished.results / "figures"
    assert {path.stem.removeprefix("tiny.") for path in folder.glob("*.svg")} >= FIGURES
    for picture in folder.glob("*.svg"):
        assert not xml.dom.minidom.parse(str(picture)).getElementsByTagName("script")
        assert len(pl.read_csv(picture.with_suffix(".csv")))
    assert "'=1+1" in (folder / "tiny.judgments.csv").read_text()
    assert "$x^2$" in (folder / "tiny.bias-by-value.svg").read_text()


@pytest.mark.browser
def test_the_page_in_chromium(finished):
    from playwright.sync_api import sync_playwright

    events, address = [], (finished.results / "report.html").as_uri()
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
        page = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=quiet
        ).new_page()
        for event in ("console", "pageerror", "dialog", "request"):
            page.on(event, lambda happened: events.append(happened))
        page.goto(address)
        assert [getattr(event, "url", event) for event in events] == [address]
        assert page.locator("script").count() == 0
        page.get_by_text("Rating prompts").click()
        assert HOSTILE in page.locator("#prompts").inner_text()
        widths = page.eval_on_selector_all(
            "img", "images => images.map(image => image.naturalWidth)"
        )
        assert len(widths) >= len(FIGURES) and min(widths) > 0
