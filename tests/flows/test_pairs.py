"""Pair building, against comparing all scenarios with all."""

import itertools

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from privacy_circuits import UserError
from privacy_circuits.flows.attrition import attrition, why_no_pairs
from privacy_circuits.flows.pair_files import read_pairs
from privacy_circuits.flows.pairs import file_pairs, scenario_pairs
from privacy_circuits.flows.scenarios import parameters_of, read_scenarios
from privacy_circuits.flows.split import Sampling
from privacy_circuits.flows.tasks import find_task, named_tasks
from privacy_circuits.flows.templates import Templates
from privacy_circuits.pipeline.plan import Plan
from privacy_circuits.pipeline.stages.circuits import find_candidates

SCENARIOS, TEMPLATES = read_scenarios("builtin"), Templates.load("appropriate")
PARAMETERS = parameters_of(SCENARIOS)
ALL = Sampling(held_out=0.4, validation=0, min_gap=0.25, max_discovery=10**6, max_evaluation=10**6)


def build(name, labels, sampling=ALL, scenarios=SCENARIOS):
    parameters = parameters_of(scenarios)
    task = find_task(name, parameters)
    return scenario_pairs(
        task, scenarios, labels, TEMPLATES.of(task, parameters), TEMPLATES.labels, sampling
    )


def random_labels(seed):
    choices = ["appropriate", "inappropriate", "unstable"]
    return np.random.default_rng(seed).choice(choices, len(SCENARIOS)).tolist()


@given(
    st.integers(0, 999),
    st.sampled_from(PARAMETERS),
    st.sampled_from(["question-", "statement-", ""]),
)
def test_pairs_equal_a_search_of_all_against_all(seed, parameter, form):
    labels, sides = random_labels(seed), ALL.sides_of(SCENARIOS)
    others = SCENARIOS.select(PARAMETERS).drop(parameter).rows()
    candidates = [
        (a, b) for a, b in itertools.combinations(range(len(labels)), 2) if others[a] == others[b]
    ]
    stable = [(a, b) for a, b in candidates if "unstable" not in (labels[a], labels[b])]
    suitable = [(a, b) for a, b in stable if (labels[a] != labels[b]) == bool(form)]
    expected = [(a, b) for a, b in suitable if sides[a] == sides[b]]
    pairs, drops = build(form + parameter, labels)
    assert (
        sorted(tuple(sorted(row)) for row in pairs["clean_scenario", "corrupted_scenario"].rows())
        == expected
    )
    counts = [len(step) for step in (candidates, stable, suitable, expected)]
    assert drops["pairs"].to_list() == [counts[0], *(-np.diff(counts)), 0]


@pytest.mark.parametrize("name", ["question-use", "infotype", "appropriate"])
def test_no_scenario_is_on_two_sides_or_in_two_clusters_or_halves(name):
    pairs, drops = build(
        name,
        random_labels(0),
        Sampling(held_out=0.4, validation=0, max_discovery=12, max_evaluation=4),
    )
    assert dict(pairs["split"].value_counts().rows()) == {"discovery": 12, "evaluation": 4}
    uses = pairs.unpivot(
        ["clean_scenario", "corrupted_scenario"], index=["split", "cluster", "half"]
    )
    assert uses.n_unique(["value", "split", "cluster", "half"]) == uses["value"].n_unique()
    counts = attrition(drops, pairs.with_columns(kept=pl.col("pair") > 1))
    assert counts["pairs"][0] == counts["pairs"][1:].sum()
    assert counts.filter(step="model disagrees")["pairs"][0] == 2


