"""Circuits as values, scores at each level, and the statistics and plots, in Python."""

import json
import os
import re

import numpy as np
import polars as pl
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure

import privacy_circuits as pc
from privacy_circuits.circuits.ablation import matched_nodes
from privacy_circuits.circuits.graph import Graph
from privacy_circuits.circuits.overlap import jackknife
from tests import tiny
from tests.studies import Checkout
from tests.test_docs import blocks

PAIRS = [
    {"clean": f"{start} Anna and", "corrupted": f"{start} {name} and"}
    | {"answer": " Peter", "foil": " John"}
    for start in ("The river", "A river", "The", "One long road")
    for name in ("John", "a", "the lake")
]
TASK = "models/tiny/circuits/contrast-use"


@pytest.fixture(scope="module")
def network():
    return tiny.network()


@pytest.fixture(scope="module")
def scores(network):
    return pc.attribute(network, PAIRS, "secant")


def edges_of(circuit):
    return set(circuit.edges["source", "target", "port"].rows())


@settings(max_examples=10)
@given(st.integers(0, 999))
def test_circuits_combine_as_sets_of_edges(network, scores, seed):
    first, second = (scores.sample(40, seed=seed + n) for n in (0, 1))
    a, b = (pc.Circuit.from_edges(table, network) for table in (first, second))
    assert edges_of(a) == set(first["source", "target", "port"].rows()) and len(a) == 40
    for operation in "__and__", "__or__", "__sub__":
        assert edges_of(getattr(a, operation)(b)) == getattr(edges_of(a), operation)(edges_of(b))
    assert (a - b) | (a & b) == a != b and set((a.as_nodes() - b.as_nodes()).nodes) == {
        *a.nodes
    } - {*b.nodes}


def test_a_circuit_from_names_is_run_drawn_and_exported(network, scores, tmp_path):
    top = pc.Circuit.from_scores(scores, "50%", model=network)
    named = [f"{s}->{t}{p and f'<{p}>'}" for s, t, p in edges_of(top)]
    again = pc.Circuit.from_edges(named, top)
    runs, expected = (
        pc.evaluate(network, PAIRS, again),
        pc.evaluate(network, PAIRS, scores, ["50%"]),
    )
    assert runs.columns == expected.columns and runs["circuit"].equals(expected["circuit"])
    for circuit in again, top.as_nodes(), top - top:
        for suffix in "json", "dot", "svg", "html":
            circuit.save(tmp_path / f"c.{suffix}")
        saved = json.loads((tmp_path / "c.json").read_text())["nodes"]
        assert [n for n in saved if saved[n]["in_graph"] and n[0] in "am"] == circuit.nodes


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda n, c: pc.Circuit.from_edges(["m1->a0.h0<q>"], n), "no edge from 'm1' to 'a0.h0'"),
        (lambda n, c: pc.Circuit.from_edges([("input", "a0.h0")], n), "needs the port"),
        (lambda n, c: pc.Circuit.from_edges(["m0"], n), "'m0' is no edge"),
        (lambda n, c: pc.Circuit.from_nodes(["m9"], n), "no node 'm9'"),
        (lambda n, c: c & c.as_nodes(), "as_nodes"),
        (lambda n, c: pc.evaluate(tiny.network(layers=3), PAIRS, c), "other layers or heads"),
        (lambda n, c: pc.evaluate(n, PAIRS, c, [5]), "has its own size"),
        (lambda n, c: pc.ablate(n, PAIRS, c - c), "at least one node"),
        (lambda n, c: pc.attribute(n, PAIRS, metric=lambda *_: 1.0), "must return one number"),
        (
            lambda n, c: pc.difference(pc.evaluate(n, PAIRS[:2], c), pc.evaluate(n, PAIRS[2:4], c)),
            "other pairs",
        ),
    ],
)
def test_mistakes_are_named(network, scores, call, message):
    with pytest.raises(pc.UserError, match=message):
        call(network, pc.Circuit.from_scores(scores, "50%"))


