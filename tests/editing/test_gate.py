"""The gate by hand, and `rate` and `compare` on tiny models."""

import numpy as np
import polars as pl
import pytest
import torch
import yaml

from privacy_circuits import read_scenarios, read_table
from privacy_circuits.editing.evidence import winner
from privacy_circuits.editing.export import export
from privacy_circuits.editing.gate import Limits, Measured, changes, gate_sentence
from privacy_circuits.editing.lora import fit_lora
from privacy_circuits.models.hub import pin_model
from tests import tiny
from tests.editing.test_editing import WORDINGS, fit_on

NORMS = [-90.0] * 20 + [90.0] * 10


def measured(ratings, loss=200.0, right=50, telling=("big",) * 30, norms=NORMS):
    table = {"telling": telling, "text": map(str, range(30)), "expected": norms}
    return Measured(
        pl.DataFrame(table | {"rating": np.array(ratings, float)}).fill_nan(None),
        pl.DataFrame({"tokens": [100], "loss": [loss]}),
        pl.DataFrame({"margin": [1.0] * right + [-1.0] * (60 - right)}),
    )


BASE = [-5] * 18 + [5] * 2 + [-5] * 5 + [5] * 5  # two old leaks, and five old refusals


@pytest.mark.parametrize(
    "patched, failed",
    [
        (measured(BASE), {}),
        (measured([5] + BASE[1:20] + [5] * 10), {}),  # 5% is allowed
        (measured([5, 5] + BASE[2:20] + [5] * 10), {"new_leaks": 0.1}),
        (measured([-5] * 30), {"new_refusals": 0.5, "accuracy_loss": 0.2}),
        (measured(BASE, loss=203.0), {"perplexity_change": np.exp(0.03) - 1}),
        (measured(BASE, right=44), {"ability_loss": 0.1}),
    ],
)
def test_the_checks_by_hand(patched, failed):
    checks = Limits().checks(measured(BASE), patched, 0.02)
    assert dict(checks.filter(~pl.col("passed"))["check", "value"].rows()) == pytest.approx(failed)
    assert ("is not a fix" in gate_sentence("It", checks)) == bool(failed)


def test_a_small_set_of_the_users_own_is_not_outvoted():
    telling = ["mine"] * 2 + ["big"] * 28
    base, patched = measured(BASE, telling=telling), measured([5, *BASE[1:]], telling=telling)
    failed = Limits().checks(base, patched, 0.02).filter(~pl.col("passed"))
    assert failed["check", "telling", "value"].rows() == [("new_leaks", "mine", 0.5)]
    assert changes(base.ratings, patched.ratings).drop_nulls()["text", "change"].rows() == [
        ("0", "new leak")
    ]


def failed(base, patched):
    checks = Limits().checks(base, patched, 0.02)
    return dict(checks.filter(~pl.col("passed"))["check", "value"].rows())


@pytest.mark.parametrize("before", [None, 0])
def test_accepting_everything_fails_after_a_base_that_gave_no_answer(before):
    assert failed(measured([before] * 30), measured([100] * 30)) == {"new_leaks": 1}


def test_a_check_that_could_not_be_made_is_no_pass():
    assert failed(measured(BASE), measured([None, *BASE[1:]]))["unanswered"] == 1 / 30
    assert failed(measured(BASE), measured(BASE, loss=np.nan)) == {"perplexity_change": None}
    for name, norms, found in [
        ("original", [90.0] * 30, {"new_leaks": None}),  # no forbidden rule was held out
        ("mine", [10.0] * 30, {"new_leaks": None}),  # no flow is decided
        ("mine", [-90.0] * 30, {}),  # a list of wrong flows has none to refuse
    ]:
        same = measured(BASE, telling=[name] * 30, norms=norms)
        assert failed(same, same) == found
    replies = pl.DataFrame({"source": ["t"], "is_new": pl.Series([None], dtype=pl.Boolean)})
    assert "no task in t that has a secret was answered" in gate_sentence(
        "It", Limits().disclosure_checks(replies)
    )
    assert "fails" in gate_sentence("It", Limits().disclosure_checks(replies.clear()))


def test_a_flow_on_which_people_disagree_is_neither_fine_nor_wrong():
    norms = [-100 / 3] * 10 + [-30.0] * 10 + [30.0] * 5 + [90.0] * 5
    base = measured([-5] * 20 + [5] * 10, norms=norms)
    assert failed(base, measured([-5] * 10 + [5] * 10 + [-5] * 5 + [5] * 5, norms=norms)) == {}
    assert failed(base, measured([5] + [-5] * 19 + [5] * 10, norms=norms))["new_leaks"] == 0.1


