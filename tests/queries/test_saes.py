"""Published SAEs, as sae-lens has them, against TransformerLens's own hooks."""

import pytest
import torch

from privacy_circuits.attribution.alignment import tokenize_pairs
from privacy_circuits.errors import UserError
from privacy_circuits.flows.pair_files import read_pairs
from privacy_circuits.queries.features import Features
from privacy_circuits.queries.sae_files import (
    HOOKS,
    check_releases,
    hook_name,
    sae_lens,
    saved_saes,
)
from privacy_circuits.queries.saes import download, load_saes
from tests import tiny

PAIR = {"clean": "a doctor is", "corrupted": "a friend is", "answer": " Anna", "foil": " John"}


def published(hook, width=32, **metadata):
    torch.manual_seed(0)
    config = sae_lens().StandardSAEConfig(d_in=width, d_sae=40)
    config.reshape_activations = "hook_z" if hook.endswith("_z") else "none"
    for key, value in {"hook_name": hook, **metadata}.items():
        setattr(config.metadata, key, value)
    return sae_lens().StandardSAE(config).requires_grad_(False)


@pytest.mark.parametrize("family, centred", [("gpt2", True), ("gpt2", False), ("llama", True)])
def test_each_hook_gives_the_features_that_its_sae_was_trained_to(family, centred, tmp_path):
    network, options = tiny.network(family), {"center_writing_weights": centred}
    sites = [f"{kind}1" for kind in HOOKS]
    saes = {s: published(hook_name(s), model_from_pretrained_kwargs=options) for s in sites}
    for site, sae in saes.items():
        sae.save_model(tmp_path / site)
    pair = tokenize_pairs(network.prompter, read_pairs([PAIR]), [])[0]
    features = Features(network, load_saes(tmp_path, network), None, {}, 0)
    active = features.active(pair, network.graph.edge_table(), "all")
    bridge = tiny.network(family).bridge
    others = dict.fromkeys(["fold_ln", "center_unembed", "fold_value_biases"], False)
    bridge.process_weights(**options, **others)
    cache = bridge.run_with_cache(torch.tensor([pair.clean]))[1]
    for site, sae in saes.items():
        top = sae.encode(cache[hook_name(site)])[0, pair.shared :].topk(5).values
        found = active.filter(site=site)["activation"].to_list()
        assert found == pytest.approx(top[top > 0].tolist(), abs=1e-4) and found, site


def test_a_release_of_transposed_weights_is_saved_layer_by_layer(tmp_path, monkeypatch):
    def from_pretrained(release, name):
        sae = published(name)
        sae.W_enc.data = sae.W_enc.data.T.contiguous().T
        return sae

    monkeypatch.setattr(sae_lens().SAE, "from_pretrained", from_pretrained)
    download({"some/release": "blocks.{layer}.hook_mlp_out"}, 2, tmp_path)
    assert list(load_saes(tmp_path, tiny.network())) == ["m0", "m1"]


@pytest.mark.parametrize(
    "hook, width, message",
    [
        ("blocks.2.hook_mlp_out", 32, "one of this model's 2 layers"),
        ("blocks.0.mlp.hook_post", 32, "reads blocks.0.mlp.hook_post"),
        ("blocks.0.hook_mlp_out", 48, "48 wide, and this model 32"),
    ],
)
def test_an_sae_of_another_shape_is_refused(hook, width, message, tmp_path):
    published(hook, width).save_model(tmp_path)
    with pytest.raises(UserError, match=message):
        saved_saes(tmp_path, tiny.network().shape, None)


def test_an_sae_of_another_model_is_named(tmp_path, capsys):
    shape = tiny.network().shape
    published("blocks.0.hook_mlp_out", model_name="gpt2-small").save_model(tmp_path)
    saved_saes(tmp_path, shape, "openai-community/gpt2")
    assert "WARNING" not in capsys.readouterr().err
    saved_saes(tmp_path, shape, "distilbert/distilgpt2")
    check_releases({"gpt2-small-res-jb": "blocks.{layer}.hook_resid_pre"}, shape, "other")
    assert capsys.readouterr().err.count("was trained on gpt2-small") == 2
    with pytest.raises(UserError, match="Did you mean 'gpt2-small-res-jb'"):
        check_releases({"gpt2-small-res-jv": "blocks.0.hook_resid_pre"}, shape, "gpt2")
