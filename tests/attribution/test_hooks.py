"""Nodes through TransformerLens's hooks, against plain transformers and against the engine."""

import json
import re

import numpy as np
import polars as pl
import pytest
import torch

import privacy_circuits as pc
from privacy_circuits.attribution import hooked
from tests import tiny
from tests.studies import Checkout

PAIR = {"clean": "The river Anna a and", "corrupted": "The river John the and"}
PAIR |= {"answer": " Peter", "foil": " John"}
UNEQUAL = PAIR | {"corrupted": "The river bends twice before and"}
PHRASES = UNEQUAL | {"answer": " Peter Anna", "foil": " a John neutral"}


def opened(family, **options):
    return pc.load_network(tiny.model(family), tokenizer=tiny.tokenizer(family), **options)


class Plain:
    """A transformers model, with PyTorch's own hooks on its embeddings and on its nodes."""

    def __init__(self, family):
        self.model, encode = tiny.model(family), tiny.prompter(family).encode
        self.clean, ((self.answer,), (self.foil,)) = encode(PAIR["clean"], [" Peter", " John"], "")
        self.corrupted, self.change = encode(PAIR["corrupted"], [], "")[0], None
        inner = self.model.model
        self.inputs = [
            name for name, _ in inner.named_children() if name.startswith("embed_tokens")
        ]
        for name in self.inputs:
            self.after(getattr(inner, name), name)
        for n, layer in enumerate(inner.layers):
            if hasattr(layer, "linear_attn"):
                self.after(layer.linear_attn, f"a{n}")
            else:
                layer.self_attn.o_proj.register_forward_pre_hook(
                    lambda _, x, n=n: self.heads(n, x[0])
                )
            self.after(getattr(layer, "post_feedforward_layernorm", layer.mlp), f"m{n}")

    def after(self, module, name):
        def hook(_, inputs, out):
            return (
                (self.change(name, out[0]), *out[1:])
                if isinstance(out, tuple)
                else self.change(name, out)
            )

        module.register_forward_hook(hook)

    def heads(self, layer, joined):
        parts = enumerate(joined.chunk(4, -1))
        return torch.cat([self.change(f"a{layer}.h{head}", part) for head, part in parts], -1)

    def run(self, ids, change=lambda name, out: out):
        seen = {}
        self.change = lambda name, out: seen.setdefault(name, change(name, out))
        logits = self.model(torch.tensor([ids]), use_cache=False).logits[0, -1]
        return logits[self.answer] - logits[self.foil], seen

    def eap_ig(self, steps):
        (_, clean), (_, corrupted) = self.run(self.clean), self.run(self.corrupted)
        scores = dict.fromkeys([name for name in clean if name not in self.inputs], 0)
        for step in range(1, steps + 1):
            between = {
                n: corrupted[n].lerp(clean[n], step / steps).requires_grad_() for n in self.inputs
            }
            value, seen = self.run(self.clean, between.get)
            for name, gradient in zip(
                scores, torch.autograd.grad(value, [seen[n] for n in scores]), strict=True
            ):
                scores[name] += ((clean[name] - corrupted[name]) * gradient).sum().item() / steps
        return scores


@pytest.mark.parametrize("family", tiny.HOOKED)
def test_scores_circuits_and_ablations_equal_plain_transformers(family):
    network, plain = opened(family), Plain(family)
    assert len(plain.clean) == len(plain.corrupted)
    for method, steps in ("eap", 1), ("eap-ig", 3):
        scores = pc.attribute(network, [PAIR], method, level="node", steps=steps)
        assert dict(scores.rows()) == pytest.approx(plain.eap_ig(steps), abs=2e-4)
    circuit, corrupted = pc.Circuit.from_scores(scores, 3), plain.run(plain.corrupted)[1]
    kept = [*plain.inputs, *circuit.nodes]
    expected = plain.run(plain.clean, lambda name, out: out if name in kept else corrupted[name])[0]
    assert pc.evaluate(network, [PAIR], circuit)["circuit"][0] == pytest.approx(
        expected.item(), abs=1e-4
    )
    clean = plain.run(plain.clean)[1]
    means = {n: torch.cat([clean[n][0, 1:], corrupted[n][0, 1:]]).mean(0) for n in circuit.nodes}
    ways = {
        "zero": lambda name, out: 0 * out,
        "corrupted": lambda name, out: corrupted[name],
        "mean": lambda name, out: torch.cat([out[:, :1], 0 * out[:, 1:] + means[name]], 1),
    }
    for by, way in ways.items():
        expected = plain.run(
            plain.clean, lambda n, out, way=way: way(n, out) if n in circuit.nodes else out
        )[0]
        assert pc.ablate(network, [PAIR], circuit, by)["ablated"][0] == pytest.approx(
            expected.item(), abs=1e-4
        )


