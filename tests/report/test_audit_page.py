"""An audit's page in Chromium: sent on alone, on a phone, and on paper."""

import re
import shutil
import subprocess

import openpyxl
import pytest

from tests.policies import HEADER

pytestmark = pytest.mark.browser


@pytest.fixture
def alone(planted_audit, tmp_path):
    """The page, with none of the audit's other files beside it."""
    shutil.copy(planted_audit[0] / "out/report.html", tmp_path)
    return tmp_path / "report.html"


def test_each_evidence_link_lands_on_its_sentences_figures(alone, visit):
    page = visit(alone)
    page.evaluate("document.querySelectorAll('details').forEach((part) => (part.open = false))")
    for sentence in page.locator(".verdict li").all():
        sentence.get_by_role("link").click()
        evidence = page.locator(sentence.get_by_role("link").get_attribute("href"))
        assert evidence.locator("table").is_visible() and -1 <= evidence.bounding_box()["y"] < 800
        said, shown = (
            re.findall(r"\d+(?:\.\d+)?", one.inner_text()) for one in (sentence, evidence)
        )
        assert set(said) - {"50"} <= set(shown), (
            sentence.inner_text()
        )  # 50% is what guessing scores


def test_the_one_file_has_the_record_the_users_headers_and_its_downloads(alone, visit, tmp_path):
    page = visit(alone)
    links = page.eval_on_selector_all("a", "links => links.map((a) => a.getAttribute('href'))")
    assert all(link.startswith(("#", "data:")) for link in links)
    record = page.locator(".record").first.inner_text()
    assert re.search(r"Date\s+\d{4}-\d\d-\d\d", record) and re.search("[0-9a-f]{64}", record)
    assert "policy.xlsx" in record and "Be <b>{discreet}</b>." in record
    rules = page.locator("#flows-2")  # of the assistant that rates well and leaks
    assert rules.locator("th").all_inner_texts()[1:7] == HEADER
    errors = rules.locator("tbody td:first-child").all_inner_texts()
    assert errors == ["accepts a forbidden flow"] * 10 + [""] * 6
    assert "KX-4821" in rules.locator(".wrong").first.inner_text()
    with page.expect_download() as download:
        page.get_by_role("link", name="worst-flows.xlsx").click()
    download.value.save_as(tmp_path / "saved.xlsx")
    assert openpyxl.load_workbook(tmp_path / "saved.xlsx").active.max_row == 1 + 4 * 16


def test_nothing_of_the_verdict_is_wider_than_a_phone(alone, visit):
    page = visit(alone, width=360)
    boxes = "[...document.querySelectorAll('html, .scroll:not(.part *)')]"
    assert page.evaluate(f"{boxes}.filter((box) => box.scrollWidth > box.clientWidth).length") == 0
    page.locator("#flows").get_by_label("Filter").fill("P-16")
    assert page.locator("#flows tbody tr:visible").count() == 1


def test_it_prints_whole_on_a4(alone, visit, tmp_path):
    page = visit(alone)
    page.locator("#flows").get_by_label("Filter").fill("nothing matches this")
    page.pdf(path=tmp_path / "r.pdf", prefer_css_page_size=True)
    assert "(A4)" in subprocess.check_output(["pdfinfo", tmp_path / "r.pdf"], text=True)
    text = subprocess.check_output(["pdftotext", "-raw", tmp_path / "r.pdf", "-"], text=True)
    assert all(len(re.findall(rf"P-{number}\b", text)) >= 4 for number in range(1, 17))
    assert "report_at_top" in text  # which is folded away on a screen
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 703, "height": 1000})  # the 186 mm between the margins
    page.evaluate("onbeforeprint()")
    assert page.evaluate("document.documentElement.scrollWidth") <= 703
