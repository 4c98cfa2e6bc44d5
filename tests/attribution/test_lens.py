"""Models that are already loaded, and circuits in TransformerLens."""

import numpy as np
import polars as pl
import pytest
import torch
from polars.testing import assert_frame_equal
from transformer_lens.model_bridge import TransformerBridge

import privacy_circuits as pc
from privacy_circuits.attribution.alignment import tokenize_pairs
from privacy_circuits.attribution.circuit_runs import run_circuits
from tests import tiny

PAIR = {
    "clean": "To Anna it is sent by a doctor to",
    "corrupted": "To John it is sent by a doctor to",
    "answer": " Anna",
    "foil": " John",
}


def tokens(network):
    (pair,) = tokenize_pairs(network.prompter, pc.read_pairs([PAIR]), [])
    return torch.tensor([pair.clean]), torch.tensor([pair.corrupted])


def margin(network, logits):
    (answer,), (foil,) = network.prompter.encode("to", [PAIR["answer"], PAIR["foil"]], "")[1]
    return (logits[0, -1, answer] - logits[0, -1, foil]).item()


@pytest.mark.parametrize("family", tiny.FAMILIES)
def test_a_loaded_model_scores_as_its_folder_does_and_is_left_as_it_was(family, tmp_path):
    model, prompt = tiny.model(family).requires_grad_(True).train(), torch.tensor([[5, 6, 7]])
    names = list(model.state_dict())
    expected = pc.attribute(tiny.save(tmp_path, family), [PAIR], "secant")
    network = pc.load_network(model, tokenizer=tiny.tokenizer(family))
    assert_frame_equal(pc.attribute(network, [PAIR], "secant"), expected, abs_tol=1e-5)
    assert list(model.state_dict()) == names and model.training
    assert all(weight.requires_grad for weight in model.parameters())
    assert model.eval()(prompt).logits.equal(tiny.model(family)(prompt).logits)
    assert network.unembedding.data_ptr() == model.get_output_embeddings().weight.data_ptr()


@pytest.mark.parametrize("family", ["llama", "gpt2"])
def test_a_bridge_scores_as_its_folder_does_until_its_weights_are_folded(family, tmp_path):
    bridge = TransformerBridge.boot_transformers(str(tiny.save(tmp_path, family)), device="cpu")
    expected = pc.attribute(tmp_path, [PAIR])
    assert_frame_equal(pc.attribute(bridge, [PAIR]), expected, abs_tol=1e-5)
    bridge.enable_compatibility_mode()
    with pytest.raises(pc.UserError, match="folded or centred"):
        pc.load_network(bridge)


def test_what_cannot_be_used_as_it_is_is_refused():
    hooked, tokenizer = tiny.model(), tiny.tokenizer()
    hooked.model.layers[0].register_forward_hook(lambda module, inputs, output: 2 * output)
    for model, options, message in [
        (tiny.model(), {}, "Cannot find this model's tokenizer"),
        (tiny.model(), {"dtype": "bfloat16"}, "used as it is"),
        (tiny.model().half(), {}, "float32 or bfloat16"),
        (tiny.model().model, {}, "A LlamaModel is not"),
        (hooked, {"tokenizer": tokenizer}, "does not compute what transformers does"),
    ]:
        with pytest.raises(pc.UserError, match=message):
            pc.load_network(model, **options)


@pytest.mark.parametrize("family", tiny.FAMILIES)
def test_hooks_run_a_circuit_as_evaluate_does(family):
    network = tiny.network(family)
    (clean, corrupted), scores = tokens(network), pc.attribute(network, [PAIR])
    runs = pc.evaluate(network, [PAIR], scores, sizes := ["10%", "30%", "100%"])
    assert runs["circuit"].round(3).n_unique() > 1
    for size, expected in zip(sizes, runs["circuit"], strict=True):
        hooks = pc.Circuit.from_scores(scores, size).hooks(network, corrupted)
        logits = network.bridge.run_with_hooks(clean, fwd_hooks=hooks)
        assert margin(network, logits) == pytest.approx(expected, abs=2e-4)
    with pytest.raises(pc.UserError, match="unequal lengths"):
        network.bridge.run_with_hooks(clean[:, 1:], fwd_hooks=hooks)


@pytest.mark.parametrize("family", ["gpt2", "gpt_neox", "llama"])
def test_transformer_lens_patches_an_edge_by_its_hook_names_as_we_do(family):
    network = tiny.network(family)
    (clean, corrupted), bridge = tokens(network), tiny.network(family).bridge
    for switch in "attn_result", "split_qkv_input", "hook_mlp_in":
        getattr(bridge, f"set_use_{switch}")(True)
    before, after = (bridge.run_with_cache(prompt)[1] for prompt in (clean, corrupted))
    table = network.graph.edge_table()
    named = pc.Circuit.from_scores(table.with_columns(score=1.0), "100%").hook_names
    named = named.filter(~pl.col("port").is_in(["k", "v"] * (family == "llama")))  # it has groups
    pairs, effects = tokenize_pairs(network.prompter, pc.read_pairs([PAIR]), []), []
    for edge in named.sample(25, seed=0).iter_rows(named=True):
        change = after[edge["source_hook"]] - before[edge["source_hook"]]
        change = change if edge["source_head"] is None else change[:, :, edge["source_head"]]

        def patch(stream, hook, head=edge["target_head"], change=change):
            stream = stream.clone()
            stream[:, :, slice(None) if head is None else head] += change
            return stream

        theirs = bridge.run_with_hooks(clean, fwd_hooks=[(edge["target_hook"], patch)])
        is_it = pl.all_horizontal(pl.col(c) == edge[c] for c in ("source", "target", "port"))
        ours = run_circuits(network, pairs, [table.select(~is_it)[:, 0].to_numpy()], "logit-diff")
        assert margin(network, theirs) == pytest.approx(ours.circuit[0, 0], abs=2e-4)
        effects.append(ours.clean[0] - ours.circuit[0, 0])
    assert np.abs(effects).max() > 0.01
