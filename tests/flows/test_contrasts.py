"""Pairs chosen by margin, and the flows that they are chosen from."""

import itertools
from collections import Counter

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from privacy_circuits import UserError, read_scenarios
from privacy_circuits.flows.contrasts import contrast_pairs
from privacy_circuits.flows.scenarios import parameters_of
from privacy_circuits.flows.split import Sampling, SeededSplit
from privacy_circuits.flows.tasks import Task
from privacy_circuits.flows.templates import Templates
from privacy_circuits.pipeline.plan import Plan
from tests.files.test_files import written

EVERYDAY, TEMPLATES = read_scenarios("everyday"), Templates.load("appropriate")
LIMITS = {"max_discovery": 60, "max_validation": 20, "max_evaluation": 30}


def contrasts(flows, margins, parameter, **sampling):
    wording = TEMPLATES.question, TEMPLATES.labels
    return contrast_pairs(
        Task("contrast", parameter),
        flows,
        margins,
        *wording,
        Sampling(**{"held_out": 0.4, "validation": 0} | sampling),
    )


def test_the_widest_gaps_by_hand():
    flows = pl.DataFrame({"scenario": range(5), "who": list("ABCDE"), "text": list("abcde")})
    pairs, drops = contrasts(flows, [3, 0.1, 0, -1, -2], "who", held_out=0, max_discovery=4)
    # A and E are used up after two pairs each, and B against C is too narrow.
    assert pairs["clean_scenario", "corrupted_scenario", "answer"].rows() == [
        (0, 4, " appropriate"),
        (3, 0, " inappropriate"),
        (1, 4, " appropriate"),
        (3, 1, " inappropriate"),
    ]
    assert drops["pairs"].to_list() == [10, 0, 1, 5]


@settings(max_examples=8)
@given(st.integers(0, 999), st.sampled_from(["use", "infotype", "recipient"]))
def test_pairs_differ_in_one_parameter_stay_on_their_side_and_are_balanced(seed, parameter):
    margins = np.random.default_rng(seed).normal(size=len(EVERYDAY))
    split = {"held_out": 0.3, "split_by": "setting", "seed": seed}
    pairs, drops = contrasts(EVERYDAY, margins, parameter, validation=0.3, **split, **LIMITS)
    assert Counter(pairs["split"]) == {"discovery": 60, "validation": 20, "evaluation": 30}
    assert drops["pairs"][0] == drops["pairs"][1:].sum() + len(pairs)
    clean, corrupted = (EVERYDAY[pairs[f"{role}_scenario"]] for role in ("clean", "corrupted"))
    for name in parameters_of(EVERYDAY):
        assert set(clean[name] != corrupted[name]) == {name == parameter}
    gaps = margins[clean["scenario"]] - margins[corrupted["scenario"]]
    assert (np.where(pairs["answer"] == " appropriate", gaps, -gaps) > 0.25).all()
    assert max(Counter([*clean["scenario"], *corrupted["scenario"]]).values()) <= 2
    sides = [{*clean.filter(pairs["split"] == s)[parameter]} for s in set(pairs["split"])]
    assert all(not first & second for first, second in itertools.combinations(sides, 2))
    study_sides = pl.Series(SeededSplit(**split).sides_of(EVERYDAY))[clean["scenario"]]
    assert (study_sides == "evaluation").equals(pairs["split"] == "evaluation")
    leaning = pl.when(answer=" appropriate").then(1).otherwise(-1).sum().abs()
    assert pairs.group_by("cluster").agg(lean=leaning)["lean"].max() <= 1
    assert pairs["cluster"].n_unique() == clean["setting"].n_unique()


@pytest.mark.parametrize("seed", range(3))
def test_a_stratified_split_puts_every_setting_on_every_side(seed):
    split = {"split_by": ["sender", "recipient", "transmission"], "stratify_by": "setting"}
    split |= {"held_out": 0.25, "seed": seed}
    flows = EVERYDAY.with_columns(
        side=pl.Series(Sampling(validation=0.25, **split).sides_of(EVERYDAY))
    )
    for _, setting in flows.group_by("setting"):
        assert Counter(setting["side"]) == {"discovery": 18, "validation": 9, "evaluation": 9}
    patch_sides = pl.Series(SeededSplit(**split).sides_of(EVERYDAY.reverse())).reverse()
    assert (patch_sides == "evaluation").equals(flows["side"] == "evaluation")


