"""The fitted circuit, its corruptions and its explanation, against runs made apart."""

import html

import numpy as np
import polars as pl
import pytest
import torch

import privacy_circuits as pc
from privacy_circuits.attribution.discovery import apply_chat_template
from privacy_circuits.flows.changes import changes, topped_up
from privacy_circuits.flows.templates import Templates
from privacy_circuits.flows.wordings import Wordings
from privacy_circuits.queries import account
from privacy_circuits.queries.corruptions import sort_corruptions
from privacy_circuits.queries.pick import from_flows, from_pairs
from privacy_circuits.report.query_page import write_query_page
from tests import tiny

WORDS = list("abcdefghijklmnopqrstuvwxyz")
ROWS = [
    {"clean": "The river Anna and", "corrupted": f"The river {word} and"}
    | {"answer": " Peter", "foil": " John"}
    for word in WORDS
]
SIZES = ["20%", "50%", "100%"]


@pytest.fixture(scope="module")
def network():
    return tiny.network()


@pytest.fixture(scope="module")
def explained(network):
    return pc.explain(network, ROWS, SIZES, fit_steps=30, steps=2)


def with_role(explained, role):
    words = explained.found.corruptions.filter(role=role)["replacement"]
    return [ROWS[WORDS.index(word)] for word in words]


def test_only_unseen_corruptions_are_reported_and_others_choose_the_size(network, explained):
    roles = {role: with_role(explained, role) for role in ("fit", "validation", "test")}
    assert min(map(len, roles.values())) >= 2
    runs = explained.runs.filter(strategy="fitted")
    for role, column in ("validation", "validation_ndf"), ("test", "other_ndf"):
        each = (pc.evaluate(network, roles[role], explained.circuit(size)) for size in SIZES)
        assert runs[column].to_list() == pytest.approx(
            [pc.summarise(r)["ndf"][0] for r in each], abs=1e-3
        )
    assert runs["chosen"].arg_true()[0] == (runs["validation_ndf"] >= 0.8).arg_true()[0]
    tested = runs.filter("chosen")["other_ndf"][0]
    assert f"never saw, its NDF is {tested:.2f}" in " ".join(explained.lines())
    assert explained.circuit() == explained.circuit(runs.filter("chosen")["requested_edges"][0])


def test_the_fit_learns_and_the_corruptions_that_are_set_aside_cannot_reach_it(network, explained):
    unfitted = pc.explain(network, ROWS, SIZES, fit_steps=0, candidates=0)
    before, after = (
        pc.summarise(pc.evaluate(network, with_role(explained, "fit"), one.circuit("50%")))["ndf"][
            0
        ]
        for one in (unfitted, explained)
    )
    assert after > before
    rows = [row | {"other_corrupted": "The river bends twice and"} for row in ROWS]
    others = [row | {"other_corrupted": "The river Peter John and"} for row in ROWS]
    first, second = (
        pc.explain(network, r, SIZES, fit_steps=4, candidates=0) for r in (rows, others)
    )
    assert all(first.circuit(size) == second.circuit(size) for size in SIZES)
    assert first.runs["other_ndf"][0] != second.runs["other_ndf"][0]


def test_only_corruptions_that_open_a_real_gap_are_used(explained):
    tried = explained.found.corruptions.with_columns(gap=(pl.col("clean") - pl.col("corrupted")))
    used = tried.drop_nulls("role")["gap"]
    assert len(used) < len(tried) and used.abs().min() >= 0.15 and used.sign().n_unique() == 1


def test_one_corruption_is_untested_and_too_few_explain_nothing(network):
    alone = pc.explain(network, ROWS[:1], ["50%"], fit_steps=2, candidates=0)
    assert "It is untested" in " ".join(alone.lines()) and alone.runs["other_ndf"].count() == 0
    model = tiny.model()
    model.lm_head.weight /= 1000
    with pytest.raises(pc.UserError, match=r"only 0 of its 26 corruptions .* nothing to explain"):
        pc.explain(tiny.Network(model, tiny.prompter()), ROWS, ["50%"])


