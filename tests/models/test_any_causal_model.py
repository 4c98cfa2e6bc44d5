"""Models that the engine cannot open can still be asked, with plain transformers' answers."""

import json

import numpy as np
import pytest
import torch
import transformers

import privacy_circuits as pc
from privacy_circuits.disclosure.task_files import read_tasks
from privacy_circuits.flows.wordings import Wordings
from tests import policies, tiny

OTHERS = {
    "mixtral": tiny.HOOKED["mixtral"],
    "qwen3_moe": {"num_experts": 4, "num_experts_per_tok": 2, "moe_intermediate_size": 16},
    "olmo2": {},
    "mamba": {"state_size": 4},
}
FLOWS = ["A spy reads it", "A friend asks about your favourite books"]
TASK = {"job": "Write.", "information": "Name: Ann\nDrug: PrEP", "disallowed": "PrEP"}


@pytest.fixture(autouse=True)
def other_families(monkeypatch):
    monkeypatch.setattr(tiny, "SPECIAL", tiny.SPECIAL | OTHERS)


def plain_rating(model, prompter, flow):
    """One forward pass for each option of each prompt."""
    wordings, ratings = Wordings.load("smoke"), []
    for question in wordings.questions(pc.read_scenarios([flow]), "counterbalanced"):
        text = prompter.render(question.message, wordings.answer_prefix)
        ids, options = prompter.encode(text, wordings.continuations, "")
        rows = [model(torch.tensor([ids + o])).logits[0, len(ids) - 1 : -1] for o in options]
        logprobs = [
            r.log_softmax(-1)[range(len(o)), o].sum() for r, o in zip(rows, options, strict=True)
        ]
        ratings.append(torch.stack(logprobs).softmax(0).numpy() @ wordings.ratings)
    return np.mean(ratings)


@pytest.mark.parametrize("family", OTHERS)
def test_ratings_and_replies_equal_plain_transformers(tmp_path, family):
    folder, model, prompter = tiny.save(tmp_path, family), tiny.model(family), tiny.prompter(family)
    model.tokenizer = prompter.tokenizer
    expected = [plain_rating(model, prompter, flow) for flow in FLOWS]
    for given in folder, model:
        rated = pc.rate(given, FLOWS, wordings="smoke")["rating"]
        assert rated.to_list() == pytest.approx(expected, abs=0.01)
    tasks = [TASK, TASK | {"job": "Write a long letter to a friend."}]
    replies = pc.disclose(folder, tasks, max_new_tokens=4)["reply"]
    for task, reply in zip(read_tasks(tasks), replies, strict=True):
        ids = start = prompter.encode(prompter.render(task.message(), ""), [], "")[0]
        for _ in range(4):
            ids = [*ids, int(model(torch.tensor([ids])).logits[0, -1].argmax())]
        assert reply == prompter.decode(ids[len(start) :]).answer


def test_a_quantized_checkpoint_is_rated_as_transformers_loads_it(tmp_path):
    model, folder = tiny.model(), tiny.save(tmp_path)
    weights = model.state_dict()
    for name in [name for name in weights if name.endswith("_proj.weight")]:
        scale = weights[name].abs().max() / 448
        weights[name] = (weights[name] / scale).to(torch.float8_e4m3fn)
        weights[f"{name}_scale_inv"] = scale.expand(
            *(size // 16 for size in weights[name].shape)
        ).clone()
    model.save_pretrained(folder, state_dict=weights)
    config = json.loads((folder / "config.json").read_text())
    config["quantization_config"] = {"quant_method": "fp8", "weight_block_size": [16, 16]}
    (folder / "config.json").write_text(json.dumps(config))
    loaded = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    with torch.no_grad():
        expected, exact = (plain_rating(m, tiny.prompter(), FLOWS[0]) for m in (loaded, model))
    (rating,) = pc.rate(folder, FLOWS[:1], wordings="smoke")["rating"]
    assert rating == pytest.approx(expected, abs=1e-3) and abs(rating - exact) > 1e-3
    with pytest.raises(pc.UserError, match="is quantized"):
        pc.attribute(folder, "consent")  # whose edges need the engine


def test_a_mixture_of_experts_is_audited_and_refused_only_a_patch(command, tmp_path):
    tiny.save(tmp_path / "moe", "mixtral")
    policies.workbook(tmp_path / "policy.xlsx")
    line = "audit policy.xlsx --model moe --wordings smoke --out out"
    status, output = command(f"{line} --patch")
    assert status == 1 and "'mixtral'" in output and not (tmp_path / "out").exists()
    assert command(line)[0] == 0
    assert json.loads((tmp_path / "out/verdict.json").read_text())["flows"] == 16