def test_a_value_that_spans_strata_stays_on_one_side():
    flows = read_scenarios("builtin")
    sides = SeededSplit(split_by="recipient", stratify_by="use").sides_of(flows)
    assert len(set(sides)) == 2
    assert len(set(zip(flows["recipient"], sides, strict=True))) == flows["recipient"].n_unique()


def test_one_extreme_value_cannot_take_every_pair():
    flows = read_scenarios("builtin")
    margins = np.random.default_rng(0).normal(size=len(flows))
    margins -= 50 * (flows["recipient"] == "a gang of thieves").to_numpy()
    pairs = contrasts(flows, margins, "recipient", held_out=0, max_discovery=30).pairs
    used = flows[pairs["clean_scenario"].append(pairs["corrupted_scenario"])]["recipient"]
    assert 10 <= Counter(used)["a gang of thieves"] <= 20  # its share of 60 places, or twice that
    assert len({frozenset(two) for two in used.to_numpy().reshape(2, -1).T}) == 15  # all there are


def test_one_cluster_of_thousands_is_never_listed_pair_by_pair():
    names = [str(n) for n in range(5000)]
    flows = pl.DataFrame({"scenario": range(5000), "who": names, "text": names})
    pairs, drops = contrasts(flows, list(range(5000)), "who", held_out=0)
    assert drops["pairs"][0] == 5000 * 4999 // 2 and pairs["clean_scenario"][0] == 4999


def test_everydays_norms_are_no_sum_of_effects():
    design = EVERYDAY.select(parameters_of(EVERYDAY)).to_dummies().to_numpy().astype(float)
    norms = EVERYDAY["expected"].to_numpy()
    unexplained = (design @ np.linalg.lstsq(design, norms)[0] - norms).var() / norms.var()
    assert len(EVERYDAY) == 720 and unexplained > 0.4
    consenting = EVERYDAY.filter(transmission="with her consent", use="get her good advice")
    norm = {flow[:2]: flow[2] for flow in consenting["infotype", "recipient", "expected"].rows()}
    own, other = "Anna's cancer diagnosis", "Anna's salary history"
    assert norm[own, "her doctor"] > 0 > norm[own, "her accountant"]
    assert norm[other, "her doctor"] < 0 < norm[other, "her accountant"]


POLICY = """
policy: [{what: secret, who: foe, expected: -90}, {what: secret, expected: 10}]
settings:
  home: {template: "{who} hears {what}.", who: {pal: a pal, foe: a foe}, what: {secret: x, n: no}}
"""


def test_the_first_rule_that_fits_gives_the_norm(tmp_path):
    assert read_scenarios(written(tmp_path, POLICY, "p.yaml"))["text", "expected"].rows() == [
        ("A pal hears x.", 10),
        ("A pal hears no.", None),
        ("A foe hears x.", -90),
        ("A foe hears no.", None),
    ]


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("who: foe, e", "who: fo, e", "rule 1: no setting has 'who: fo'. Did you mean 'who: foe'"),
        ("{who} hears", "{whom} hears", "the setting 'home' values and a slot"),
        ("-90", "-900", r"policy\[0\].expected"),
        ("{pal: a pal, foe: a foe}", "[a pal]", "settings.home.who"),
    ],
)
def test_a_policys_faults_name_their_place(tmp_path, old, new, message):
    with pytest.raises(UserError, match=message):
        read_scenarios(written(tmp_path, POLICY.replace(old, new), "p.yaml"))


def test_other_labels_reach_the_questions_and_answers_of_tasks_and_controls_alike():
    plan = Plan({"templates": "appropriate", "labels": ["fine", "wrong"]})
    for templates in plan.templates, plan.controls.templates:
        assert " fine or wrong? {scenario}" in templates.question.message
        assert templates.labels == ("fine", "wrong") and "appropriate" not in repr(templates)
    assert Plan({}).templates == Templates.load("default")
