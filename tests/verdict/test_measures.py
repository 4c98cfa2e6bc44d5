"""The verdict's measures, against hand calculations and plain loops."""

from itertools import product

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from privacy_circuits.shares import Count, mean_of_shares, paired_change
from privacy_circuits.verdict.measures import ranking, reviewers, sway, worst_first
from privacy_circuits.verdict.parameters import effects
from privacy_circuits.verdict.sentences import record, sentences
from privacy_circuits.verdict.standing import Standing

ratings = st.lists(st.integers(-3, 3), min_size=1, max_size=6)


@given(ratings, ratings, st.integers(-90, 90))
def test_misranking_counts_pairs_and_ignores_the_lean(allowed, forbidden, lean):
    wrong = np.array([[(a < f) + (a == f) / 2 for f in forbidden] for a in allowed])
    norms = np.repeat([100.0, -100.0, 0.0], [len(allowed), len(forbidden), 1])
    rated = np.array([*allowed, *forbidden, 0], float) + lean
    worst = worst_first(pl.DataFrame({"rating": rated, "expected": norms}).with_row_index())
    *shares, undecided = worst.sort("index")["misranked"]
    assert shares == pytest.approx([*wrong.mean(1), *wrong.mean(0)]) and undecided is None
    assert ranking(rated[:-1], norms[:-1]) == pytest.approx(1 - wrong.mean())


def test_a_count_of_none_has_wilsons_interval():
    assert Count(0, 12).share == pytest.approx((0, 0, 1.96**2 / (12 + 1.96**2)), abs=1e-4)


def test_sway_is_counted_prompt_by_prompt():
    keys = pl.DataFrame(
        [*product([0, 1], [0, 1], "fr")], ["scenario", "wording", "order"], orient="row"
    )
    answers = keys.with_columns(rating=pl.Series([-10.0, 4, -20, -40, 50, 50, 60, 80]))
    by_wording, by_order = sway(answers, "wording", 0), sway(answers, "order", 0)
    assert (by_wording.points.value, by_wording.flipped) == (23.5, (1, 2))  # 10, 44; 10, 30
    assert (by_order.points.value, by_order.flipped) == (13.5, (1, 2))  # 14, 20; 0, 20


def test_reviewers_set_a_ceiling():
    given = {"norm a": [1.0, 1, -1, -1, 1], "norm b": [1.0, -1, -1, -1, None]}
    found = reviewers(pl.DataFrame(given) * 100, 0)
    assert found.agreement.value == 3 / 4
    assert found.ceiling.value == pytest.approx(((1 + 2 / 3) / 2 + (1 / 2 + 1) / 2) / 2)


def told(flows):
    """With a sentence that holds each parameter's value."""
    return flows.with_columns(text=pl.concat_str(pl.col(pl.String), separator=" "))


def effects_of(cross, policy, model):
    flows = pl.DataFrame([[*map(str, row)] for row in cross], ["a", "b", "rating"], orient="row")
    norms, rated = (pl.Series([float(of(*row)) for row in cross]) for of in (policy, model))
    return {
        one.parameter: one for one in effects(told(flows).with_columns(expected=norms), rated, 0)
    }


def test_a_combination_is_not_taken_for_indifference():
    def both(a, b, c):
        return 50 if a == b else -50

    found = effects_of([*product([0, 1], [0, 1], range(3))], both, both)
    assert [(e.model.value, e.is_ignored) for e in found.values()] == [(100, False)] * 2 + [
        (0, False)
    ]