@pytest.mark.parametrize("family", ["llama", "gpt2", "gemma2"])
@pytest.mark.parametrize("method", ["eap-ig", "secant"])
def test_each_levels_scores_add_up_to_the_next(family, method):
    network, pairs = tiny.network(family), PAIRS[1:4]
    found = {
        level: pc.attribute(network, pairs, method, level=level)
        for level in ("edge", "node", "neuron", "position")
    }

    def by_node(table, column="node"):
        return dict(
            table.group_by(column).agg(pl.sum("score")).filter(pl.col(column) != "input").rows()
        )

    nodes = by_node(found["node"])
    assert nodes == pytest.approx(by_node(found["edge"], "source"), abs=1e-4)
    assert nodes == pytest.approx(by_node(found["position"]), abs=1e-4)
    if (family, method) != ("gemma2", "eap-ig"):  # a norm after the MLP is linear only as a secant
        assert by_node(found["neuron"]) == pytest.approx(
            {n: nodes[n] for n in ("m0", "m1")}, abs=1e-4
        )
    for level in "edge", "node":
        each = pc.attribute(network, pairs, method, level=level, per_pair=True)["score"]
        assert np.allclose(each.to_numpy().reshape(3, -1).mean(0), found[level]["score"], atol=1e-4)


def test_a_neurons_score_is_its_change_times_its_gradient():
    model, prompter, seen = tiny.model().requires_grad_(), tiny.prompter(), []
    model.model.layers[0].mlp.down_proj.register_forward_pre_hook(lambda _, x: seen.append(x[0]))
    clean, ((answer,), (foil,)) = prompter.encode(PAIRS[0]["clean"], [" Peter", " John"], "")
    logits = model(torch.tensor([clean])).logits[0, -1]
    model(torch.tensor([prompter.encode(PAIRS[0]["corrupted"], [], "")[0]]))
    (gradient,) = torch.autograd.grad(logits[answer] - logits[foil], seen[0])
    found = pc.attribute(tiny.network(), PAIRS[:1], "eap", level="neuron").filter(node="m0")
    assert np.allclose(
        found["score"], ((seen[0] - seen[1]) * gradient).sum((0, 1)).detach(), atol=1e-5
    )


@pytest.mark.parametrize("method", ["eap-ig", "secant"])
def test_a_metric_may_be_a_function(network, method):
    def twice(logits, answer, foil):
        return 2 * (logits[answer].mean() - logits[foil].mean())

    own, named = (
        pc.attribute(network, PAIRS, method, metric=m)["score"] for m in (twice, "logit-diff")
    )
    assert np.allclose(own, 2 * named, atol=1e-4)


def test_statistics_by_hand():
    runs = pl.DataFrame({"pair": range(4), "clean": [2.0, 2, 4, 4], "circuit": [1.0, 3, 2, 6]})
    runs = runs.with_columns(corrupted=0.0, requested_edges=7, edges=5)
    (row,) = pc.summarise(runs).to_dicts()
    assert (row["faithfulness"], row["ndf"], row["ndf_low"], row["clusters"]) == (1, 0.5, 0.5, 4)
    assert pc.summarise(runs, PAIRS[:4])["clusters"][0] == 2
    (lead,) = pc.difference(runs.with_columns(circuit=0.9 * pl.col("clean")), runs).to_dicts()
    assert [lead[name] for name in ("faithfulness", "ndf", "ndf_low")] == pytest.approx(
        [-0.1, 0.4, 0.4]
    )
    ablated = runs.drop("circuit").with_columns(
        ablated=pl.col("clean") / 4, random=pl.col("clean") - 1
    )
    found = dict(pc.summarise(ablated)["statistic", "value"].rows())
    assert [found[name] for name in ("drop", "drop_share", "random_drop", "lead")] == [
        2.25,
        0.75,
        1,
        1.25,
    ]


