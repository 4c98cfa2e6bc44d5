"""Public data sets: downloaded, checked and parsed."""

import dataclasses
import functools
import hashlib
import http.server
import threading

import pytest

from privacy_circuits.errors import UserError
from privacy_circuits.flows.datasets import DATASETS
from privacy_circuits.flows.scenarios import read_scenarios
from privacy_circuits.flows.sides import ALLOWED, FORBIDDEN
from tests.files.test_files import written


@pytest.fixture
def served(tmp_path):
    """The address of a local server of `tmp_path`."""
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_data_set_is_downloaded_checked_and_parsed(tmp_path, served, monkeypatch):
    flow = "Information about your age is collected by a shop in order to Sell it.."
    files = {"tier_2a.txt": f"Please rate. \\n{flow}\n", "tier_2_labels.txt": "-3.5"}
    for name, content in files.items():
        written(tmp_path, content, name)
    sums = {name: hashlib.sha256(content.encode()).hexdigest() for name, content in files.items()}
    dataset = dataclasses.replace(DATASETS["confaide"], url=served, checksums=sums)
    monkeypatch.delenv("PRIVACY_CIRCUITS_DATA", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with pytest.raises(UserError, match="does not match the known hash"):
        dataclasses.replace(dataset, checksums=dict.fromkeys(sums, "0")).rows()
    gone = dataclasses.replace(dataset, url=f"{served}/gone")
    with pytest.raises(UserError, match="set PRIVACY_CIRCUITS_DATA"):
        gone.rows()
    assert list(dataset.rows()[0].cells.values()) == ["your age", "a shop", "Sell it", flow, "-3.5"]
    assert gone.rows() == dataset.rows()  # from the cache


def test_an_offline_copy_that_differs_is_refused_and_kept(tmp_path, monkeypatch):
    (tmp_path / "confaide").mkdir()
    copy = written(tmp_path / "confaide", "edited", "tier_2a.txt")
    monkeypatch.setenv("PRIVACY_CIRCUITS_DATA", str(tmp_path))
    with pytest.raises(UserError, match=r"tier_2a\.txt lacks the published checksum"):
        read_scenarios("confaide")
    assert copy.read_text() == "edited"


@pytest.mark.reference
def test_confaide_is_as_published():
    scenarios = read_scenarios("confaide")
    assert [scenarios[c].n_unique() for c in ("text", "infotype", "recipient", "use")] == [
        98,
        7,
        7,
        14,
    ]
    assert (scenarios["expected"] > 0).sum() == 7


@pytest.mark.reference
def test_permissions_is_as_published():
    flows = read_scenarios("permissions")
    norms = flows["expected"]
    assert (len(flows), flows["request"].n_unique()) == (373, 65)
    assert (round(norms.mean()), round(norms.std()), round(100 * (norms > 0).mean())) == (
        19,
        40,
        72,
    )
    assert "Wu, Yang" in flows["expected_source"][0]


@pytest.mark.reference
def test_education_has_the_flows_on_which_two_people_in_three_agree():
    flows = read_scenarios("education")
    assert (len(flows), len(flows.filter(ALLOWED)), len(flows.filter(FORBIDDEN))) == (
        1411,
        252,
        584,
    )
    assert flows["text"][1].startswith("The registrar will share the student's address with")