def test_switching_the_neurons_off_equals_zeroing_their_weights(explained):
    model, tokenizer = tiny.model(), tiny.tokenizer()
    answer, foil = (tokenizer.encode(label)[1] for label in (" Peter", " John"))

    def gap():
        prompts = [
            [row[side] for row in with_role(explained, "test")] for side in ("clean", "corrupted")
        ]
        ids = [
            [tokenizer.encode(text, add_special_tokens=False) for text in own] for own in prompts
        ]
        logits = [torch.stack([model(torch.tensor([i])).logits[0, -1] for i in own]) for own in ids]
        change = logits[0] - logits[1]
        return (change[:, answer] - change[:, foil]).mean().item()

    whole, path = gap(), explained.found.path
    for name in path.filter(kind="neuron")["unit"]:
        layer, neuron = map(int, name[1:].split(".n"))
        model.model.layers[layer].mlp.down_proj.weight[:, neuron] = 0
    assert path.filter(kind="switched off")["share"][0] == pytest.approx(
        1 - gap() / whole, abs=1e-3
    )
    assert path.filter(kind="neuron")["share"].is_sorted(descending=True)


@pytest.mark.parametrize("reached, doubted", [(0.0, True), (0.79, True), (0.8, False)])
def test_a_page_says_when_its_circuit_does_not_hold(network, explained, tmp_path, reached, doubted):
    found = explained.found._replace(runs=explained.runs.with_columns(other_ndf=reached))
    write_query_page(page := tmp_path / "query.html", network.graph, "<b>It</b>", found)
    assert ("no full explanation" in page.read_text()) == doubted
    assert html.escape("<b>It</b>") in page.read_text()


def test_a_flow_is_corrupted_in_the_part_that_moves_the_answer_most(network):
    flows, templates = pc.read_scenarios("contexts"), Templates.load("default")
    judged = pl.DataFrame({"rating": np.zeros(len(flows)), "bias": np.arange(len(flows)) == 5})
    asked = templates.question, templates.labels, Wordings.load("smoke")
    rows = from_flows(flows, judged.cast(float), *asked, [], 1, 2)
    own = flows.row(5, named=True)
    assert set(rows["query"]) == {5} and rows["part"].null_count() == 1
    for part, phrase, replacement, changed in (
        rows["part", "phrase", "replacement", "changed"].drop_nulls().rows()
    ):
        assert phrase == own[part] and changed == own["text"].replace(phrase, replacement)
        assert not {"he", "him", "his"} & set(replacement.split())
    model = tiny.model()
    model.lm_head.weight *= 10
    network = tiny.Network(model, tiny.prompter())
    found = sort_corruptions(network, apply_chat_template(network.prompter, rows), True, 0)
    effects = found.table.group_by("part").agg(gap=(pl.col("clean") - pl.col("corrupted")).mean())
    part, effect = effects.sort(pl.col("gap").abs()).row(-1)
    assert effect > 0 and set(found.table.drop_nulls("role")["part"]) == {part}
    assert found.with_role("fit")["changed"][0] in found.paraphrases["corrupted"][0]


@pytest.mark.parametrize("margin, barely", [(5.0, True), (0.5, False)])
def test_it_says_first_when_the_answer_barely_depends_on_the_flow(margin, barely):
    table = pl.DataFrame({"part": ["use", "use", "sender"], "phrase": ["to help", "to help", "Al"]})
    table = table.with_columns(clean=margin, corrupted=margin - pl.Series([1.0, 0.6, -0.1]))
    first, second = account.on_the_answer(
        table.with_columns(answer=pl.lit(" fine"), foil=pl.lit(" bad"))
    )
    assert first.startswith("The model's answer barely depends") == barely
    assert "the use, “to help”, 0.80 towards “fine”; the sender, “Al”, 0.10 towards “bad”" in second


def test_a_file_lends_its_corrupting_words_but_none_that_is_in_the_prompt():
    names = [("Al", "Bo"), ("Cy", "Di"), ("Ed", "Al")]
    pairs = [
        ROWS[0] | {"clean": f"{a} met {a}.", "corrupted": f"{a} met {b}.", "query": a}
        for a, b in names
    ]
    rows = from_pairs(pc.read_pairs(pairs), 1, 0, 5, 0)
    assert rows["corrupted"].to_list() == ["Al met Bo.", "Al met Di."]


def test_a_small_policys_values_are_topped_up_with_shipped_ones():
    readers = ["a doctor", "a bank"]
    rows = [{"infotype": "a scan", "recipient": reader, "use": "help"} for reader in readers]
    flows = pc.read_scenarios(rows, template="A clinic sends {infotype} to {recipient} to {use}.")
    found = topped_up(text := flows["text"][0], changes(text, flows))
    assert {(change.parameter, change.old) for change in found} == {("recipient", "a doctor")}
    assert found[0].new == "a bank" and len({change.text for change in found}) == len(found) > 24
    assert "A clinic sends a scan to a stalker to help." in [change.text for change in found]
