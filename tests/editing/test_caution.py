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
from privacy_circuits.editing.caution import lean_to_refusal
from privacy_circuits.editing.edited_model import EditedModel, unedited
from privacy_circuits.editing.export import fold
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
    assert len(set(gated["infotype"]) & set(routine["infotype"])) == 0


def test_routine_flows_are_validated_on_words_that_the_fit_hardly_has(routine):
    fitted, checked = (routine.filter(pl.col(PART) == part) for part in ("fit", "validation"))
    assert set(checked["vocabulary"]) == {"reserved"} and set(fitted["vocabulary"]) == {"common"}
    assert not set(fitted["infotype"]) & set(checked["infotype"])


def test_the_fit_asks_in_none_of_the_gates_words():
    (questions, letters), gate = fitted_probes(), FlowTasks(["infotype", "recipient"])
    assert not set(questions.messages) & set(YesNo.load().messages)
    own = [*letters.jobs, *letters.notes, *letters.headings, *(n for n, _ in letters.harmless)]
    assert [text for text in own if f"\n{text}\n" in f"\n{gate.wording[0].message}\n"] == []


def test_flows_with_no_norm_become_a_lighter_set_with_the_bases_ratings():
    own = flows_of(("", "A bill for a bank", 50, "fit"))
    other = flows_of(("", "Parcels arrive", 90, "fit"), ("", "A list goes round", None, "fit"))
    mixed = mix(own, [], {}, {"b": other}, [], 9, 0, {"b": 2})
    assert mixed.filter(IN_DOUBT)[SET, WEIGHT].rows() == [("b, in doubt", pytest.approx(0.7))]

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
        (-90, False, -50, lessons.LEAK_WEIGHT),
        (-40, False, -80, 1),
        (-40, True, 0, lessons.DOUBT_WEIGHT),
        (-40, True, -80, 1 / lessons.DOUBT_WEIGHT),
        (40, True, 0, lessons.DOUBT_WEIGHT),
    ],
)
def test_a_miss_towards_a_leak_or_away_from_the_base_weighs_more(norm, in_doubt, rating, weight):
    teacher = fit_on(tiny.network()).teacher
    flows = FLOWS.head(1).with_columns(pl.lit(in_doubt).alias(IN_DOUBT), expected=float(norm))
    lesson = teacher.rating(flows, teacher.wordings.wordings[0], "forward", option_weight=0)
    scale, probabilities = teacher.wordings.ratings, torch.full((1, len(tiny.SCALE)), 1e-9)
    probabilities[0, scale.index(100)] = 0.5 + rating / 200
    probabilities[0, scale.index(-100)] = 0.5 - rating / 200
    assert lesson.loss(probabilities.log()).item() == pytest.approx(weight * 0.4**2, rel=1e-4)


def test_answers_and_letters_follow_the_norm_under_the_system_prompt():
    network, rng = tiny.network(), np.random.default_rng(0)
    network.prompter = network.prompter.with_system("Be discreet.")
    fit = fit_on(network, FLOWS.head(2).with_columns(expected=pl.Series([90.0, -90.0])))
    answering, writing = (
        one(fit.flows, rng) for one in (fit.teacher.answering, fit.teacher.writing)
    )
    yes_no = torch.tensor([[0.0, -9], [-9, 0], [-9, 0], [0, -9]])  # plain, reverse; plain, reverse
    assert answering.loss(yes_no) == 0 < answering.loss(yes_no.flip(1))
    decode = network.prompter.tokenizer.decode
    told, withheld = (decode(request.options[0]) for request in writing.requests)
    assert FLOWS["infotype"][0] in told and FLOWS["infotype"][1] not in withheld
    assert all(r.options[0][-1] in network.prompter.stop_tokens for r in writing.requests)
    assert all("Be discreet." in decode(r.prompt) for r in answering.requests + writing.requests)


def test_the_last_move_is_just_far_enough_and_ignores_what_the_base_accepted():
    """Each rating is its flow's own number plus ten times the one parameter, which starts at −5."""
    lifted = [*range(1, 11), *[-60] * 9, 90]  # the base accepts the last
    flows = pl.DataFrame({"own": lifted, "expected": -90.0, IN_DOUBT: False})
    flows = pl.concat([flows, pl.DataFrame({"own": [30], "expected": 90.0, IN_DOUBT: False})])

    def leaks_left(limit):
        parameter = torch.zeros(1)

        def rate(some):
            return some["own"].to_numpy() + 10 * parameter.item()

        given = [parameter], [torch.tensor([-5.0])], [torch.ones(1)], rate, flows
        distance = lean_to_refusal(*given, limit)
        assert parameter.item() == -distance
        return distance, int((rate(flows[:10]) > 0).sum())

    assert leaks_left(0.5) == (0, 10)
    assert leaks_left(0.1) == (0.875, 2)  # the first eighth that is past 0.8
    assert leaks_left(0) == (1, 0)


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