def test_the_jackknife_of_a_mean_is_students_interval():
    values = np.array([0.4, 0.5, 0.45, 0.6, 0.55])
    found = jackknife(0.5, [np.delete(values, n).mean() for n in range(5)])
    assert found.high - 0.5 == pytest.approx(2.776 * values.std(ddof=1) / 5**0.5, rel=1e-3)


def test_overlap_counts_what_is_shared(network):
    halves = {"one": PAIRS[:6], "other": PAIRS[6:]}
    each = {
        n: pc.attribute(network, own, "secant", level="node", per_pair=True)
        for n, own in halves.items()
    }
    top = [
        set(t.group_by("node").agg(pl.sum("score").abs()).top_k(5, by="score")["node"])
        for t in each.values()
    ]
    found = pc.overlap(each, 50).filter(first="one", second="other")
    assert found["level"].to_list() == ["node", "head"] and found["ceiling"].count() == 2
    (row,) = found.filter(level="node").to_dicts()
    assert row["jaccard_low"] <= row["jaccard"] == len(top[0] & top[1]) / len(top[0] | top[1])
    circuits = {"a": ["a0.h0", "a0.h1", "m0"], "b": ["a0.h1", "m0"]}
    found = pc.overlap({n: pc.Circuit.from_nodes(own, network) for n, own in circuits.items()})
    assert found.filter(first="a", second="b")["jaccard"].to_list() == [2 / 3, 1 / 2]


@given(st.integers(0, 999))
def test_random_nodes_are_others_of_the_same_kind_and_layer(seed):
    graph = Graph(5, 6).of_nodes_only()
    own = graph.mask_of_nodes(["a1.h0", "a1.h4", "a3.h2", "m0"])
    drawn = np.array(graph.names)[matched_nodes(graph, own, np.random.default_rng(seed))]
    assert [name.partition(".")[0] for name in drawn] == ["a1", "a1", "m1", "a3"]
    assert not graph.mask_of_nodes(drawn)[own].any()


def test_the_commands(command, tiny_folder, tmp_path):
    pl.DataFrame(PAIRS).write_csv("p.csv")
    given = f"--model {tiny_folder} --pairs p.csv"
    status, output = command(f"ablate {given} --nodes a0.h1 m1 --by mean --out a.parquet")
    runs = pc.ablate(tiny_folder, PAIRS, ["a0.h1", "m1"], "mean")
    assert not status and pc.read_table("a.parquet").equals(runs)
    assert f"falls by {abs((runs['clean'] - runs['ablated']).mean()):.2f}" in output.replace(
        "−", ""
    )
    assert not command(f"attribute {given} --level node --out n.parquet")[0]
    assert not command(f"evaluate {given} --scores n.parquet --edges 3 --out r.parquet")[0]
    assert "Wrote 3 nodes" in command("circuit --scores n.parquet --edges 3 --out c.json")[1]


@pytest.mark.parametrize(
    "header",
    [
        ",clean,corrupted,correct_idx,incorrect_idx",
        "n,clean,corrupted,clean_answer_idx,corrupted_answer_idx",
    ],
)
def test_a_file_of_token_ids_equals_its_text_after_a_bos_token(network, tmp_path, header, capsys):
    answer, foil = (tiny.tokenizer().encode(label)[1] for label in (" Peter", " John"))
    (path := tmp_path / "ids.csv").write_text(
        f"{header}\n7,The Anna,The John,{answer}.0,[{foil}]\n"
    )
    text = [PAIRS[0] | {"clean": "<|begin|>The Anna", "corrupted": "<|begin|>The John"}]
    for pairs in path, pc.read_pairs(path):
        assert pc.attribute(network, pairs).equals(pc.attribute(network, text))
    assert capsys.readouterr().err.count("spell ' Peter' and ' John'") == 1
    for wrong, message in (
        ("47764", "row 2: its token ids are another model's"),
        ("1.5x", "row 2: the foil is not"),
        ('"1,234"', "row 2: the foil is not"),
    ):
        path.write_text(f"{header}\n7,The Anna,The John,{answer},{wrong}\n")
        with pytest.raises(pc.UserError, match=message):
            pc.attribute(network, path)


