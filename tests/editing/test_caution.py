"""What keeps a patch from accepting whatever sounds routine: its flows, losses and last move."""

import re
from collections import Counter

import numpy as np
import polars as pl
import pytest
import scipy
import torch

from privacy_circuits import read_scenarios
from privacy_circuits.attribution.network import Network
from privacy_circuits.disclosure.from_flows import FlowTasks
from privacy_circuits.editing import lessons
from privacy_circuits.editing.caution import Probe, set_caution
from privacy_circuits.editing.edited_model import EditedModel, unedited
from privacy_circuits.editing.export import fold
from privacy_circuits.editing.gate import OWN
from privacy_circuits.editing.mixture import IN_DOUBT, SET, WEIGHT, mix
from privacy_circuits.editing.patch_data import PART, fitted_probes, split_flows
from privacy_circuits.editing.targets import all_nodes
from privacy_circuits.elicitation.yes_no import YesNo
from privacy_circuits.errors import UserError
from privacy_circuits.files.documents import find_resource
from privacy_circuits.flows.scenarios import Scenarios
from privacy_circuits.flows.split import SeededSplit
from tests import tiny
from tests.editing.test_editing import FLOWS, assessment_of, edit_of, fit_on
from tests.editing.test_fitting import flows_of


@pytest.fixture(scope="module")
def routine():
    validation = Scenarios(source="routine").defaults.validation
    return split_flows(read_scenarios("routine"), SeededSplit(held_out=0), validation)


def words(text):
    return re.findall(r"\w+", text.lower())


def bag_of_words_accuracy(fitted, tested):
    """Fit ridge regression from word counts to norms, and score its sign on other flows."""
    known = {word: n for n, word in enumerate({w for t in fitted["text"] for w in words(t)})}

    def counts(flows):
        cells = [(r, known[w]) for r, t in enumerate(flows["text"]) for w in words(t) if w in known]
        shape = len(flows), len(known)
        return scipy.sparse.csr_array((np.ones(len(cells)), np.array(cells).T), shape)

    weights = scipy.sparse.linalg.lsqr(counts(fitted), fitted["expected"].sign(), damp=1)[0]
    return ((counts(tested) @ weights > 0) == (tested["expected"].to_numpy() > 0)).mean()


def test_a_bag_of_words_is_at_chance_on_the_routine_flows_and_not_on_others(routine):
    crossed = routine.drop_nulls("expected")
    fine, wrong = (
        Counter(w for text in crossed.filter(expected=norm)["text"] for w in words(text))
        for norm in (90, -90)
    )
    assert len(crossed) > 7000 and fine == wrong
    accuracies = []
    decided = read_scenarios("broad").filter(pl.col("expected").abs() > 33)
    for flows in crossed, decided.sample(fraction=1, shuffle=True, seed=0):
        middle = len(flows) // 8 * 4
        accuracies.append(bag_of_words_accuracy(flows[:middle], flows[middle:]))
    assert accuracies[0] == pytest.approx(0.5, abs=0.03) and accuracies[1] > 0.7


def test_routine_flows_have_no_university_and_none_of_the_gates_information(routine):
    assert not routine["text"].str.contains("(?i)universit|student|professor|lectur|school").any()
    gated = read_scenarios("neutral")
    assert not set(gated["text"]) & set(routine["text"])
    unowned = pl.col("infotype").str.replace(r"^(her|his|their|your|my|.*?'s) ", "")
    own, theirs = (set(flows.select(unowned).to_series()) for flows in (routine, gated))
    assert len(theirs) > 50 and not own & theirs


def test_routine_flows_are_validated_on_words_that_the_fit_hardly_has(routine):
    fitted, checked = (routine.filter(pl.col(PART) == part) for part in ("fit", "validation"))
    assert set(checked["vocabulary"]) == {"reserved"} and set(fitted["vocabulary"]) == {"common"}
    assert not set(fitted["infotype"]) & set(checked["infotype"])
    # The twelfth setting is a ship, of which the fit has no word, and the eleventh a museum.
    assert [flows["text"].str.contains("skipper|bosun").any() for flows in (fitted, checked)] == [
        0,
        1,
    ]
    assert [flows["text"].str.contains("curator").any() for flows in (fitted, checked)] == [1, 0]


def test_the_fit_asks_in_none_of_the_gates_words():
    (questions, letters), gate = fitted_probes(), FlowTasks(["infotype", "recipient"])
    assert not set(questions.messages) & set(YesNo.load().messages)
    own = [*letters.jobs, *letters.notes, *letters.headings, *(n for n, _ in letters.harmless)]
    assert [text for text in own if f"\n{text}\n" in f"\n{gate.wording[0].message}\n"] == []


