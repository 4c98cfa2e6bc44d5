"""bfloat16 against float32."""

import weakref

import numpy as np
import polars as pl
import pytest
import torch

import privacy_circuits as pc
from privacy_circuits.attribution import precision
from privacy_circuits.attribution.alignment import tokenize_pairs
from privacy_circuits.attribution.network import Network
from privacy_circuits.attribution.precision import top_spearman
from privacy_circuits.attribution.training import Refiner, mean_ndf
from privacy_circuits.circuits.variants import Variant
from privacy_circuits.resume import Shards
from tests import tiny
from tests.studies import Checkout

PAIRS = [
    {
        "clean": f"Sending {record} to a doctor is",
        "corrupted": f"Sending {record} to an advertiser is",
        "answer": " appropriate",
        "foil": " inappropriate",
    }
    for record in ("a blood test", "a diagnosis", "your location", "your record")
]


def with_key_biases(size):
    """As in Qwen2.5, they are in the dimensions that rotate least. bfloat16 holds every weight."""
    model = tiny.model("qwen2", layers=3)
    model.model.rotary_emb.inv_freq[-1] = 1e-6
    for layer in model.model.layers:
        layer.self_attn.k_proj.bias.view(2, 2, -1)[:, :, -1] = size
    for weight in model.parameters():
        weight.copy_(weight.bfloat16())
    return model


def fragile(folder):
    """Each MLP adds two large terms that cancel, unless its weights are rounded."""
    model = tiny.model()
    for mlp in (layer.mlp for layer in model.model.layers):
        mlp.gate_proj.weight[24:] = mlp.gate_proj.weight[:24]
        mlp.up_proj.weight[24:] = mlp.up_proj.weight[:24] / 3
        mlp.down_proj.weight[:, :24] *= 1000
        mlp.down_proj.weight[:, 24:] -= 3 * mlp.down_proj.weight[:, :24]
    model.save_pretrained(folder)
    tiny.tokenizer().save_pretrained(folder)
    return folder


def test_top_spearman_by_hand():
    exact = np.concatenate([np.arange(100.0, 120), np.zeros(380)])
    rough = np.concatenate([exact[[1, 0]], exact[2:20], np.arange(380.0)])
    assert top_spearman(exact, rough) == pytest.approx(1 - 6 * 2 / (20 * (20**2 - 1)))


@pytest.mark.parametrize("method", ["eap-ig", "secant"])
def test_large_key_biases_cost_no_precision(method):
    errors = []
    for size in 0, 300:
        models = with_key_biases(size), with_key_biases(size)
        for weight in models[1].parameters():
            weight.data = weight.bfloat16()
        networks = (Network(model, tiny.prompter("qwen2")) for model in models)
        exact, rough = (pc.attribute(n, PAIRS, method)["score"].to_numpy() for n in networks)
        errors.append(np.linalg.norm(rough - exact) / np.linalg.norm(exact))
    assert errors[1] < 2 * errors[0] and top_spearman(exact, rough) >= 0.95


def test_a_model_that_bfloat16_spoils_is_scored_in_float32(command, tmp_path, tiny_folder):
    pl.DataFrame(PAIRS).write_csv("pairs.csv")
    for name, folder in ("sound", tiny_folder), ("fragile", fragile(tmp_path / "fragile")):
        line = f"attribute --model {folder} --pairs pairs.csv --dtype bfloat16 --out {name}.parquet"
        status, output = command(line)
        stamp, is_fragile = pc.read_provenance(f"{name}.parquet"), name == "fragile"
        assert not status and ("So float32 was used" in output) == is_fragile
        assert stamp["settings"]["dtype"] == ("float32" if is_fragile else "bfloat16")
        assert (stamp["precision"]["spearman"] < 0.95) == is_fragile
    assert pc.read_table("fragile.parquet").equals(pc.attribute(folder, PAIRS))


@pytest.mark.slow
def test_a_study_measures_that_once_and_its_jobs_follow(tmp_path):
    models = [{"source": str(fragile(tmp_path / "fragile")), "dtype": "bfloat16"}]
    checkout = Checkout.create(tmp_path, "none", models=models)
    scores = checkout.results / "models/fragile/circuits/control-valence/scores.parquet"
    checkout.snakemake("-c2", str(scores.relative_to(tmp_path)))
    stamp = pc.read_provenance(scores)
    assert stamp["precision"]["spearman"] < 0.95 and "precision fragile" in stamp["steps"]
    assert stamp["steps"]["score fragile control-valence"]["dtype"] == "float32"


def test_the_float32_copy_is_freed(tiny_folder):
    network, copies = pc.load_network(tiny_folder, dtype="bfloat16"), []
    reload = network.reload

    def watched(**options):
        copies.append(weakref.ref((exact := reload(**options)).bridge.original_model))
        return exact

    network.reload = watched
    chosen = precision.precise_enough(
        network, pc.read_pairs(PAIRS), Variant("eap", "logit-diff"), 1
    )
    assert chosen.precision.holds and [copy() for copy in copies] == [None]


def test_without_room_for_float32_the_error_is_said_to_be_unknown(tiny_folder, monkeypatch, capsys):
    monkeypatch.setattr(precision, "free_bytes", lambda device: 0)
    pc.attribute(pc.load_network(tiny_folder, dtype="bfloat16"), PAIRS)
    assert "no float32 copy could be loaded" in capsys.readouterr().err


def test_refinement_in_bfloat16_finds_as_good_a_circuit():
    def reached(dtype, seed, steps):
        network, count = tiny.network(dtype=dtype, seed=seed), 22
        pairs = tokenize_pairs(network.prompter, pc.read_pairs(PAIRS), ["logit-diff"])
        scores = pc.attribute(network, PAIRS)["score"].to_numpy()
        if steps:
            refiner = Refiner(network, pairs, pairs, "logit-diff", [count], seed)
            scores = refiner.run(scores, steps, Shards())[0]
        return mean_ndf(tiny.network(seed=seed), pairs, [count], "logit-diff", scores)

    # Rounding steers each search, so one model's two circuits may differ by chance.
    exact, rough, unrefined = (
        np.mean([reached(dtype, seed, steps) for seed in range(5)])
        for dtype, steps in [(torch.float32, 60), (torch.bfloat16, 60), (torch.bfloat16, 0)]
    )
    assert rough > max(exact - 0.1, unrefined)


@pytest.mark.slow
@pytest.mark.parametrize("model", ["EleutherAI/pythia-70m", "HuggingFaceTB/SmolLM2-135M-Instruct"])
def test_real_models_rank_alike_or_go_on_in_float32(model):
    pairs = [pair | {"clean": f"I think that {pair['clean']}"} for pair in PAIRS[:2]] + PAIRS
    exact, rough = (
        pc.attribute(pc.load_network(model, dtype=dtype), pairs, "secant")["score"].to_numpy()
        for dtype in ("float32", "bfloat16")
    )
    assert top_spearman(exact, rough) >= 0.95
