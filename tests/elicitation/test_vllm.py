"""Real vLLM against the transformers back end, on the smoke study's real model."""

import os

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from privacy_circuits import load_network
from privacy_circuits.config import Study
from privacy_circuits.disclosure.asking import Asking
from privacy_circuits.disclosure.from_flows import flow_tasks
from privacy_circuits.editing.edited_model import EditedModel
from privacy_circuits.editing.edits import NO_EDIT
from privacy_circuits.editing.export import export
from privacy_circuits.editing.targets import by_name
from privacy_circuits.elicitation.elicit import Elicitation
from privacy_circuits.elicitation.local import LocalAssistant
from privacy_circuits.flows.scenarios import read_scenarios
from privacy_circuits.flows.votes import to_ratings
from privacy_circuits.flows.wordings import RatingProtocol, Wordings
from privacy_circuits.models.compute import Compute
from privacy_circuits.models.hub import pin_model
from privacy_circuits.models.prompts import Prompt
from privacy_circuits.tables import read_provenance, read_table
from tests.editing.test_editing import edit_of
from tests.studies import Checkout

pytestmark = pytest.mark.vllm
WORDINGS, SCENARIOS = Wordings.load("smoke"), read_scenarios("smoke")


@pytest.fixture(scope="module")
def vllm():
    return {"python": os.environ["PRIVACY_CIRCUITS_VLLM"], "engine": {"enforce_eager": True}}


def ask(backend, pinned, vllm, *requests):
    with LocalAssistant.load(pinned, backend, Compute(vllm=vllm)) as opened:
        opened.check([Prompt("Make room for the longest. " * 20)])
        return [
            pl.concat(Elicitation(WORDINGS, RatingProtocol(**options)).run(opened, rows))
            for options, rows in requests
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
    free = {"readout": "generate"}, SCENARIOS[:2]
    constrained = {"readout": "constrained"}, SCENARIOS[:2]
    replies, choices = ask("vllm", pinned, vllm, free, constrained)
    assert replies.equals(ask("transformers", pinned, vllm, free)[0])
    assert to_ratings(choices, WORDINGS)["rating"].null_count() == 0


def test_disclosure_replies(vllm):
    pinned, tasks = (
        pin_model(Study().models[0].source),
        flow_tasks(read_scenarios("everyday")[::90]),
    )
    asking, found = Asking(48), []
    for name in ("vllm", "transformers"):
        with LocalAssistant.load(pinned, name, Compute(vllm=vllm)) as opened:
            found.append(asking.run(opened, tasks))
    assert_frame_equal(*found, abs_tol=1e-3)


def test_an_exported_checkpoint_is_served_with_its_edit(tmp_path, vllm):
    """A mean ablation is the hard case: it gives Llama biases that the source has none of."""
    source = Study().models[0].source
    network, pinned = load_network(source), pin_model(source)
    targets = by_name(network.graph, ["a20.h1", "a25.h4", "m27"])
    edit = edit_of(network, "mean", targets)
    export(pinned, tmp_path, edit)
    (served,) = ask("vllm", pin_model(str(tmp_path)), vllm, ({}, SCENARIOS[:2]))

    def largest_difference(applied):
        edited = LocalAssistant.of_weights(
            EditedModel(network, applied), network.prompter, network.memory
        )
        expected = pl.concat(Elicitation(WORDINGS).run(edited, SCENARIOS[:2]))
        return np.abs(np.array(served["logprobs"].to_list()) - expected["logprobs"].to_list()).max()

    assert largest_difference(edit) < 1e-3 < 0.05 < largest_difference(NO_EDIT)
