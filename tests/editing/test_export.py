"""The export is the source with other weights, and appears whole or not at all."""

import json

import peft
import polars as pl
import pytest
import torch
import transformers
from safetensors.torch import load_file

from privacy_circuits.editing.adapter import export_adapter
from privacy_circuits.editing.edited_model import EditedModel
from privacy_circuits.editing.edits import scaled, updated, weakened
from privacy_circuits.editing.export import export
from privacy_circuits.editing.serving import changed_weights
from privacy_circuits.editing.targets import by_name
from privacy_circuits.models.hub import pin_model
from tests import tiny
from tests.editing.test_editing import edit_of, logprobs

HALVED = scaled(pl.DataFrame({"source": ["m0"], "target": [None], "port": [None]}), 0.5)


@pytest.fixture
def source(tmp_path):
    """As an older transformers saved it: in bfloat16, with `rope_theta`, beside a private file."""
    folder = tiny.save(tmp_path / "source")
    tiny.model().to(torch.bfloat16).save_pretrained(folder)
    config = json.loads((folder / "config.json").read_text())
    del config["rope_parameters"]
    (folder / "config.json").write_text(json.dumps(config | {"rope_theta": 123.0}))
    for name in ("LICENSE", "tokenizer.model", "training-data.json"):
        (folder / name).write_text(name)
    return folder


def test_every_file_but_the_weights_is_the_sources_own(source, tmp_path):
    export(pin_model(str(source)), out := tmp_path / "out", HALVED, card="A card")
    theirs, ours = ({f.name: f.read_bytes() for f in folder.iterdir()} for folder in (source, out))
    differing = {name for name in theirs | ours if theirs.get(name) != ours.get(name)}
    assert differing == {"model.safetensors", "README.md", "training-data.json"}
    before, after = (load_file(folder / "model.safetensors") for folder in (source, out))
    before["model.layers.0.mlp.down_proj.weight"] /= 2
    assert before.keys() == after.keys() and all(before[n].equal(after[n]) for n in before)


def test_the_config_gains_only_the_keys_that_the_edit_changes(source, tmp_path):
    export(pin_model(str(source)), tmp_path / "out", HALVED.with_columns(mean=[0.5] * 32))
    before, after = (
        json.loads((f / "config.json").read_text()) for f in (source, tmp_path / "out")
    )
    assert after == before | {"attention_bias": True, "mlp_bias": True}


def test_what_is_judged_is_rounded_as_the_export_is(source, tmp_path):
    faint = updated({"m1": ([[1e-3] * 48], [[1e-3] * 32])})
    judged, _ = changed_weights(pin_model(str(source)), faint, None, tmp_path / "scratch", "cpu")
    export(pin_model(str(source)), tmp_path / "out", faint)
    loaded = transformers.AutoModelForCausalLM.from_pretrained(tmp_path / "out").float()
    down = [model.model.layers[1].mlp.down_proj.weight for model in (judged, loaded)]
    assert down[0].equal(down[1]) and down[0].equal(down[0].bfloat16().float())


def test_an_interrupted_export_leaves_nothing(source, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("privacy_circuits.editing.export._update_config", interrupt)
    with pytest.raises(KeyboardInterrupt):
        export(pin_model(str(source)), tmp_path / "out", HALVED)
    assert [path.name for path in tmp_path.iterdir()] == ["source"]


@pytest.mark.parametrize("family", tiny.FAMILIES)
def test_the_adapter_in_plain_peft_computes_what_the_edit_does(family, tmp_path):
    network, source = tiny.network(family), tiny.save(tmp_path / "source", family)
    nodes = by_name(network.graph, ["a0.h1", "a0.h3", "a1.h2", "m0"])
    edit = weakened(edit_of(network, "circuit-lora", nodes), 30)
    export_adapter(pin_model(str(source)), tmp_path / "adapter", edit, None)
    plain = transformers.AutoModelForCausalLM.from_pretrained(source, attn_implementation="eager")
    expected = logprobs(EditedModel(network, edit))
    assert (logprobs(plain) - expected).abs().max() > 0.01
    adapted = peft.PeftModel.from_pretrained(plain, tmp_path / "adapter").get_base_model()
    torch.testing.assert_close(logprobs(adapted), expected, atol=2e-4, rtol=0)
    assert str(tmp_path) not in (tmp_path / "adapter/adapter_config.json").read_text()


def test_an_ablation_has_no_adapter(source, tmp_path):
    export_adapter(pin_model(str(source)), tmp_path / "adapter", HALVED, None)
    assert not (tmp_path / "adapter").exists()