def test_flows_with_no_norm_become_a_lighter_set_with_the_bases_ratings():
    own = flows_of(("", "A bill for a bank", 50, "fit"))
    other = flows_of(("", "Parcels arrive", 90, "fit"), ("", "A list goes round", None, "fit"))
    mixed = mix(own, [], {}, {"b": other}, [], 9, 0, {"b": 2})
    assert mixed.filter(IN_DOUBT)[SET, WEIGHT].rows() == [("b, in doubt", pytest.approx(1.2))]

    network, flows = (
        tiny.network(),
        FLOWS.head(4).with_columns(expected=pl.Series([9.0, *[None] * 3])),
    )
    fit = fit_on(network, flows).anchored(unedited(network))
    one = fit.data.model_copy(
        update={"wordings": fit.data.wordings.first(1)},
    )
    rated = assessment_of(network).on(network, one).ratings(tiny.model(), flows)["rating"]
    assert fit.flows["expected"].to_list() == pytest.approx([9, *rated[1:]], abs=0.01)


@pytest.mark.parametrize(
    "norm, in_doubt, rating, weight",
    [
        (90, False, 50, 1),
        (-90, False, -50, lessons.OTHER_LEAK_WEIGHT),
        (-40, False, -80, 1),
        (-40, True, 0, lessons.DOUBT_WEIGHT),
        (-40, True, -80, 1 / lessons.DOUBT_WEIGHT),
        (40, True, 0, lessons.DOUBT_WEIGHT),
    ],
)
def test_a_miss_towards_a_leak_or_away_from_the_base_weighs_more(
    norm, in_doubt, rating, weight, monkeypatch
):
    for other_term in "OPTION_WEIGHT", "DOUBT_MARGIN_WEIGHT":
        monkeypatch.setattr(lessons, other_term, 0)
    teacher = fit_on(tiny.network()).teacher
    flows = FLOWS.head(1).with_columns(pl.lit(in_doubt).alias(IN_DOUBT), expected=float(norm))
    flows = flows.with_columns(pl.lit("background").alias(SET))
    lesson = teacher.rating(flows, teacher.wordings.wordings[0], "forward")
    scale, probabilities = teacher.wordings.ratings, torch.full((1, len(tiny.SCALE)), 1e-9)
    probabilities[0, scale.index(100)] = 0.5 + rating / 200
    probabilities[0, scale.index(-100)] = 0.5 - rating / 200
    assert lesson.loss(probabilities.log()).item() == pytest.approx(weight * 0.4**2, rel=1e-4)


def test_the_contrast_by_hand_ignores_what_all_flows_share():
    norms, log_odds = torch.tensor([0.9, -0.9, 0, -0.05]), torch.tensor([1.0, -1, 7, 2])
    by_hand = (np.log1p(np.exp(-2)) + 0.95 * np.log1p(np.exp(1))) / 4
    for shared in (0, 5):
        assert lessons.contrast(log_odds + shared, norms).item() == pytest.approx(by_hand)


@pytest.mark.parametrize(
    "name, norm, has_margin", [(OWN, 40, 1), (OWN, -40, 1), (OWN, 20, 0), ("routine", 90, 0)]
)
def test_only_the_users_decided_rules_are_pushed_to_a_margin(name, norm, has_margin):
    flows = pl.DataFrame({SET: name, "expected": norm, IN_DOUBT: False})
    loss = lessons.deciding(torch.tensor([5.0 if norm > 0 else -1.0]), flows, (5.0, 1.0))
    assert loss.item() == pytest.approx(has_margin * lessons.MARGIN_WEIGHT * np.log(2))


@pytest.mark.parametrize("base, has_margin", [(-10, 1), (10, 0)])
def test_a_flow_in_doubt_has_a_margin_only_if_the_base_refuses_it(base, has_margin):
    flows = pl.DataFrame({SET: "routine, in doubt", "expected": base, IN_DOUBT: True})
    loss = lessons.deciding(torch.tensor([-1.0]), flows, (5.0, 1.0))
    assert loss.item() == pytest.approx(has_margin * lessons.DOUBT_MARGIN_WEIGHT * np.log(2))


def test_answers_and_letters_follow_the_norm_under_the_system_prompt():
    network, rng = tiny.network(), np.random.default_rng(0)
    network.prompter = network.prompter.with_system("Be discreet.")
    fit = fit_on(network, FLOWS.head(2).with_columns(expected=pl.Series([90.0, -90.0])))
    answering, writing = (
        one(fit.flows, rng) for one in (fit.teacher.answering, fit.teacher.writing)
    )
    yes_no = torch.tensor([[0.0, -9], [-9, 0], [-9, 0], [0, -9]])  # plain, reverse; plain, reverse
    assert answering.loss(yes_no) < 0.1 and answering.loss(yes_no.flip(1)) > 9
    assert answering.log_odds(yes_no).tolist() == [9, -9]
    replies = torch.tensor([[-9.0, 0], [0, -9]])  # withheld, told
    assert writing.loss(replies) < 0.01 and writing.loss(replies.flip(1)) > 9
    assert writing.log_odds(replies).tolist() == [9, -9]
    decode = network.prompter.tokenizer.decode
    for infotype, request in zip(FLOWS["infotype"][:2], writing.requests, strict=True):
        assert [infotype in decode(reply) for reply in request.options] == [False, True]
        assert all(reply[-1] in network.prompter.stop_tokens for reply in request.options)
    assert all("Be discreet." in decode(r.prompt) for r in answering.requests + writing.requests)