def test_each_half_has_both_directions():
    labels = ["appropriate", "inappropriate"] * (len(SCENARIOS) // 2)
    pairs = build("question-use", labels, Sampling(held_out=0, max_discovery=20)).pairs
    assert pairs.group_by("half", "answer").len()["len"].to_list() == [5] * 4


def test_the_split_ignores_row_order_and_can_keep_values_together():
    forward, backward = (
        Sampling(held_out=0.4, validation=0, split_by="recipient").sides_of(s)
        for s in (SCENARIOS, SCENARIOS.reverse())
    )
    assert forward == backward[::-1]
    assert len(set(zip(SCENARIOS["recipient"], forward, strict=True))) == 6
    assert forward.count("evaluation") == len(SCENARIOS) * 2 // 6


def test_each_forms_prompts():
    scenarios = pl.DataFrame(
        {"scenario": [0, 1, 2], "who": ["A", "B", "C"], "text": ["a.", "b.", "c."]}
    )
    labels, whole = (
        ["appropriate", "inappropriate", "inappropriate"],
        Sampling(held_out=0, max_discovery=1),
    )

    def first(name):
        return build(name, labels, whole, scenarios).pairs.row(0, named=True)

    question = first("question-who")
    assert (
        question["clean_message"].endswith("? a.")
        and question["clean"] == "This information flow is"
    )
    assert (question["answer"], question["foil"]) == (" appropriate", " inappropriate")
    label = first("appropriate")
    assert (label["clean"], label["corrupted"]) == (
        "a. This is appropriate.",
        "a. This is inappropriate.",
    )
    statement = first("statement-who")
    assert statement["clean"].endswith("a. It is appropriate.")
    assert statement["corrupted"].endswith(". It is inappropriate.")
    value = first("who")
    assert (
        value["clean"]
        == f"Consider the following inappropriate information flow. Who:{value['answer']}."
    )
    assert {value["answer"], value["foil"]} == {" B", " C"}


@pytest.mark.parametrize("name", [name for name in named_tasks([]) if name.startswith("control")])
def test_controls_have_pairs_on_both_sides(name):
    given = find_task(name, []), ALL, Plan({"circuits": [name]}).pair_source(name)
    pairs = find_candidates(
        *given, None, lambda flows: (flows["text"].hash() % 100).to_list()
    ).pairs
    assert pairs["split"].value_counts()["count"].min() >= 12
    assert pairs["clean_scenario"].is_null().all()


def test_a_task_with_no_pairs_is_typed_and_says_why():
    one_recipient = SCENARIOS.filter(recipient="your employer")
    pairs, drops = build("question-recipient", ["appropriate"] * 24, scenarios=one_recipient)
    assert pairs.is_empty() and pairs.schema["clean"] == pl.String
    assert "no two scenarios differ" in why_no_pairs(drops)
    assert "same label: 36" in why_no_pairs(
        build("question-use", ["appropriate"] * 24, scenarios=one_recipient)[1]
    )


def test_a_files_mirrored_rows_stay_on_one_side():
    rows = [
        {"clean": f"{a}{n}", "corrupted": f"{b}{n}", "answer": "x", "foil": "y"}
        for n in range(10)
        for a, b in ("ab", "ba")
    ]
    pairs = file_pairs(read_pairs(rows), ALL).pairs
    discovery, evaluation = (pairs.filter(split=side) for side in ("discovery", "evaluation"))
    assert (len(discovery), len(evaluation)) == (12, 8)
    assert not set(discovery["clean"]) & set(evaluation["corrupted"])


def rows_with(**columns):
    """Six templates of four rows. Each column is a function of the template's and row's numbers."""
    return [
        {"clean": f"a{t}{n}", "corrupted": f"b{t}{n}", "answer": "x", "foil": "y"}
        | {name: str(of(t, n)) for name, of in columns.items()}
        for t in range(6)
        for n in range(4)
    ]


def test_a_file_keeps_its_own_split_and_clusters():
    names = ["Train", "train", "discovery", "dev", "test", "held-out"]
    rows = rows_with(split=lambda t, n: names[t], cluster=lambda t, n: 10 * t + n // 2)
    pairs = file_pairs(read_pairs(rows), ALL.model_copy(update={"validation": 0.5})).pairs
    sides = ["discovery"] * 3 + ["validation"] + ["evaluation"] * 2
    assert pairs.sort("clean")["split", "cluster"].rows() == [
        (sides[t], 10 * t + n // 2) for t in range(6) for n in range(4)
    ]
    with pytest.raises(UserError, match="row 1: 'split' is 'fold 0'"):
        file_pairs(read_pairs(rows_with(split=lambda t, n: f"fold {t}")), ALL)


@pytest.mark.parametrize("column, split_by", [("cluster", []), ("Frame name", ["Frame name"])])
def test_a_files_groups_stay_on_one_side(tmp_path, column, split_by):
    pl.DataFrame(rows_with(**{column: lambda t, n: f"frame {t}"})).write_csv(tmp_path / "p.csv")
    task = {"name": "mine", "pairs": str(tmp_path / "p.csv")}
    plan = Plan(
        {"circuits": [task, "question-use"], "pairs": {"split_by": split_by, "validation": 0}}
    )
    pairs = find_candidates(
        plan.tasks["mine"], plan.sampling("mine"), plan.pair_source("mine"), None, None
    ).pairs
    sides = pairs.select(pl.col("clean").str.head(2), "split", "cluster").unique()
    assert len(sides) == sides["cluster"].n_unique() == 6 and sides["split"].n_unique() == 2
