"""What was written against a release keeps working, and what a release stored keeps opening."""

import json
import zipfile
from pathlib import Path

import pytest
import yaml

import privacy_circuits as pc
from privacy_circuits.digests import digest
from privacy_circuits.flows.table_options import TableOptions
from privacy_circuits.models.hub import PinnedModel
from privacy_circuits.pipeline.plan import Plan
from tests.released import interface

HERE = Path(__file__).parent
releases = pytest.mark.parametrize(
    "released", [pytest.param(json.loads(p.read_text()), id=p.stem) for p in HERE.glob("*.json")]
)


# The gate now always reads `challenge`, which was this argument's default. A fitted circuit is
# smaller than best-of-N's. A reply may be longer from a server, and is as long as ever elsewhere.
CHANGED_DEFAULTS = {("compare", "scenarios"), ("why", "edges"), ("disclose", "max_new_tokens")}
CHANGED_DEFAULTS |= {("disclose", "wordings")}  # a screen asks as a study's does
NOW_OPTIONAL = {("disclose", "model"), ("evaluate", "edges")}  # for stored replies, and a circuit


@releases
@pytest.mark.parametrize("kind", ["commands", "functions"])
def test_released_calls_mean_what_they_meant(released, kind):
    now = getattr(interface, kind)()
    for name, old in released[kind].items():
        for key, was in old.items():
            if key in now[name]:
                same = {"default": was["default"]} if (name, key) in CHANGED_DEFAULTS else {}
                if (name, key) in NOW_OPTIONAL:
                    same = {"default": was["default"], "required": True}
                assert now[name][key] | same == was
            else:  # the options of a table go by keyword to its one reader
                assert kind == "functions" and was["place"] is None
                assert key in TableOptions.model_fields
        assert [key for key in now[name] if key not in old and now[name][key]["required"]] == []


@releases
def test_released_rules_can_still_be_named(released):
    assert set(released["rules"]) <= set(interface.rules())


@releases
def test_the_released_manuals_configs_are_still_valid(released, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = (f"{record},{reader},50" for record in ("a scan", "a bill") for reader in ("Al", "Bo"))
    Path("flows.csv").write_text("\n".join(["record,reader,expected", *rows]))
    for example in map(yaml.safe_load, released["examples"]):
        assert Plan(example).study.study == example.get("study", "default")


@pytest.fixture(scope="module", params=sorted(HERE.glob("*.zip")), ids=lambda path: path.stem)
def format_1(tmp_path_factory, request):
    """A study that a release wrote, and what that release read from each of its tables."""
    folder = tmp_path_factory.mktemp("format-1")
    with zipfile.ZipFile(request.param) as archive:
        archive.extractall(folder)
    return folder, json.loads((folder / "as-read.json").read_text())


def test_every_table_of_format_1_opens_whole(format_1):
    folder, as_read = format_1
    found = {}
    for path in folder.rglob("*.parquet"):
        table, stamp = pc.read_table(path), pc.read_provenance(path)
        assert stamp["format"] == 1
        content = digest(table.columns, table.rows())
        found[str(path.relative_to(folder))] = [len(table), content, digest(stamp)]
    assert found == as_read and len(found) > 50


def test_a_pinned_model_of_format_1_opens(format_1):
    pinned = PinnedModel.read(format_1[0] / "models/tiny/model.json")
    assert (pinned.source, pinned.shape.family, pinned.memory.dtype) == ("tiny", "llama", "float32")
