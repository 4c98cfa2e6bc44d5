"""Real vLLM against the transformers back end, on the smoke study's real model."""

import os

import numpy as np
import pytest

from privacy_circuits.elicitation.choose import open_backend
from privacy_circuits.elicitation.elicit import Elicitation
from privacy_circuits.flows.scenarios import read_scenarios
from privacy_circuits.flows.votes import rate
from privacy_circuits.flows.wordings import Wordings
from privacy_circuits.models.hub import pin_model
from privacy_circuits.models.memory import Memory
from privacy_circuits.models.prompter import Prompter
from privacy_circuits.pipeline.config import Compute, Study
from privacy_circuits.tables import read_provenance, read_table
from tests.studies import Checkout

pytestmark = pytest.mark.vllm
WORDINGS, SCENARIOS = Wordings.load("smoke"), read_scenarios("smoke")


@pytest.fixture(scope="module")
def vllm():
    return {"python": os.environ["PRIVACY_CIRCUITS_VLLM"], "engine": {"enforce_eager": True}}


def ask(backend, pinned, vllm, *askings):
    prompter, compute = Prompter.load(pinned), Compute(vllm=vllm).model_dump()
    memory = Memory(pinned.shape, "float32")
    with open_backend(backend, pinned, memory, prompter, 512, compute) as opened:
        return [
            Elicitation(prompter, WORDINGS, **options).run(opened, rows)
            for options, rows in askings
        ]


def test_the_smoke_study_through_vllm(tmp_path, vllm):
    source = Study().models[0].source
    checkout, pinned = Checkout.create(tmp_path, source), pin_model(source)
    with (tmp_path / "studies/smoke.yaml").open("a") as config:
        print("elicitation: {backend: vllm}", f"compute: { {'vllm': vllm} }", sep="\n", file=config)
    checkout.snakemake("-c2", "--configfile", "studies/smoke.yaml")
    (path,) = tmp_path.glob("results/smoke/models/*/responses/0.parquet")
    assert [
        step["backend"]["name"]
        for step in read_provenance(path)["steps"].values()
        if "backend" in step
    ] == ["vllm"]
    (expected,), actual = ask("transformers", pinned, vllm, ({}, SCENARIOS)), read_table(path)
    assert actual["token_ids"].equals(expected["token_ids"])  # the worker checks what vLLM echoes
    difference = np.abs(
        np.array(actual["logprobs"].to_list()) - expected["logprobs"].to_list()
    ).max()
    print(f"Largest difference in an option's log-probability: {difference:.1e}")
    assert difference < 1e-3


def test_generation(vllm):
    pinned = pin_model(Study().models[0].source)
    free = {"readout": "generate", "max_new_tokens": 6}, SCENARIOS[:2]
    constrained = {"readout": "generate", "constrained": True}, SCENARIOS[:2]
    replies, choices = ask("vllm", pinned, vllm, free, constrained)
    assert replies.equals(ask("transformers", pinned, vllm, free)[0])
    assert rate(choices, WORDINGS)["rating"].null_count() == 0