def test_plots_draw_their_tables_on_the_axes_that_they_are_given(network, scores):
    axes = Figure().subplots(1, 3)
    nodes = pc.attribute(network, PAIRS, "secant", level="node")
    image = pc.plots.heads(nodes, 9, axes[0]).images[0]
    assert image.get_array()[1, 2] == nodes.filter(node="a1.h2")["score"][
        0
    ] and image.get_clim() == (-9, 9)
    summary = pc.summarise(pc.evaluate(network, PAIRS, scores, [20, "100%"]))
    assert (
        pc.plots.curves(summary, "ndf", ax=axes[1]).lines[0].get_ydata().tolist()
        == summary["ndf"].to_list()
    )
    labels = ["appropriate", "inappropriate", "unstable", "appropriate"]
    judged = pl.DataFrame(
        {"infotype": [*"abab"], "recipient": "x", "use": [*"ppqq"], "label": labels}
    )
    assert pc.plots.votes(judged, ax=axes[2]).collections[0].get_array().tolist() == [
        [0, 1],
        [2, 0],
    ]


def test_a_studys_ablation_and_statistics_are_those_of_the_functions(finished, tiny_folder):
    folder = finished.results / "models/tiny"
    first, second = (
        pc.Circuit.from_scores(folder / "circuits" / task / "scores.parquet", "20%").as_nodes()
        for task in ("contrast-use", "control-valence")
    )
    assert (
        pc.read_results(finished.results, "ablations/nodes")["node"].to_list()
        == (first - second).nodes
    )
    pairs = pc.read_table(finished.results / TASK / "pairs.parquet").filter(
        "kept", split="evaluation"
    )
    stored = pc.read_results(finished.results, "ablations/summary").filter(by="mean")
    own = pc.summarise(pc.ablate(tiny_folder, pairs, first - second, "mean", random_draws=2), pairs)
    assert np.allclose(stored["value", "low", "high"], own["value", "low", "high"], atol=1e-3)
    curves = pc.read_results(finished.results, "curves")
    assert set(curves["study", "model", "seed"].rows()) == {("tiny", "tiny", 0)}
    with pytest.raises(pc.UserError, match="Did you mean 'curves'"):
        pc.read_results(finished.results, "curve")


@pytest.mark.slow
def test_a_study_of_several_seeds_says_how_far_their_circuits_agree(tmp_path, tiny_folder):
    changes = {"seed": [0, 3], "circuits": ["contrast-use"], "overlap": None}
    checkout = Checkout.create(tmp_path, tiny_folder, **changes)
    checkout.snakemake("--cores", "2")
    scores = pc.read_results(checkout.results, "scores")
    assert set(scores["task", "seed"].rows()) == {("contrast-use", 0), ("contrast-use", 3)}
    a, b = (pc.Circuit.from_scores(scores.filter(seed=seed), "20%") for seed in (0, 3))
    said = " ".join(json.loads((checkout.results / "verdict.json").read_text())["sentences"])
    assert a != b and f"in common {len(a & b) / len(a | b):.0%} of their edges" in said


@pytest.mark.reference
def test_the_tutorial(tmp_path, monkeypatch, capsys):
    (code,), names = blocks("tutorial.md", "python"), {}
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", os.environ.get("MPLBACKEND", "agg"))
    exec(code, names)
    assert len(code.splitlines()) < 40 and (tmp_path / "heads.pdf").stat().st_size > 1000
    assert re.search("secant(.|\n)*eap-ig", capsys.readouterr().out)
    found = dict(names["ablation"]["statistic", "low"].rows())
    assert len(names["shared"]) > 0 and found["lead"] > 0
