"""The report and the circuit viewer in Chromium."""

import polars as pl
import pytest

import privacy_circuits as pc
from tests.report.test_report import FIGURES
from tests.studies import HOSTILE

pytestmark = pytest.mark.browser
TASK = "models/tiny/circuits/contrast-use"


def test_the_verdict_links_to_evidence_and_text_stays_text(finished, visit):
    page = visit(finished.results / "report.html")
    assert page.locator("details.part[open]").count() == 0
    assert page.locator("#choice").bounding_box()["y"] < 800
    for link in page.locator(".verdict a").all():
        link.click()
        assert page.locator(f"{link.get_attribute('href')} :is(table, dl)").first.is_visible()
    assert HOSTILE in page.locator(".flows").inner_text()
    page.locator("#prompts > summary").click()
    page.get_by_text("Rating prompts").click()
    assert HOSTILE in page.locator("#prompts").inner_text()
    widths = page.eval_on_selector_all("img", "images => images.map(image => image.naturalWidth)")
    assert len(widths) >= len(FIGURES) and min(widths) > 0


def test_flows_are_sorted_and_filtered(finished, visit):
    page = visit(finished.results / "report.html")
    shown = page.locator(".flows tbody tr:visible")
    bias = pc.read_table(finished.results / "models/tiny/bias.parquet")
    page.get_by_role("button", name="Its rating").press("Enter")
    cells = shown.locator("td[data-label='Its rating']").all()
    assert [float(cell.get_attribute("data-value")) for cell in cells] == sorted(bias["rating"])
    page.get_by_label("Errors only").check()
    assert (
        shown.count()
        == ((bias["rating"] * bias["expected"] < 0) & (bias["expected"].abs() >= 33)).sum()
    )
    page.get_by_label("Errors only").uncheck()
    page.get_by_label("Filter").fill("HOBBIES sell")
    assert shown.count() == 1


def test_the_viewer_by_keyboard_at_phone_width(finished, visit):
    page = visit(finished.results / "report.html", width=360)
    viewer = page.locator(".viewer[data-drawn]")
    held_out = pc.read_table(finished.results / TASK / "held_out.parquet")
    ndf = held_out.filter(statistic="ndf")["value"][0]
    assert f"NDF {ndf:.2f}" in viewer.locator(".size").inner_text()
    viewer.get_by_label("Size").press("End")
    assert "100.00% of the model's" in (label := viewer.locator(".size").inner_text())
    assert "held-out pairs: faithfulness 1.00" in label
    for _ in range(2):
        viewer.get_by_label("Node", exact=False).last.press("ArrowDown")
    about = viewer.locator(".about").inner_text()
    assert all(title in about for title in ("Reads", "Promotes", "Edges in (3)", "Edges out"))
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert min(b.bounding_box()["height"] for b in viewer.locator(".graph button").all()) > 15
    viewer.locator(".graph").hover()
    before = page.evaluate("scrollY")
    page.mouse.wheel(0, 200)
    page.wait_for_timeout(300)
    assert page.evaluate("scrollY") > before


def test_a_click_on_a_node_of_a_circuits_own_page(finished, visit, tmp_path):
    circuit = pc.Circuit.from_scores(finished.results / TASK / "scores.parquet", "50%")
    circuit.save(tmp_path / "circuit.html")
    viewer = visit(tmp_path / "circuit.html").locator(".viewer[data-drawn]")
    assert viewer.locator(".size").inner_text().startswith(f"{len(circuit)} edges")
    node = circuit.nodes[-1]
    viewer.locator(".graph").get_by_role("button", name=node, exact=True).click()
    edges = circuit.edges.filter((pl.col("source") == node) | (pl.col("target") == node))
    assert f"Edges in ({len(edges.filter(target=node))})" in viewer.locator(".about").inner_text()
    shown = viewer.locator(".graph button").all_inner_texts()
    assert set(shown) == {*edges["source"], *edges["target"]}
    assert viewer.locator(".graph line").count() == len(edges)


def test_a_querys_prompt_words_and_circuit_share_one_screen(finished, visit):
    page = visit(next((finished.results / "queries").glob("*.html")))
    for part in "pre", ".verdict", ".graph":
        box = page.locator(f".query {part}").bounding_box()
        assert 0 < box["height"] < 800 - box["y"]