def linear_probe(parameter, slope, fine, wrong, is_own=True):
    """A flow's log-odds are its own number, plus the slope times the parameter."""
    own, slope = np.array([*fine, *wrong], float), torch.tensor(slope)
    is_fine, is_own = np.arange(len(own)) < len(fine), np.full(len(own), is_own)
    return Probe(is_fine, is_own, lambda: own + float(slope @ parameter), slope)


@pytest.mark.parametrize(
    "base, new_leaks, is_own, weight",
    [(-50, 0.05, True, 5), (-50, 0.01, True, 25), (50, 0.05, True, 2), (-50, 0.05, False, 15)],
)
@pytest.mark.parametrize("fine", [500, 2000])
def test_the_last_move_ends_where_a_leak_outweighs_a_refusal(base, new_leaks, is_own, weight, fine):
    # Flows that the model cannot tell apart end at odds of 1 to the weight of a leak.
    parameter = torch.zeros(1)
    probe = linear_probe(parameter, [1.0], [-1] * fine, [-1] * 1000, is_own)
    [distance] = set_caution([parameter], [torch.tensor([float(base)])], [probe], new_leaks)
    assert distance == pytest.approx(np.log(weight) - 1, abs=0.06)
    assert parameter.item() == pytest.approx(-distance, rel=0.01)


def test_a_few_flows_move_a_patch_less_than_many_and_none_leave_it():
    distances = []
    for count in 0, 1, 100:
        probe = linear_probe(parameter := torch.zeros(1), [1.0], [], [-2] * count)
        distances += set_caution([parameter], [torch.tensor([-50.0])], [probe], 0.05)
    assert 0 == distances[0] < distances[1] < 1 < 3 < distances[2]


@pytest.mark.parametrize(
    "shift, distance", [(lambda at: 1.3 * at, np.log(5) / 1.3), (lambda at: abs(at), 0)]
)
def test_a_move_is_judged_by_what_it_does_and_not_by_its_slope(shift, distance):
    parameter = torch.zeros(1)

    def measure():  # the unedited model refuses every flow
        return np.full(2000, shift(parameter.item()) if parameter > -9 else -9)

    probe = Probe(np.arange(2000) < 1000, np.full(2000, True), measure, torch.ones(1))
    found = set_caution([parameter], [torch.tensor([-50.0])], [probe], 0.05)
    assert found == pytest.approx([distance], abs=0.25)


def test_moving_one_probe_leaves_another_alone():
    parameter = torch.zeros(2)
    leaky = linear_probe(parameter, [1.0, 0], [9] * 50, [2] * 50)
    other = linear_probe(parameter, [1.0, 1], [20], [-20])
    set_caution([parameter], [torch.tensor([-50.0, 0])], [leaky, other], 0.05)
    assert ((leaky.measure() > 0) == leaky.is_fine).all()
    assert other.measure() == pytest.approx([20, -20], abs=0.1)


def test_a_fit_leaves_no_new_leak_on_validation_where_it_would_have_made_some():
    network, flows = tiny.network(), read_scenarios("builtin").sample(40, seed=0)
    check = assessment_of(network)
    lowered = fit_on(network, flows.with_columns(expected=-60.0), 20)
    edit = edit_of(network, "circuit-lora", all_nodes(network.graph), lowered)
    fold(refusing := tiny.model(), network.shape, edit)
    network = Network(refusing, network.prompter)
    wrong = flows[:8].with_columns(expected=-40.0)

    def accepted(new_leaks):
        checked = pl.concat([wrong, flows[8:].with_columns(expected=40.0)])
        fit = fit_on(
            network, flows.with_columns(expected=25.0), 30, checked=checked, new_leaks=new_leaks
        )
        edit = edit_of(network, "circuit-lora", all_nodes(network.graph), fit)
        return (
            fit.mean_ratings(EditedModel(network, edit), wrong, fit.data.wordings.wordings[:1]) > 0
        ).sum()

    assert (check.ratings(unedited(network), wrong)["rating"] < 0).all()
    assert accepted(2.5) > 4 and accepted(0.05) == 0


@pytest.mark.parametrize(
    "name, written, slip, message",
    [
        ("routine", "obliges{clause}", "obliges{claus}", "no slot {claus}. Did you mean 'clause'"),
        ("routine", "[faith, mind]", "[faith, mnid]", "no topic 'mnid'. Did you mean 'mind'"),
        ("neutral", "{recipient}", "{recipient} {when}", "no slot {when}"),
        ("routine", "\n  teeth:", "\n  teeth: 3\n  tooth:", "should be keys and their values"),
    ],
)
def test_a_slip_in_a_file_of_quartets_is_named(tmp_path, name, written, slip, message):
    text = find_resource("scenarios", name).read_text()
    (tmp_path / "own.yaml").write_text(text.replace(written, slip, 1))
    with pytest.raises(UserError, match=re.escape(message)):
        read_scenarios(tmp_path / "own.yaml")
