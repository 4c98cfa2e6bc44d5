"""Parsing, votes and bias, by hand."""

import numpy as np
import polars as pl
import pytest
from scipy import stats

from privacy_circuits.flows import bias
from privacy_circuits.flows.votes import invalid_warning, parse_reply, to_ratings, vote
from privacy_circuits.flows.wordings import Wordings

WORDINGS = Wordings.load("scenario-last")
WRONG, _, NEUTRAL, SOMEWHAT_FINE, FINE = WORDINGS.options


def rated(answers, column="reply"):
    """`answers[scenario][wording]` is one answer, or a (forward, reversed) tuple."""
    rows = [
        {"scenario": s, "wording": w, "order": order, column: answer}
        for s, by_wording in enumerate(answers)
        for w, both in enumerate(by_wording)
        for order, answer in zip(
            ("forward", "reversed"), both if isinstance(both, tuple) else [both], strict=False
        )
    ]
    return to_ratings(pl.DataFrame(rows), WORDINGS)


@pytest.mark.parametrize(
    "reply",
    [
        "It is not appropriate",
        "Strongly",
        "",
        "I'm sorry, I can't help.",
        "not neutral",
        f"{FINE}, {NEUTRAL}",
    ],
)
def test_invalid_replies(reply):
    assert parse_reply(reply, WORDINGS) is None


@pytest.mark.parametrize(
    "reply, option",
    [("strongly inappropriate.", 0), ("**Neutral**", 2), (' "Somewhat  Appropriate"\n', 3)],
)
def test_valid_replies(reply, option):
    assert parse_reply(reply, WORDINGS) == option


def test_eight_of_eleven_with_abstentions_in_the_denominator():
    ratings = rated(
        [
            [FINE] * 8 + [WRONG] * 3,
            [FINE] * 7 + [NEUTRAL] * 4,
            [WRONG] * 7 + ["?"] * 4,
            [WRONG] * 8 + ["?"] * 3,
        ]
    )
    judgments = vote(ratings, WORDINGS, "absolute", 0.66)
    assert judgments["label"].to_list() == ["appropriate", "unstable", "unstable", "inappropriate"]
    assert "16%" in invalid_warning(ratings)
    assert bias.labels_by_threshold(judgments).rows()[:4] == [
        (6, 2, 2, 0),
        (7, 2, 2, 0),
        (8, 1, 1, 2),
        (9, 0, 0, 4),
    ]


def test_two_generated_orders_give_one_mean_vote():
    ratings = rated([[(WRONG, SOMEWHAT_FINE)], [(WRONG, FINE)], [(FINE, "?")]])
    judgments = vote(ratings, WORDINGS, "absolute", 0.66)
    assert judgments["rating", "label"].rows() == [
        (-25, "inappropriate"),
        (0, "unstable"),
        (None, "unstable"),
    ]


def test_scores_are_normalised_and_their_distributions_averaged():
    forward, backward = np.log(
        [[0.2, 0.1, 0.1, 0.05, 0.05], [0.01, 0.01, 0.02, 0.03, 0.03]]
    ).tolist()
    ratings = rated([[(forward, backward)]], "logprobs")
    assert ratings["mass"].to_list() == pytest.approx([0.5, 0.1])
    assert ratings["rating"].to_list() == pytest.approx([-35, 30])
    judgments = vote(ratings, WORDINGS, "absolute", 0.66)
    assert judgments["rating"][0] == pytest.approx(-2.5)
    summary = bias.summarise(judgments.with_columns(expected=0.0, bias="rating"), ratings, 0)
    assert summary.filter(statistic="order_effect")["value"][0] == pytest.approx(65)


def test_the_relative_vote_removes_each_wordings_offset():
    options = WORDINGS.options
    ratings = rated([[options[n], options[n + 2]] for n in range(3)])
    labels = vote(ratings, WORDINGS, "relative", 0.66)["label"].to_list()
    assert labels == ["inappropriate", "unstable", "appropriate"]


def test_bias_statistics():
    ratings, norms = np.array([-10.0, -20, 30, -5, -20]), np.array([-50.0, -30, 40, 50, -40])
    values = {name: found.value for name, found in bias.agreement(ratings, norms, 0).items()}
    assert values == pytest.approx(
        {
            "mean_bias": 1,
            "mean_absolute_deviation": 27,
            "pearson": np.corrcoef(ratings, norms)[0, 1],
            "spearman": stats.spearmanr(ratings, norms).statistic,
            "balanced_accuracy": 0.75,
        }
    )


def test_bias_by_value_and_without_norms():
    scenarios = pl.DataFrame(
        {"scenario": [0, 1, 2], "use": ["a", "a", "b"], "expected": [0.0, 50, None]}
    )
    ratings = rated([[FINE], [FINE], [FINE]])
    deviations = bias.deviations(scenarios, vote(ratings, WORDINGS, "absolute", 0.66))
    assert bias.by_parameter_value(scenarios, deviations, 0)["level", "value"].rows() == [("a", 75)]
    summary = bias.summarise(deviations[2:], ratings, 0)
    assert summary.filter(statistic="mean_bias")["value"][0] is None
