"""What was written against a release keeps working, and what a release stored keeps opening."""

import json
import zipfile
from pathlib import Path

import pytest

import privacy_circuits as pc
from privacy_circuits.digests import digest
from privacy_circuits.models.hub import PinnedModel
from tests.released import interface

HERE = Path(__file__).parent
releases = pytest.mark.parametrize(
    "released", [pytest.param(json.loads(p.read_text()), id=p.stem) for p in HERE.glob("*.json")]
)


def limited_to(old, new):
    """`new` without the keys that `old` lacks, at every depth."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: limited_to(old[key], new[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(limited_to, old, new))
    return new


@releases
@pytest.mark.parametrize("kind", ["commands", "functions"])
def test_released_calls_mean_what_they_meant(released, kind):
    now = getattr(interface, kind)()
    assert limited_to(released[kind], now) == released[kind]
    for name, old in released[kind].items():
        assert [key for key in now[name] if key not in old and now[name][key]["required"]] == []


@releases
def test_released_configs_and_omitted_keys_mean_what_they_meant(released):
    for config, meant in released["configs"]:
        assert limited_to(meant, interface.meaning(config)) == meant


@releases
def test_released_rules_can_still_be_named(released):
    assert set(released["rules"]) <= set(interface.rules())


def test_released_choices_are_still_accepted():
    attribution = {
        "methods": ["eap-ig", "eap", "clean-corrupted", "refined"],
        "metrics": ["logit-diff", "median-logit", "max-logit", "logprob-diff", "kl"],
    }
    patch = {
        "interventions": ["gains", "zero", "mean", "zero-edges", "mean-edges"],
        "baselines": ["random", "recalibration", "system-prompt", "lora"],
    }
    for backend in ("auto", "transformers", "vllm"):
        config = {"attribution": attribution, "patch": patch, "elicitation": {"backend": backend}}
        assert limited_to(config, interface.meaning(config)) == config


@pytest.fixture(scope="module")
def format_1(tmp_path_factory):
    """A study that 1f1ed65 wrote, and what that release read from each of its tables."""
    folder = tmp_path_factory.mktemp("format-1")
    with zipfile.ZipFile(HERE / "format-1.zip") as archive:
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
    assert found == as_read and len(found) == 72


def test_a_pinned_model_of_format_1_opens(format_1):
    pinned = PinnedModel.read(format_1[0] / "models/tiny/model.json")
    assert (pinned.source, pinned.shape.family, pinned.memory.dtype) == ("tiny", "llama", "float32")
