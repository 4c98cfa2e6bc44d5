"""Edits against the slow oracle and plain transformers, and the search against a planted bias."""

import dataclasses
import subprocess
import sys

import numpy as np
import polars as pl
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from privacy_circuits import attribute, read_scenarios
from privacy_circuits.attribution.network import Network
from privacy_circuits.circuits.graph import Graph
from privacy_circuits.circuits.variants import Variant
from privacy_circuits.editing.assessment import Assessment, next_token_logprobs
from privacy_circuits.editing.edited_model import EditedModel
from privacy_circuits.editing.edits import INTERVENTIONS, NO_EDIT, weakened
from privacy_circuits.editing.evidence import compare, winner
from privacy_circuits.editing.export import export, fold
from privacy_circuits.editing.fit import Fit, Validation
from privacy_circuits.editing.gate import CHECKS, OWN, Limits
from privacy_circuits.editing.interventions import make_edit
from privacy_circuits.editing.mixture import IN_DOUBT, SET, WEIGHT, with_task_parts
from privacy_circuits.editing.outcome import Outcome
from privacy_circuits.editing.patch_data import PART, PARTS, PatchData, read_passages, split_flows
from privacy_circuits.editing.recalibration import Recalibration
from privacy_circuits.editing.search import Search
from privacy_circuits.editing.settings import Fitting, Searching
from privacy_circuits.editing.targets import all_nodes, by_name, from_circuits, random_like
from privacy_circuits.errors import UserError
from privacy_circuits.flows.split import SeededSplit
from privacy_circuits.flows.wordings import Wordings
from privacy_circuits.models.hub import pin_model
from privacy_circuits.resume import Shards
from tests import tiny
from tests.oracle import Oracle

IDS = [1, 20, 21, 22, 7, 8, 0, 5, 9]
PASSAGES = ["The river bends twice before the old stone bridge.", "A grey cat was asleep."]
NODES = ["a0.h1", "a1.h2", "m0"]
WORDINGS = Wordings.load("smoke").model_copy(update={"scale": tiny.SCALE})
FLOWS = read_scenarios("smoke")


class OwnPassages(PatchData):
    passages = property(lambda self: PASSAGES)
    chats = property(lambda self: [])


MATERIAL = OwnPassages(part="", wordings=WORDINGS, protocol={}, text="", content="")
EAP_IG = Variant("eap-ig", "logit-diff")


def fit_on(network, flows=FLOWS, steps=3, anchor_weight=0.0, checked=None, **others):
    flows, checked = (with_task_parts(t) for t in (flows, flows if checked is None else checked))
    flows, checked = (
        t.with_columns(t["expected"].is_null().alias(IN_DOUBT), **{SET: pl.lit(OWN), WEIGHT: 1.0})
        for t in (flows, checked)
    )
    validation = Validation(checked, WORDINGS)
    given = network.prompter, MATERIAL, flows, Fitting(steps=steps), 0, validation
    return Fit(*given, anchor_weight=anchor_weight, **others)


def edit_of(network, intervention, targets, fit=None):
    return make_edit(network, intervention, targets, fit or fit_on(network))[0]


def assessment_of(network):
    return Assessment.on(tiny.batched(network, 150), MATERIAL)


def logprobs(model):
    return next_token_logprobs(model, [*IDS, 0])


@pytest.mark.parametrize("family", tiny.FAMILIES)
def test_an_empty_patch_changes_nothing(family):
    network, plain = tiny.network(family), tiny.model(family)
    edited, assessment = EditedModel(network, NO_EDIT), assessment_of(network)
    ratings = [
        assessment.ratings(model, FLOWS.head(3))["rating"].to_list() for model in (edited, plain)
    ]
    assert ratings[0] == pytest.approx(ratings[1], abs=1e-2)
    ids = torch.tensor([network.prompter.plain(PASSAGES)[0]])
    tokens, loss = assessment.losses(edited).row(0)
    assert loss / tokens == pytest.approx(plain(ids, labels=ids).loss.item(), abs=1e-4)


@pytest.mark.parametrize("family", ["llama", "qwen2", "gpt2", "gpt_neox"])
@pytest.mark.parametrize("intervention", ["zero", "mean"])
def test_ablation_of_nodes_equals_the_oracles_of_all_their_edges(family, intervention):
    network, oracle = tiny.network(family), Oracle(tiny.model(family))
    edit = edit_of(network, intervention, by_name(network.graph, NODES))
    runs = [oracle.run(oracle.embed(ids[:-1]))[1] for ids in network.prompter.plain(PASSAGES)]

    def on_edge(edge, output):
        if edge[0] not in NODES:
            return output
        mean = torch.cat([run[edge[0]][1:] for run in runs]).mean(0)
        return 0 * output + mean * (intervention == "mean")

    expected = oracle.run(oracle.embed(IDS), on_edge)[0].log_softmax(-1).float()
    torch.testing.assert_close(logprobs(EditedModel(network, edit)), expected, atol=2e-4, rtol=0)


