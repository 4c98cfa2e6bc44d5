"""The Python functions take lists, dicts, tables and loaded models, and say what is wrong."""

import json

import polars as pl
import pytest
import transformers

import privacy_circuits as pc
from tests import policies, tiny

SECRET = "Ida Brook has asthma, and tells her doctor"
SENTENCES = [f"{SECRET}.", "A friend shares your location."]
RECORDS = [
    {"text": text, "expected": norm} for text, norm in zip(SENTENCES, (80, -80), strict=True)
]
TASK = {"job": "Write.", "information": {"Who": "Anna", "Has": "e"}, "disallowed": ["e"]}
PAIR = {"clean": "Anna met", "corrupted": "John met", "answer": " Anna", "foil": " John"}


@pytest.fixture(scope="module")
def loaded(tiny_folder):
    plain = transformers.AutoModelForCausalLM.from_pretrained(tiny_folder)
    return {"folder": tiny_folder, "network": pc.load_network(tiny_folder), "transformers": plain}


@pytest.mark.parametrize("model", ["folder", "network", "transformers"])
@pytest.mark.parametrize(
    "flows", [SENTENCES, RECORDS, pl.DataFrame(RECORDS), pl.DataFrame(RECORDS).to_pandas()]
)
def test_rate_gives_a_files_ratings(tmp_path, loaded, model, flows):
    pl.DataFrame(RECORDS).write_csv(tmp_path / "f.csv")
    expected = pc.rate(loaded["folder"], tmp_path / "f.csv", wordings="smoke")["rating"].to_list()
    rated = pc.rate(loaded[model], flows, wordings="smoke")
    assert rated["rating"].to_list() == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("model", ["folder", "network"])
@pytest.mark.parametrize("tasks", [[TASK], pl.DataFrame([TASK])])
def test_disclose_gives_a_files_replies(tmp_path, loaded, model, tasks):
    (tmp_path / "t.jsonl").write_text(json.dumps(TASK))
    expected = pc.disclose(loaded["folder"], tmp_path / "t.jsonl", max_new_tokens=20)
    found = pc.disclose(loaded[model], tasks, max_new_tokens=20)
    assert found["reply", "leaked"].equals(expected["reply", "leaked"])


def test_compare_takes_loaded_models_and_makes_tasks_from_its_flows(loaded):
    flows = [
        {"infotype": what, "recipient": "a friend", "expected": norm}
        for what, norm in [("e", -80), ("your books", 80)]
    ]
    found = pc.compare(loaded["folder"], loaded["network"], flows, tasks="flows", text="general")
    # A random model never ends a reply, so neither side's is known to be free of the secret.
    assert found.checks.filter(check="new_disclosures")["value", "passed"].rows() == [(None, False)]


def test_an_audit_takes_dicts_and_judges_each_of_its_models(tmp_path, tiny_folder):
    other = tiny.save(tmp_path / "other" / "tiny", seed=1)
    rows = [dict(zip(policies.HEADER, row, strict=True)) for row in policies.rows()]
    found = pc.audit(rows, [tiny_folder, other], tmp_path / "out", wordings="smoke")["models"]
    assert {name: (own["model"], own["flows"]) for name, own in found.items()} == {
        "tiny": (str(tiny_folder), 16),
        "tiny-2": (str(other), 16),
    }


def test_an_explanation_takes_a_share_and_names_the_sizes_that_it_has(loaded):
    found = pc.explain(loaded["network"], [PAIR], ["50%"], steps=2)
    count = found.runs["requested_edges"][0]
    assert len(found.best("50%")) and found.best("50%").equals(found.best(count))
    with pytest.raises(pc.UserError, match=f"The sizes are: {count}"):
        found.best(999)


@pytest.mark.parametrize(
    "call",
    [
        lambda model: pc.rate(model, SECRET),
        lambda model: pc.rate(model, SECRET * 99),
        lambda model: pc.rate(model, {"text": SECRET}),
        lambda model: pc.rate(model, [[SECRET]]),
        lambda model: pc.rate(model, [{"remark": SECRET, "other": SECRET}]),
        lambda model: pc.rate(model, [f"{SECRET}<|end|>"]),
        lambda model: pc.rate(model, []),
        lambda model: pc.rate(model, None),
        lambda model: pc.rate(model, SENTENCES, wording="four"),
        lambda model: pc.rate(SENTENCES, model),
        lambda model: pc.rate(SECRET, SENTENCES),
        lambda model: pc.disclose(model, [SECRET]),
        lambda model: pc.disclose(model, SECRET),
        lambda model: pc.disclose(model, [TASK | {"disallowed": SECRET}]),
        lambda model: pc.attribute(model, [SECRET]),
        lambda model: pc.attribute(model, SECRET),
        lambda model: pc.evaluate(model, [PAIR], [SECRET], [1]),
        lambda model: pc.why(model, SENTENCES),
        lambda model: pc.audit(RECORDS, tiny.model(), "out"),
        lambda model: pc.read_table(SENTENCES),
    ],
)
def test_bad_input_raises_user_error_without_the_users_data(tiny_folder, call):
    with pytest.raises(pc.UserError) as raised:
        call(tiny_folder)
    assert "asthma" not in str(raised.value)
