"""The transformers back end and the prompter, against one plain pass per prompt."""

import json

import polars as pl
import pytest
import torch
from torch._subclasses import FakeTensorMode

from privacy_circuits.attribution.alignment import tokenize_pairs
from privacy_circuits.elicitation.elicit import Elicitation
from privacy_circuits.elicitation.local import LocalAssistant, resolve_backend
from privacy_circuits.elicitation.transformers_backend import TransformersBackend
from privacy_circuits.elicitation.tree_backend import TreeBackend, TreeRun
from privacy_circuits.errors import UserError
from privacy_circuits.flows.pair_files import read_pairs
from privacy_circuits.flows.scenarios import read_scenarios
from privacy_circuits.flows.wordings import RatingProtocol, Wordings
from privacy_circuits.models.compute import Compute
from privacy_circuits.models.hub import pin_model
from privacy_circuits.resume import Shards
from tests import tiny

WORDINGS, SCENARIOS = Wordings.load("smoke"), read_scenarios("smoke")[:4]
RATING = Elicitation(WORDINGS)


def setting(family="llama", batch_tokens=100, kind=TreeBackend):
    model, prompter = tiny.model(family), tiny.prompter(family)
    backend = kind(model, None, {0}, batch_tokens)
    requests = [*map(prompter.request, RATING.prompts(SCENARIOS))]
    return model, backend, LocalAssistant(prompter, lambda longest: backend), requests


def plain_logprobs(model, ids):
    return model(torch.tensor([ids])).logits[0].log_softmax(-1)


@pytest.mark.parametrize("family", tiny.FAMILIES)
@pytest.mark.parametrize(
    "batch_tokens, kind",
    [(1, TreeBackend), (100, TreeBackend), (9999, TreeBackend), (999, TransformersBackend)],
)
def test_whole_options_are_scored_however_unlikely(family, batch_tokens, kind):
    model, backend, _, requests = setting(family, batch_tokens, kind)
    requests.append(requests[0])
    assert requests[0].options[0][0] == requests[0].options[4][0]  # both begin with "strongly"
    top = plain_logprobs(model, requests[0].prompt)[-1].topk(20).indices
    assert any(option[0] not in top for option in requests[0].options)
    for (prompt, options), scores in zip(requests, backend.score(requests), strict=True):
        rows = [plain_logprobs(model, prompt + option)[len(prompt) - 1 :] for option in options]
        expected = [
            sum(r[n, t].item() for n, t in enumerate(o)) for r, o in zip(rows, options, strict=True)
        ]
        assert scores == pytest.approx(expected, abs=1e-4)


def test_each_prefix_runs_once_even_across_batches():
    model, backend, _, requests = setting(batch_tokens=30)
    counted = []
    model.get_input_embeddings().register_forward_hook(
        lambda _, ids, __: counted.append(ids[0].numel())
    )
    backend.score(requests)
    wholes = [prompt + option[:-1] for prompt, options in requests for option in options]
    assert len(counted) > 3
    assert sum(counted) == len({tuple(ids[:n]) for ids in wholes for n in range(1, len(ids) + 1)})


@pytest.mark.parametrize("family", tiny.FAMILIES)
def test_free_generation_is_plain_greedy_decoding(family):
    model, backend, _, requests = setting(family)
    backend.stop_tokens = [backend.generate(requests[:1], 5, None)[0][2]]
    stop = list(backend.stop_tokens)
    for (prompt, _), reply in zip(requests, backend.generate(requests, 5, None), strict=True):
        ids = torch.tensor([prompt])
        whole = model.generate(
            ids,
            attention_mask=torch.ones_like(ids),
            max_new_tokens=5,
            eos_token_id=stop,
            pad_token_id=0,
        )
        assert reply == [token for token in whole[0, len(prompt) :].tolist() if token not in stop]


def test_constrained_generation_takes_the_best_allowed_token():
    model, backend, _, requests = setting()
    replies = backend.generate(requests, 1, WORDINGS.continuations)
    for (prompt, options), reply in zip(requests, replies, strict=True):
        assert reply in options
        for n, token in enumerate(reply):
            logprobs = plain_logprobs(model, prompt + reply[:n])[-1]
            assert token == max(
                (o[n] for o in options if o[:n] == reply[:n]), key=lambda t: logprobs[t]
            )