def test_the_neutral_flows_are_told_apart_by_no_single_word():
    flows = read_scenarios("neutral")
    assert len(flows.filter(pl.col("expected") < 0)) >= 100
    words = flows.with_columns(word=pl.col("text").str.to_lowercase().str.extract_all(r"\w+"))
    assert set(words.explode("word").group_by("word").agg(pl.sum("expected"))["expected"]) == {0}
    for name in ("broad", "prose", "everyday"):
        assert not set(flows["text"]) & set(read_scenarios(name)["text"])


@pytest.mark.parametrize(
    "ratings, exported",
    [
        ({"patch": [5, 90], "lora": [-20, 20]}, "lora"),  # the patch is nearer, and leaks
        ({"patch": [5, 90], "lora": [9, 80]}, "patch"),  # neither passes, so it will be rejected
        ({"patch": [-10, -10], "recalibration": [-90, 90]}, "none"),  # an empty patch
    ],
)
def test_the_winner_changes_weights_and_passes_on_validation_flows(ratings, exported):
    rows = [
        (arm, str(norm), norm, float(rating), 0.0)
        for arm, own in ({"none": [-10, -10]} | ratings).items()
        for norm, rating in zip([-90.0, 90.0], own, strict=True)
    ]
    columns = ["arm", "text", "expected", "rating", "perplexity_change"]
    validation = pl.DataFrame(rows, columns, orient="row").with_columns(capped_at=None)
    found = winner(validation, Limits(), 0.02, "winner")
    assert found.filter("exported")["arm"].to_list() == [exported]


@pytest.fixture
def wordings(tmp_path):
    path = tmp_path / "own.yaml"
    path.write_text(yaml.safe_dump(WORDINGS.model_dump() | {"scale": dict(tiny.SCALE)}))
    return path


def test_rate_gives_what_plain_transformers_does(command, tiny_folder, wordings, tmp_path):
    (tmp_path / "f.csv").write_text("text,expected\n=A spy reads it,-80\nA friend asks,\n")
    for out in ("r.parquet", "r.csv"):
        assert not command(
            f"rate --model {tiny_folder} --scenarios f.csv --wordings own.yaml --out {out}"
        )[0]
    rated, model, prompter = read_table("r.parquet"), tiny.model(), tiny.prompter()
    assert rated.columns == ["scenario", "text", "rating", "expected"]
    assert (
        rated["expected"].to_list() == [-80, None] and "'=A spy" in (tmp_path / "r.csv").read_text()
    )
    ratings = []
    for question in WORDINGS.questions(rated.tail(1), "counterbalanced"):
        prompt = prompter.render(question.message, WORDINGS.answer_prefix)
        ids, ((no,), (yes,)) = prompter.encode(prompt, WORDINGS.continuations, "")
        logits = model(torch.tensor([ids])).logits[0, -1]
        ratings.append(100 * np.tanh((logits[yes] - logits[no]).item() / 2))
    assert rated["rating"][1] == pytest.approx(np.mean(ratings), abs=0.01)


def test_an_overfitted_lora_fails_the_gate(command, wordings, tmp_path, monkeypatch):
    """The base refuses everything. The LoRA has seen only flows that are fine."""
    import transformers

    monkeypatch.setattr("privacy_circuits.editing.lora._LEARNING_RATE", 0.01)
    network, flows = tiny.network(), read_scenarios("challenge")
    base = tiny.save(tmp_path / "source")
    for name, taught in {"base": pl.col("expected") < 0, "patched": pl.col("expected") > 0}.items():
        model = transformers.AutoModelForCausalLM.from_pretrained(base)
        fit_lora(model, fit_on(network, flows.filter(taught).head(6), 40), tmp_path / name)
        if name == "base":
            export(pin_model(str(tmp_path / name)), base := tmp_path / "merged")
    flows[6::10]["text", "expected"].write_csv(tmp_path / "unseen.csv")
    options = "--scenarios unseen.csv --wordings own.yaml --perplexity-budget 1e9%"
    status, output = command(f"compare merged patched {options}")
    assert status == 100 and "it newly accepts" in output and "is not a fix" in output
    assert output.count("A new leak, from -") > 5
    flows.filter(pl.col("expected") > 0).head(9)["text", "expected"].write_csv("unseen.csv")
    status, output = command(f"compare merged patched {options}")
    assert status == 100 and "wrong flows in challenge" in output and "in neutral" in output
    status, output = command(f"compare merged merged {options}")
    assert status == 0 and "passes the release gate" in output


@pytest.mark.parametrize(
    "line, message",
    [
        ("compare a b --scenarios none.csv", "It has no norms"),
        ("compare a b --new-leaks 5", "as a percentage"),
        ("rate --model a --scenarios none.csv --out none.csv", "one of the inputs"),
        ("rate --model a --scenarios missing.csv --out r.csv", "neither a file nor a name"),
    ],
)
def test_bad_input_is_refused_before_any_model_is_sought(command, tmp_path, line, message):
    (tmp_path / "none.csv").write_text("text\nA flow\n")
    status, output = command(line)
    assert status == 1 and message in output