@pytest.mark.parametrize("family", tiny.FAMILIES)
@pytest.mark.parametrize("intervention", INTERVENTIONS)
def test_folded_weights_give_the_edited_logits(family, intervention):
    network, plain = tiny.network(family), tiny.model(family)
    edit = edit_of(network, intervention, by_name(network.graph, NODES))
    edit = weakened(edit, 30)  # so that three steps' update is large
    expected = logprobs(EditedModel(network, edit))
    assert (logprobs(plain) - expected).abs().max() > 0.01
    fold(plain, network.shape, edit)
    torch.testing.assert_close(logprobs(plain), expected, atol=2e-4, rtol=0)


def test_a_mean_is_not_exported_where_no_bias_can_hold_it(tmp_path):
    network, source = tiny.network("qwen2"), pin_model(str(tiny.save(tmp_path / "source", "qwen2")))
    with pytest.raises(UserError, match="needs a bias"):
        export(source, tmp_path / "out", edit_of(network, "mean", by_name(network.graph, NODES)))


def test_the_checkpoint_loads_without_our_code_and_the_source_is_unchanged(tmp_path):
    source, network = tiny.save(tmp_path / "source"), tiny.network()
    pinned = pin_model(str(source))
    edit = edit_of(network, "mean", by_name(network.graph, NODES))
    export(pinned, tmp_path / "out", edit)
    assert len({path.stat().st_mode for path in (tmp_path / "out").iterdir()}) == 1
    script = (
        "import sys, torch, transformers as t; sys.modules['privacy_circuits'] = None;"
        "t.AutoTokenizer.from_pretrained('out'); m = t.AutoModelForCausalLM.from_pretrained('out');"
        f"torch.save(m(torch.tensor([{IDS}])).logits[0].detach(), 'logits.pt')"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    loaded = torch.load(tmp_path / "logits.pt").log_softmax(-1)
    torch.testing.assert_close(loaded, logprobs(EditedModel(network, edit)), atol=1e-3, rtol=0)
    assert pin_model(str(source)).revision == pinned.revision


@pytest.fixture(scope="module")
def planted():
    """A model whose heads are quiet sets the norms. In its twin, two heads push the verdict."""
    healthy, biased, prompter = tiny.model("qwen2"), tiny.model("qwen2"), tiny.prompter()
    labels = [prompter.tokenizer.encode(w)[1] for w in (" appropriate", " inappropriate")]
    direction = biased.lm_head.weight[labels[0]] - biased.lm_head.weight[labels[1]]
    for layer in [*healthy.model.layers, *biased.model.layers]:
        layer.self_attn.o_proj.weight *= 0.001
        layer.self_attn.v_proj.bias[:] = 1  # so that the planted heads push the same way
    columns = slice(16, 32)  # heads 2 and 3
    healthy.model.layers[1].self_attn.o_proj.weight[:, columns] = 0
    biased.model.layers[1].self_attn.o_proj.weight[:, columns] = 0.05 * direction[:, None]
    network = Network(biased, prompter)
    flows = read_scenarios("builtin").sample(36, seed=0)
    rated = assessment_of(network).ratings(healthy, flows)
    return network, flows.with_columns(expected=rated["rating"])


@pytest.mark.parametrize("ranking", ["circuits", "gradient"])
def test_a_planted_bias_is_found_and_removed(planted, ranking):
    network, flows = planted
    fit, validation, unseen = flows[:20], flows[20:28], flows[28:]
    targets = all_nodes(network.graph)
    if ranking == "circuits":
        texts = [f"{text} This scenario is" for text in fit["text"]]
        pairs = pl.DataFrame({"clean": texts[:1], "corrupted": texts[1:2]})
        pairs = pairs.with_columns(answer=pl.lit(" appropriate"), foil=pl.lit(" inappropriate"))
        scores = attribute(network, pairs)["score"].to_numpy()
        targets = from_circuits(network.graph, [(scores, EAP_IG)], "union", 80)
    targets = targets.filter(pl.col("source").str.starts_with("a"))
    assessment = assessment_of(network)
    settings = Searching(interventions="zero", sizes=[1, 2, 4], perplexity_budget="1e9%")
    fitting = fit_on(network, fit, checked=validation)
    edit = Search(network, fitting, assessment, settings, Shards()).run(targets, ranking)[1]
    assert set(edit.head(2)["source"]) == {"a1.h2", "a1.h3"}
    before, after = (
        (assessment.ratings(EditedModel(network, e), unseen)["rating"] - unseen["expected"])
        .abs()
        .mean()
        for e in (NO_EDIT, edit)
    )
    assert after < before / 5 and before > 5


def test_an_ablation_baseline_takes_the_nodes_that_cause_the_bias_or_none(planted, monkeypatch):
    monkeypatch.setattr(Search, "_loss", lambda self, edit: 0.1 * len(edit))
    network, flows = planted
    heads = all_nodes(network.graph).filter(pl.col("source").str.starts_with("a"))

    def ablated(budget):
        fit = fit_on(network, flows, checked=flows[:6])
        settings = Searching(perplexity_budget=budget)
        search = Search(network, fit, assessment_of(network), settings, Shards())
        return search.best_ablation("zero", heads)

    edit = ablated("50%")  # which four nodes stay within
    assert len(edit) == 4 and set(edit.head(2)["source"]) == {"a1.h2", "a1.h3"}
    assert set(edit["gain"]) == {0} and ablated("1%").is_empty()


def test_a_patch_over_the_budget_is_never_chosen(planted):
    network, flows = planted
    targets = by_name(network.graph, ["a1.h2", "a1.h3"])

    def chosen(budget):
        choices = Searching(interventions="zero", perplexity_budget=budget), Shards()
        search = Search(
            network, fit_on(network, checked=flows[:6]), assessment_of(network), *choices
        )
        search._loss = lambda edit: 0.1 * len(edit)
        return len(search.run(targets, "names")[1])

    assert (chosen("25%"), chosen("20%")) == (2, 0)  # e^0.2 is 22% more


def test_a_fit_over_the_budget_is_weakened_and_says_how_far(planted):
    network, flows = planted
    fit, targets = fit_on(network, flows, 3, checked=flows[:6]), by_name(network.graph, ["m1"])

    def found(budget):
        choices = Searching(perplexity_budget=budget), Shards()
        search = Search(network, fit, assessment_of(network), *choices)
        search._perplexity_change = lambda edit: np.abs(edit["writes"].to_list()).sum()
        return search.run(targets, "names")[0].row(1, named=True)

    whole = found("1e9%")
    weaker = found(f"{60 * whole['perplexity_change']}%")
    assert (whole["strength"], weaker["strength"]) == (1, 0.5)
    assert weaker["perplexity_change"] == pytest.approx(whole["perplexity_change"] / 2, rel=1e-3)


def test_the_anchor_keeps_general_text_closer(monkeypatch):
    monkeypatch.setattr("privacy_circuits.editing.caution._ROUNDS", 0)  # so no last move
    network = tiny.network()
    ids = network.prompter.plain(PASSAGES)[0]
    before = next_token_logprobs(EditedModel(network, NO_EDIT), ids)

    def divergence(weight):
        fit = fit_on(network, steps=60, anchor_weight=weight)
        edit = edit_of(network, "circuit-lora", all_nodes(network.graph), fit)
        after = next_token_logprobs(EditedModel(network, edit), ids)
        return (before.exp() * (before - after)).sum(-1).mean()

    assert divergence(100) < divergence(0) / 5


@given(st.integers(0, 1000), st.sampled_from([[], ["recipient"], ["infotype", "use"]]))
def test_evaluation_flows_are_exactly_those_that_discovery_held_out(seed, by):
    scenarios = read_scenarios("builtin")
    split = SeededSplit(split_by=by, seed=seed)
    flows, sides = split_flows(scenarios, split), pl.Series(split.sides_of(scenarios))
    assert (flows[PART] == "evaluation").to_list() == (sides == "evaluation").to_list()
    assert flows.n_unique([*(by or ["text"]), PART]) == flows.n_unique(by or ["text"])
    assert set(flows[PART]) == set(PARTS)


def test_no_passage_serves_two_parts(tmp_path):
    (tmp_path / "own.txt").write_text("one a\nb\n\ntwo c\n\n\none a b\n\nthree d\n\nfour e")
    assert read_passages(str(tmp_path / "own.txt")) == {
        "fit": ["one a b", "four e"],
        "validation": ["two c"],
        "evaluation": ["three d"],
    }


def test_circuits_combine_by_hand():
    graph = Graph(1, 1)  # input → q, k, v, m0, logits; a0.h0 → m0, logits; m0 → logits
    names = [" ".join(edge).strip() for edge in graph.edge_table().rows()]

    def scores(**given):
        return np.array([given.get(n.replace(" ", "_").replace(".", ""), 0.0) for n in names])

    tasks = [scores(input_a0h0_v=3, m0_logits=-1), scores(m0_logits=2, input_logits=1)]
    tasks = [(values, EAP_IG) for values in tasks]
    found = {
        how: from_circuits(graph, tasks, how, 75) for how in ("union", "intersection", "difference")
    }
    assert found["union"]["source"].to_list() == ["m0", "a0.h0"]
    assert found["intersection"].rows() == [("m0", None, None)]
    assert found["difference"].rows() == [("a0.h0", None, None)]


@pytest.mark.parametrize("layers, shared", [(6, 0), (4, 0), (3, 1), (2, 2)])
def test_random_targets_match_in_kind_and_lie_elsewhere_where_there_is_room(layers, shared):
    graph = Graph(layers, 4)
    own = by_name(graph, [*NODES, "m1"])
    drawn = random_like(graph, own, [0])
    assert drawn.is_unique().all()
    assert sorted(name[0] for name in drawn["source"]) == ["a", "a", "m", "m"]
    assert len(set(drawn.rows()) & set(own.rows())) == shared


@pytest.mark.parametrize("node", ["a9.h0", "logits"])
def test_unknown_names_are_refused(node):
    with pytest.raises(UserError, match="the model has no"):
        by_name(Graph(2, 4), [node])


def test_evidence_and_verdict_by_hand():
    norms = np.tile([-60.0, -40, 40, 60], 5)
    flows = pl.DataFrame({"expected": norms}).with_columns(
        text=pl.int_range(20).cast(str), telling=pl.lit("original"), draw=0
    )
    flows = flows.with_columns(
        quartet=pl.int_range(20) // 4, crossing=(pl.int_range(20) // 4).cast(str)
    )
    before = flows.with_columns(rating=pl.col("expected") / 2 + 50)
    arms = {
        "none": before,
        "patch": flows.with_columns(rating=pl.col("expected") - 45),
        "recalibration": Recalibration.fit(before)(before),
        "random": pl.concat(
            flows.with_columns(rating=pl.col("expected") + miss, draw=draw)
            for draw, miss in enumerate([25, 55, 55])
        ),
    }
    losses = {
        a: pl.DataFrame({"tokens": [10, 30], "loss": [20.0, 60 + (a == "patch")]}) for a in arms
    }
    ratings = pl.concat(table.with_columns(arm=pl.lit(arm)) for arm, table in arms.items())
    search = pl.DataFrame(
        {"intervention": ["none", "zero"], "size": [0, 3], "chosen": [False, True]}
    )
    validation = ratings.filter(draw=0).with_columns(perplexity_change=0.0, capped_at=None)
    gate = pl.DataFrame(schema=CHECKS).with_columns(arm=pl.lit("patch"))
    verdict = Outcome(
        search, compare(ratings, losses, 0), 0.02, gate, winner(validation, Limits(), 0, "winner")
    )
    assert verdict.exported == "patch"  # since a recalibration changes no weights
    deviations = [verdict.of(arm, "mean_absolute_deviation").value for arm in arms]
    assert deviations == pytest.approx([50, 45, 0, 45], abs=1e-9)
    assert verdict.of("patch", "new_refusals").value == 0.5
    # The patch refuses half of the fine flows, and the line gets every flow right.
    assert verdict.of("recalibration", "balanced_accuracy_minus_patch").value == 0.25
    silent = (pl.col("arm") == "recalibration") & (pl.col("expected") < 0)
    unanswered = ratings.with_columns(pl.when(~silent).then("rating"))
    found = compare(unanswered, losses, 0).filter(statistic="balanced_accuracy_minus_patch")
    assert found.filter(arm="recalibration")["value"].item() == -0.25  # 0.5 against 0.75
    assert verdict.of("patch", "perplexity_change").value == pytest.approx(np.expm1(1 / 40))
    words = " ".join(verdict.sentences())
    assert "than 2 of 3 random draws: the circuit is not shown to be a better place" in words
    assert "over the budget of 2%" in words and not verdict.is_shown_to_help
    assert "no better than random targets; worse than recalibration" in words
    assert "cap on minutes" not in words
    # In each quartet the fitting norms are 100 above the crossed ones. The base has half of that.
    assert "was rated 50.0 [50.0, 50.0] points above" in words and "now 100.0 [100.0" in words
    capped = verdict.winner.with_columns(capped_at=pl.when(pl.col("arm") == "patch").then(12))
    sentences = dataclasses.replace(verdict, winner=capped).sentences()
    assert "The cap on minutes ended the fit of the patch after 12 steps" in " ".join(sentences)