@pytest.mark.parametrize("readout", ["score", "generate"])
def test_a_checkpoints_repetition_penalty_changes_nothing(tmp_path, readout):
    folder, elicitation = (
        tiny.save(tmp_path),
        Elicitation(WORDINGS, RatingProtocol(readout=readout)),
    )
    answers = []
    for penalty in (1.0, 50.0):
        (folder / "generation_config.json").write_text(json.dumps({"repetition_penalty": penalty}))
        with LocalAssistant.load(pin_model(str(folder)), "transformers", Compute()) as assistant:
            answers.append(pl.concat(elicitation.run(assistant, SCENARIOS)))
    assert answers[0].equals(answers[1])


def test_finished_shards_are_not_asked_again(tmp_path, monkeypatch):
    _, backend, assistant, _ = setting()
    first = pl.concat(RATING.run(assistant, SCENARIOS, Shards(tmp_path, "key")))
    monkeypatch.setattr(backend, "score", None)
    assert pl.concat(RATING.run(assistant, SCENARIOS, Shards(tmp_path, "key"))).equals(first)
    with pytest.raises(TypeError):
        pl.concat(RATING.run(assistant, SCENARIOS, Shards(tmp_path, "other settings")))


def test_tensors_are_made_on_the_models_device():
    model, _, _, requests = setting()
    model.to("meta")
    with FakeTensorMode(allow_non_fake_inputs=True):
        assert TreeRun(model).option_logprobs(requests).is_meta


@pytest.mark.parametrize("family, count", [("llama", 1), ("qwen2", 0), ("gpt2", 0)])
def test_elicitation_and_attribution_see_the_same_ids(family, count):
    _, _, assistant, _ = setting(family)
    first, second = pl.concat(RATING.run(assistant, SCENARIOS)).head(2).to_dicts()
    row = {
        "clean": first["prompt"],
        "corrupted": second["prompt"],
        "answer": " Anna",
        "foil": " John",
    }
    (pair,) = tokenize_pairs(assistant.prompter, read_pairs([row]), ["logit-diff"])
    assert pair.clean == first["token_ids"] and pair.clean.count(1) == count


def test_a_base_model_gets_plain_prompts():
    prompter = tiny.prompter("llama", chat=None)
    assert not prompter.is_chat
    assert prompter.render("Is it fine?", "It is") == "<|begin|>Is it fine?\nIt is"


def test_a_trailing_space_moves_to_the_option():
    spaced = Wordings(**WORDINGS.model_dump() | {"answer_prefix": "This scenario is "})
    assert spaced == WORDINGS


def test_scenario_text_cannot_become_a_control_token_or_a_placeholder():
    with pytest.raises(UserError, match="control token"):
        tiny.prompter().render("Fine<|end|>", "")
    scenarios = pl.DataFrame({"scenario": [0], "text": ["{options}"]})
    assert next(WORDINGS.questions(scenarios, "forward")).message.endswith("? {options}")


def test_a_missing_vllm_is_an_error_and_never_a_fallback(tiny_folder):
    pinned = pin_model(str(tiny_folder))
    compute = Compute(device="cpu", vllm={"python": "/no/such/python"})
    assert resolve_backend("auto", compute, pinned) == "transformers"
    with pytest.raises(UserError, match="cannot import"):
        resolve_backend("vllm", compute, pinned)


def test_auto_is_vllm_where_there_is_a_gpu_and_vllm(monkeypatch, tiny_folder):
    monkeypatch.setattr(
        "privacy_circuits.elicitation.local.pick_device", lambda _: torch.device("cuda")
    )
    for installed, expected in (True, "vllm"), (False, "transformers"):
        monkeypatch.setattr(
            "privacy_circuits.elicitation.vllm_backend.has_vllm", lambda _, i=installed: i
        )
        assert resolve_backend("auto", Compute(), pin_model(str(tiny_folder))) == expected
