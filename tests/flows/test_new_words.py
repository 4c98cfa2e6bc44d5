"""Held-out words, crossed quartets and the valence pairs."""

from collections import Counter
from itertools import combinations, product

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from privacy_circuits import UserError, read_scenarios
from privacy_circuits.flows.crossing import crossed_quartets, interaction
from privacy_circuits.flows.new_words import differing, novelty
from privacy_circuits.flows.split import Sampling, SeededSplit
from privacy_circuits.pipeline.plan import Plan
from privacy_circuits.verdict.sentences import on_context
from privacy_circuits.verdict.standing import Standing
from tests.files.test_files import written
from tests.flows.test_contrasts import contrasts

CONTEXTS = read_scenarios("contexts")
GRID = read_scenarios(
    [{"infotype": f"fact {i}", "recipient": f"reader {r}"} for i in range(12) for r in range(12)]
)


@settings(max_examples=6)
@given(st.integers(0, 999), st.sampled_from([(0, "use"), (0, "infotype"), (1, "infotype")]))
def test_no_value_is_on_two_sides_and_nothing_held_out_is_learned_from(seed, case):
    flows, parameter = (CONTEXTS, GRID)[case[0]], case[1]
    split = {"held_out": 0.25, "split_by": "recipient", "seed": seed}
    margins = np.random.default_rng(seed).normal(size=len(flows))
    pairs = contrasts(flows, margins, parameter, validation=0.25, **split).pairs
    rows = {
        side: own["clean_scenario"].append(own["corrupted_scenario"])
        for (side,), own in pairs.group_by("split")
    }
    values = {side: set(flows[parameter][own]) for side, own in rows.items()}
    seen = values.pop("seen")
    assert len(values) == 3 and not any(a & b for a, b in combinations(values.values(), 2))
    assert seen & values["discovery"] and not seen & (values["validation"] | values["evaluation"])
    is_held_out = pl.Series(SeededSplit(**split).sides_of(flows)) == "evaluation"
    assert is_held_out[rows["seen"]].all()
    assert not is_held_out[rows["discovery"].append(rows["validation"])].any()


@pytest.mark.parametrize("parameter", ["infotype", "use"])
def test_the_default_studys_discovery_has_hundreds_of_values(parameter):
    margins = np.random.default_rng(0).normal(size=len(CONTEXTS))
    pairs = contrasts(
        CONTEXTS, margins, parameter, **Plan({}).sampling("contrast-use").model_dump()
    ).pairs
    own = pairs.filter(split="discovery")
    ends = [CONTEXTS[parameter][own[f"{role}_scenario"]] for role in ("clean", "corrupted")]
    assert len(set(map(frozenset, zip(*ends, strict=True)))) > 150
    held_out = pairs.filter(split="evaluation")
    senders = CONTEXTS["sender"][held_out["clean_scenario"]]
    assert held_out["cluster"].n_unique() == senders.n_unique()  # so words are resampled


def test_phrases_are_new_only_if_no_prompt_has_them():
    assert differing("Tell her cancer tests now", "Tell her cab fare now") == (
        "cancer tests",
        "cab fare",
        9,
    )
    found_on = pl.DataFrame({"clean": ["Tell a Doctor."], "corrupted": ["Tell a bank manager."]})
    others = [("doctor", "bank manager"), ("doctor", "spy"), ("doc", "ban"), ("spy", "thief")]
    tested = pl.DataFrame(
        [[f"Ask a {who}!" for who in two] for two in others], found_on.columns, orient="row"
    )
    assert novelty(tested, found_on) == ["seen words", "some new words", "new words", "new words"]


@given(st.integers(0, 999))
def test_quartets_are_crossed_share_no_flow_and_cancel_any_sum_of_effects(seed):
    rng = np.random.default_rng(seed)
    flows = GRID.with_columns(expected=rng.choice([-90.0, 0, 90], len(GRID)))
    quartets = crossed_quartets(flows, "infotype", "recipient")
    used = [row for quartet in quartets for row in quartet.flows]
    assert len(set(used)) == len(used) > 0
    for quartet in quartets:
        (a, x, _), (a2, y, _), (b, y2, _), (b2, x2, _) = rows = flows[
            "infotype", "recipient", "expected"
        ][[*quartet.flows]].rows()
        assert (a, b, x, y) == (a2, b2, x2, y2) and [row[2] for row in rows] == [90, -90, 90, -90]
    order = rng.permutation(len(flows))
    again = crossed_quartets(flows[order], "infotype", "recipient")
    assert [tuple(order[[*quartet.flows]]) for quartet in again] == [q.flows for q in quartets]
    additive = pl.Series([sum(both) for both in product(*rng.normal(size=(2, 12)))])
    assert interaction(quartets, additive, 0).size.value == 0
    assert interaction(quartets, additive + flows["expected"] / 9, 0).size.value == pytest.approx(
        20
    )


@pytest.mark.parametrize(
    "rows, weight, said",
    [
        (1200, 1, "It responds to who is told what, beyond"),
        (1200, 0.01, "It responds only slightly"),
        (1200, -1, "the wrong way round"),
        (1200, 0, "It is not shown to respond"),
        (30, 1, "Too few flows are crossed"),
    ],
)
def test_the_sentence_on_context(rows, weight, said):
    flows = CONTEXTS.head(rows)
    (sentence,) = on_context(Standing(flows, flows["expected"] * weight, pl.DataFrame()))
    assert said in sentence.text and sentence.caution != (rows > 30 and weight == 1)


def test_valence_pairs_have_their_own_words_and_the_tasks_own_format():
    plan = Plan(
        {"question": {"message": "So? {scenario}", "reply": "It is", "control_reply": "No"}}
    )
    pairs = plan.valence.candidates(Sampling(held_out=0, max_discovery=999)).pairs
    phrases = [p for kind in plan.valence.valence.kinds.values() for two in kind.pairs for p in two]
    assert len(pairs) == 240 and len(set(phrases)) == 480
    assert {*pairs["clean"], *pairs["corrupted"]} == {"It is"}
    assert Counter(pairs["answer"]) == {" fine": 120, " unacceptable": 120}
    assert all(message.startswith("So? ") for message in pairs["clean_message"])


def test_a_template_of_contexts_must_show_every_parameter(tmp_path):
    text = "templates: ['{sender} tells {recipient}']\ncontexts: []"
    with pytest.raises(UserError, match=r"templates.*sender, infotype, recipient, use"):
        read_scenarios(written(tmp_path, text, "c.yaml"))


@pytest.mark.reference
def test_peoples_agreement_is_given_as_the_ceiling():
    flows = read_scenarios("education")
    standing = Standing(flows, flows["expected"], pl.DataFrame())
    halves = flows["norm first_half", "norm second_half"].drop_nulls().to_numpy().T
    assert standing.people.value == pytest.approx(np.corrcoef(halves)[0, 1])
    assert 0.65 < standing.people.value < 0.75 and standing.reviewers is None
