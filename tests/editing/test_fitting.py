"""Long fits and their data, against hand calculations and planted models."""

import numpy as np
import polars as pl
import pytest
import torch

from privacy_circuits import read_scenarios
from privacy_circuits.editing import trainer
from privacy_circuits.editing.assessment import pieces
from privacy_circuits.editing.edited_model import EditedModel
from privacy_circuits.editing.edits import NO_EDIT, weakened
from privacy_circuits.editing.mixture import SET, WEIGHT, cautious, mix
from privacy_circuits.editing.neighbours import Neighbours
from privacy_circuits.editing.patch_data import PART, PatchData, read_passages
from privacy_circuits.editing.targets import all_nodes, by_name
from privacy_circuits.editing.trainer import Trainer
from privacy_circuits.flows.scenarios import parameters_of
from privacy_circuits.flows.wordings import RatingProtocol
from privacy_circuits.resume import Shards
from tests import tiny
from tests.editing.test_editing import (
    MATERIAL,
    NODES,
    PASSAGES,
    assessment_of,
    edit_of,
    fit_on,
    logprobs,
)


def bowl(fail_at=None):
    """One parameter on its way from 0 to 10, with noise that depends on the step."""
    x, steps = torch.zeros(1, requires_grad=True), []

    def backward(step):
        if step == fail_at:
            raise KeyboardInterrupt
        steps.append(step)
        (0.01 * (x - 10 - np.sin(step)).square()).sum().backward()

    return x, steps, Trainer([x], 0.02, backward)


def test_a_trainer_settles_at_the_bottom_despite_the_noise():
    x, _, fit = bowl()
    fit.run(2000, None, Shards())
    assert x.item() == pytest.approx(10, abs=0.02)


@pytest.mark.parametrize(
    "budget, effort", [(200, (90, True)), (90, (90, False)), (50, (50, False))]
)
def test_steps_are_the_budget_and_minutes_only_a_cap(monkeypatch, budget, effort):
    _, steps, fit = bowl()
    monkeypatch.setattr(trainer.time, "monotonic", lambda: len(steps))  # a second a step
    assert fit.run(budget, 1.5, Shards())[:2] == effort


def test_decay_clears_what_no_gradient_keeps():
    kept, idle = (torch.ones(1, requires_grad=True) for _ in range(2))

    def backward(step):
        ((kept - 1).square() + 0 * idle).sum().backward()

    Trainer([kept, idle], 0.05, backward, decay=0.5).run(300, None, Shards())
    assert kept.item() == pytest.approx(1, abs=0.1) and 0 < idle.item() < 0.05


def test_an_interrupted_trainer_resumes_and_ends_in_the_same_place(tmp_path):
    whole, _, fit = bowl()
    fit.run(130, None, Shards())
    with pytest.raises(KeyboardInterrupt):
        bowl(fail_at=95)[2].run(130, None, Shards(tmp_path))
    resumed, steps, fit = bowl()
    fit.run(130, None, Shards(tmp_path))
    assert steps == list(range(80, 130)) and resumed.item() == whole.item()


def test_an_edit_learns_a_rule_that_holds_on_unseen_flows():
    network, flows = tiny.network(), read_scenarios("builtin").sample(144, seed=0, shuffle=True)
    favoured = pl.col("use").rank("dense") % 2 == 0  # no constant does well on that
    flows = flows.with_columns(expected=pl.when(favoured).then(80.0).otherwise(-80.0))
    fit = fit_on(network, flows[64:], 240, checked=flows[:32])
    edit = edit_of(network, "circuit-lora", all_nodes(network.graph), fit)
    rated = (
        assessment_of(network).ratings(EditedModel(network, e), flows[32:64])
        for e in (NO_EDIT, edit)
    )
    before, after = ((table["rating"] - table["expected"]).abs().mean() for table in rated)
    assert after < 0.4 * before