def probability(logits, answer, foil):
    return logits.softmax(-1)[answer].sum()


@pytest.mark.parametrize("family", ["llama", "gpt2"])
@pytest.mark.parametrize(
    "pair, metric",
    [
        (PAIR, "kl"),
        (UNEQUAL, "logit-diff"),
        (UNEQUAL, probability),
        (PHRASES, "logprob-diff"),
        (PHRASES, "median-logit"),
    ],
)
def test_the_hooks_agree_with_the_engine(family, pair, metric):
    both = opened(family), opened(family, hooks_only=True)
    for level in "position", "node":
        engine, hooks = (pc.attribute(n, [pair], level=level, metric=metric) for n in both)
        assert (
            engine.drop("score").equals(hooks.drop("score")) and engine["score"].abs().max() > 1e-5
        )
        assert hooks["score"].to_list() == pytest.approx(
            engine["score"].to_list(), rel=1e-3, abs=1e-5
        )
    first, second = (pc.evaluate(n, [pair], engine, [4, "100%"], metric=metric) for n in both)
    assert second.to_numpy() == pytest.approx(first.to_numpy(), abs=2e-4)


def test_a_model_with_a_node_that_has_no_hook_is_refused(monkeypatch):
    sites = hooked._node_sites
    monkeypatch.setattr(hooked, "_node_sites", lambda *found: list(sites(*found))[:-2])
    with pytest.raises(pc.UserError, match="patching every node does not give the corrupted run"):
        opened("mixtral")


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda n: pc.attribute(n, [PAIR]), "'mixtral'.* the levels are node and position"),
        (lambda n: pc.attribute(n, [PAIR], "secant", level="node"), "secant needs our engine"),
        (lambda n: pc.explain(n, [PAIR], [5]), "edges, queries and patches do not"),
        (lambda n: pc.ablate(n, [PAIR], "a7.h0"), "no node 'a7.h0'.* from a0.h0 to m1"),
    ],
)
def test_what_needs_the_engine_is_refused_by_name(call, message):
    with pytest.raises(pc.UserError, match=message):
        call(opened("mixtral"))


@pytest.mark.slow
def test_a_study_of_each_family_runs_to_its_report(tmp_path):
    models = [str(tiny.save(tmp_path / family, family)) for family in tiny.HOOKED]
    changes = {"models": models, "choice": {}, "queries": [{"name": "worst"}], "compute": {}}
    changes |= {"overlap": {"thresholds": [50]}, "circuits": ["contrast-use", "control-valence"]}
    changes["ablations"] = [{"name": "last", "nodes": ["m1"], "tasks": ["contrast-use"]}]
    checkout = Checkout.create(tmp_path, models[0], **changes)
    checkout.snakemake("--cores", "2")
    verdicts = json.loads((checkout.results / "verdict.json").read_text())["models"]
    for family, folder in zip(tiny.HOOKED, models, strict=True):
        assert re.match(r"contrast-use: a circuit of \d+ nodes", verdicts[family]["sentences"][0])
        task = checkout.results / "models" / family / "circuits/contrast-use"
        pairs = pc.read_table(task / "pairs.parquet").filter("kept", split="discovery")
        scores = pc.attribute(folder, pairs, level="node")["score"].to_numpy()
        assert np.allclose(
            pc.read_table(task / "scores.parquet")["eap-ig/logit-diff"], scores, atol=1e-4
        )
        for figure in "ndf", "overlap-50", "heads-50":
            assert (checkout.results / f"figures/{family}.{figure}.pdf").exists()
    curves = pc.read_results(checkout.results, "curves").filter(kind="circuit", metric="logit-diff")
    full = curves.filter(pl.col("edges") == pl.max("edges").over("model"))
    assert set(full["model"]) == set(tiny.HOOKED) and np.allclose(full["ndf"], 1, atol=1e-2)