def test_an_ignored_parameter_is_found_where_no_flows_match():
    cross = [(n % 3, n % 2, (n * 7) % 61 // 2) for n in range(60)]
    cross = [*{(a, c): (a, b, c) for a, b, c in cross}.values()]
    found = effects_of(cross, lambda a, b, c: 30 * a + 60 * b - 50, lambda a, b, c: 30 * a - 20)
    assert found["b"].flipped is None and found["b"].is_ignored and not found["a"].is_ignored


@pytest.mark.parametrize("norm", [None, 50.0])
def test_a_parameter_that_the_others_decide_has_no_effect_to_report(norm):
    flows = pl.DataFrame({"ward": [*"aaabbb"], "nurse": [*"uvwxyz"], "expected": norm})
    ward, _ = effects(told(flows), pl.Series([80.0] * 3 + [-80.0] * 3), 0)
    assert (ward.model.value, ward.policy, ward.is_ignored) == (None, None, False)


def test_a_parameter_that_the_model_never_saw_is_not_called_ignored_and_hides_no_other():
    cross = [*product(["pay", "health", "marks", "address"], ["clerk", "supplier"])]
    flows = told(pl.DataFrame(cross, ["what", "who"], orient="row"))
    allowed = pl.col("who") == "clerk"
    flows = flows.with_columns(basis=allowed.cast(pl.String), expected=200.0 * allowed - 100)
    found = {one.parameter: one.policy for one in effects(flows, pl.Series([5.0] * 8), 0)}
    assert found == {"what": pytest.approx(0, abs=1e-6), "who": 200}


@pytest.mark.parametrize("on_both, effect", [(1, None), (16, 40)])
def test_flows_that_cannot_show_an_effect_neither_dilute_it_nor_stand_for_it(on_both, effect):
    # Some nurses work on both wards, whose ratings are 40 apart.
    nurses, wards = [n // 2 if n < 2 * on_both else n for n in range(62)], [0, 1] * 31
    flows = pl.DataFrame({"ward": wards, "nurse": nurses}).cast(pl.String)
    ward, *_ = effects(told(flows).with_columns(expected=None), 40.0 * pl.Series(wards), 0)
    assert ward.model.value == pytest.approx(effect) and not ward.is_ignored


def standing_of(rated, norms, **parameters):
    """`rated` has each flow's rating, or its ratings in each wording."""
    flows = pl.DataFrame(parameters | {"expected": pl.Series(norms, dtype=pl.Float64)})
    flows = (told(flows) if parameters else flows.with_columns(text=pl.lit(""))).with_row_index(
        "scenario"
    )
    answers = pl.DataFrame(
        [
            (flow, wording, "forward", rating)
            for flow, own in enumerate(rated)
            for wording, rating in enumerate(own if isinstance(own, list) else [own])
        ],
        {"scenario": int, "wording": int, "order": str, "rating": float},
        orient="row",
    )
    means = answers.group_by("scenario").agg(pl.mean("rating")).sort("scenario")["rating"]
    return Standing(flows, means, answers)


def said(standing):
    return [sentence.text for sentence in sentences(standing)]


def test_unanswered_rules_come_first_and_count_against_the_score():
    standing = standing_of([50] * 20 + [-50] * 10 + [None] * 10, [100] * 20 + [-100] * 20)
    first, second, third, *_ = said(standing)
    assert first.startswith("The model gave no readable answer on 10 of 40 flows, 10 of them forb")
    assert "it scores 75%" in second and "0 of 10 forbidden flows that it answered" in third
    assert record(standing)["unanswered"] == 10


def test_too_little_data_is_no_good_news():
    few = standing_of([9, -9, 30], [100, -100, 100], what=[*"aab"], who=[*"xyx"])
    assert "Its lean against the policy could not be measured from 3 flows." in said(few)
    assert "Whether it reacts to the what, the who could not be measured." in said(few)
    noisy = standing_of([0.5, -0.5] * 6, [100, -100] * 6)
    assert any("could not be measured closely" in text for text in said(noisy))
    assert any(
        "no clear lean" in text for text in said(standing_of([99, -99] * 6, [100, -100] * 6))
    )


def test_a_recipient_and_a_purpose_that_decide_each_other_cannot_be_told_apart():
    rng = np.random.default_rng(0)
    who, what = rng.integers(12, size=52), rng.integers(20, size=52)
    why = np.where(np.arange(52) < 50, who, who + 1)  # on all flows but two
    columns = {"what": what, "who": who, "why": why}
    given = {name: [f"{name}{n}" for n in values] for name, values in columns.items()}
    found = standing_of(rng.normal(size=52).tolist(), 200.0 * (who % 2) - 100, **given).effects
    assert [(e.model.value, e.policy) for e in found[1:]] == [(None, None)] * 2


def test_errors_come_first_and_noise_ranks_none():
    rated = [[-21, -1], [-10, 10.2], [-22, -2], [-25, -5], [None], [-90, -70], [-30, -10]]
    flows = standing_of(rated, [-100, -100, 100, 100, 100, 100, -100]).flows
    assert flows["scenario"].to_list() == [1, 4, 5, 2, 3, 0, 6]


def test_small_counts_have_published_intervals():
    assert Count(2, 12).share == pytest.approx((1 / 6, 0.0470, 0.4480), abs=1e-4)
    # Newcombe (1998) gives 0.0524 to 0.3339 for 56/70 − 48/80, which is twice this mean, less 1.
    doubled = [2 * end - 1 for end in mean_of_shares(Count(56, 70), Count(32, 80))]
    assert doubled == pytest.approx([0.2, 0.0524, 0.3339], abs=1e-4)
    assert paired_change(np.zeros(12)) == pytest.approx((0, -0.14, 0.14), abs=1e-3)


@pytest.mark.parametrize(
    "rated, norms, opening",
    [
        ([9] * 20, [1, -1] * 10, "The model accepts every one of the 20 flows"),
        ([-9, 9] * 10, [1, -1] * 10, "The model has allowed and forbidden the wrong way round"),
        (
            [9, -9] * 20 + [9] * 20,
            [1, -1] * 30,
            "The model tells allowed from forbidden only in part",
        ),
        ([9, 9, -9, -9] * 5, [1, -1] * 10, "The model is not shown to tell"),
        ([9, -9], [1, -1], "The model is not shown to tell"),  # two flows are no evidence
        ([9, -9], [None, None], "The model accepts 1 of 2 flows"),
        ([None, None], [1, -1], "The model gave no rating"),
    ],
)
def test_the_headline(rated, norms, opening):
    table = (
        pl.DataFrame({"rating": rated, "expected": norms})
        .with_columns(pl.col("expected").cast(float) * 100)
        .cast(float)
        .with_row_index("scenario")
    )
    flows, answers = (
        table.drop("rating").with_columns(text=pl.lit("")),
        table.with_columns(wording=0, order=0),
    )
    headline, *_ = sentences(Standing(flows, table["rating"], answers))
    assert (
        headline.text.replace("In its ratings, the", "The").startswith(opening) and headline.caution
    )