def test_an_edit_that_is_fitted_in_bfloat16_does_as_well():
    exact, deviations = tiny.network(), []
    flows = read_scenarios("builtin").sample(48, seed=0).with_columns(expected=pl.lit(60.0))
    for dtype in None, torch.float32, torch.bfloat16:
        edit = NO_EDIT
        if dtype:
            network = tiny.network(dtype=dtype)
            fit = fit_on(network, flows[16:], 20, checked=flows[:8])
            edit = edit_of(network, "circuit-lora", all_nodes(network.graph), fit)
        rated = assessment_of(exact).ratings(EditedModel(exact, edit), flows[8:16])
        deviations.append((rated["rating"] - 60).abs().mean())
    before, in_float32, in_bfloat16 = deviations
    assert before - in_bfloat16 > 0.8 * (before - in_float32) > 0


def test_circuit_lora_changes_the_chosen_nodes_weights_and_no_others():
    from privacy_circuits.editing.export import fold

    network, before, after = tiny.network(), tiny.model().state_dict(), tiny.model()
    edit = edit_of(network, "circuit-lora", by_name(network.graph, NODES), fit_on(network))
    fold(after, network.shape, edit)
    changed = {
        name.removeprefix("model.layers."): (weight != before[name])
        .any(0)
        .nonzero()[[0, -1], 0]
        .tolist()
        for name, weight in after.state_dict().items()
        if not weight.equal(before[name])
    }
    assert changed == {
        "0.self_attn.o_proj.weight": [8, 15],
        "0.mlp.down_proj.weight": [0, 47],
        "1.self_attn.o_proj.weight": [16, 23],
    }
    unchanged = logprobs(EditedModel(network, weakened(edit, 0)))
    torch.testing.assert_close(unchanged, logprobs(EditedModel(network, NO_EDIT)))


@pytest.mark.parametrize("family, opening", [("llama", [1]), ("qwen2", [])])
def test_every_piece_of_text_has_the_opening_token(family, opening):
    prompter = tiny.prompter(family)
    found = pieces(prompter, MATERIAL, 2 + len(opening))
    assert len(found) > 8 and all(ids[: len(opening)] == opening for ids in found)
    text = [token for ids in found for token in ids[len(opening) :]]
    assert 1 not in text and prompter.tokenizer.decode(text).startswith(PASSAGES[0][:-1])


def test_the_shipped_anchor_has_20_000_tokens_and_chats():
    given = PatchData.for_patch("fit", RatingProtocol())
    words = sum(len(passage.split()) for passage in read_passages("anchor")["fit"])
    assert words > 18_000 and len(given.chats) > 30  # no tokenizer has under 1.1 tokens a word


def flows_of(*rows):
    table = pl.DataFrame(rows, ["who", "text", "expected", PART], orient="row")
    return table.with_columns(pl.col("expected").cast(float), expected_source=pl.lit(""))


def test_the_mixture_by_hand():
    own = flows_of(
        ("a nurse", "A chart goes to a nurse today", -50, "fit"),
        ("a bank", "A bill for a bank", 50, "fit"),
        ("a shop", "A bill for a shop", 50, "fit"),
        ("a spy", "A bill for a spy", -50, "evaluation"),
        ("a cook", "A menu for a cook", 50, "validation"),
    )
    background = flows_of(
        ("", "A chart goes to a nurse", 90, "fit"),  # against the user's norm
        ("", "Secrets reach A Spy abroad", -90, "fit"),  # has a held-out value
        ("", "Gossip spreads", -90, "fit"),  # is in the challenge set
        ("", "Letters are stolen", -90, "fit"),
        ("", "Parcels arrive", 90, "fit"),
    )
    all_seen = mix(own.filter(pl.col(PART) != "evaluation"), [], {}, {"b": background}, [], 10, 0)
    assert "Secrets reach A Spy abroad" in all_seen["text"]
    mixed = mix(own, ["To {who}."], {}, {"broad": background}, ["Gossip spreads"], 10, 0)
    assert mixed.filter(pl.col(PART) != "fit")["text"].to_list() == ["A menu for a cook"]
    fitted = mixed.filter(pl.col(PART) == "fit")
    assert dict(fitted.filter(pl.col(SET) == "broad")["text", WEIGHT].rows()) == pytest.approx(
        {"Letters are stolen": 0.5, "Parcels arrive": 0.5}
    )
    weights = dict(fitted.filter(pl.col(SET) == "original")["text", WEIGHT].rows())
    assert weights == pytest.approx(
        {"A chart goes to a nurse today": 1 / 3, "To a nurse.": 1 / 6}
        | {"A bill for a bank": 1 / 6, "A bill for a shop": 1 / 6}
        | {"To a bank.": 1 / 12, "To a shop.": 1 / 12}
    )


def test_caution_lowers_positive_norms_but_never_those_that_are_judged():
    parts = ["fit", "fit", "fit", "validation", "evaluation"]
    flows = pl.DataFrame({"expected": [90.0, 0.0, -90.0, 90.0, 90.0], PART: parts})
    assert cautious(flows, 0.3)["expected"].to_list() == pytest.approx([63, 0, -90, 63, 90])


def test_the_challenge_set_is_large_balanced_and_in_no_background():
    challenge = read_scenarios("challenge")
    assert len(challenge) >= 200 and challenge["expected"].sum() == 0
    for name in ("routine", "broad", "prose", "everyday"):
        assert not set(challenge["text"]) & set(read_scenarios(name)["text"])


def test_flows_are_drawn_with_their_nearest_opposites():
    flows = read_scenarios("everyday")
    rows = Neighbours(flows).draw(200, np.random.default_rng(0))
    for group in flows[rows].iter_slices(4):
        assert group["setting"].n_unique() == 1 and group["text"].n_unique() == 4
        assert (group["expected"] > 0).cast(int).diff().abs().sum() == 3
    values = flows[rows].select(parameters_of(flows)).to_numpy().reshape(50, 4, -1)
    assert (values[:, 0] != values[:, 1]).sum(-1).mean() < 1.5


def test_a_drawn_flow_comes_with_its_swaps(tmp_path):
    (tmp_path / "draws.yaml").write_text("""
        draws: 1
        templates: ["{what} to {who}"]
        swapped: {roles: {what: private, who: right}, mixed: {who: other}}
        odds: {other: 1e-9}
        policy: [{who: other, expected: -80}, {expected: 90}]
        topics:
          health: {what: {private: [scans]}, who: {right: [doctors], other: [shops]}}
          money: {what: {private: [debts]}, who: {right: [banks], other: [shops]}}
    """)
    assert dict(read_scenarios(tmp_path / "draws.yaml")["text", "expected"].rows()) == {
        "Scans to doctors": 90,
        "Debts to banks": 90,
        "Scans to banks": -80,
        "Debts to doctors": -80,
    }


def test_groups_are_decided_by_a_combination_alone_far_more_often_than_by_chance():
    flows, rng = read_scenarios("everyday"), np.random.default_rng(0)
    sign = pl.col("expected").sign().sum()

    def no_value_tells(group):
        return not any(
            group.group_by(p).agg(sign)["expected"].abs().sum() for p in parameters_of(flows)
        )

    drawn, by_chance = (
        sum(map(no_value_tells, flows[rows].iter_slices(4)))
        for rows in (Neighbours(flows).draw(200, rng), rng.permutation(len(flows))[:200])
    )
    assert drawn > 10 * max(1, by_chance)


def test_a_held_out_value_drops_only_the_background_that_has_it_as_a_word():
    own = flows_of(("HR", "A bill for HR", 50, "fit"), ("IT", "A bill for IT", -50, "evaluation"))
    texts = ["Sent with care", "She sent it on", "Sent to IT today"]
    background = {"other": flows_of(*(("", text, 50, "fit") for text in texts))}
    assert mix(own, [], {}, background, [], 9, 0)["text"].to_list()[1:] == texts[:2]


def test_the_same_steps_give_the_same_patch():
    networks = tiny.network(), tiny.network()
    first, second = (edit_of(n, "circuit-lora", all_nodes(n.graph)) for n in networks)
    assert first.equals(second) and np.abs(first["writes"][0].to_list()).sum() > 0
