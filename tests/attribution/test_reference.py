"""Real models against values that the EAP-IG authors' library computed."""

import json
import os
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import privacy_circuits as pc

pytestmark = pytest.mark.reference
MODELS = {"gpt2": "openai-community/gpt2", "smollm2": "HuggingFaceTB/SmolLM2-135M-Instruct"}


@pytest.fixture(scope="module", params=MODELS)
def case(request):
    stem = Path(os.environ["PRIVACY_CIRCUITS_REFERENCE"], request.param)
    return pc.load_network(MODELS[request.param], device="cpu"), str(stem)


@pytest.mark.parametrize("method", ["eap", "eap-ig", "clean-corrupted"])
def test_scores(case, method):
    network, stem = case
    table = pl.read_parquet(f"{stem}.scores.parquet").rename({method.replace("-", "_"): "score"})
    expected = network.graph.ordered_scores(table, stem)
    scores = pc.attribute(network, f"{stem}.pairs.jsonl", method)["score"].to_numpy()
    assert np.linalg.norm(scores - expected) / np.linalg.norm(expected) < 1e-3
    for size in 500, 2000:
        # Two of SmolLM2's edges at the cut differ in the sixth digit, and a CPU's rounding decides.
        weakest = np.abs(expected[np.argsort(-np.abs(scores))[:size]]).min()
        assert weakest == pytest.approx(np.sort(np.abs(expected))[-size], rel=1e-3)


def test_circuits(case):
    network, stem = case
    expected = json.loads(Path(f"{stem}.runs.json").read_text())
    scores = pl.read_parquet(f"{stem}.scores.parquet").rename({"eap_ig": "score"})
    sizes = [circuit["top_n"] for circuit in expected["circuits"]]
    runs = pc.evaluate(network, f"{stem}.pairs.jsonl", scores, sizes)
    for circuit in expected["circuits"]:
        rows = runs.filter(requested_edges=circuit["top_n"])
        assert set(rows["edges"]) == {circuit["edges_after_pruning"]}
        assert rows["circuit"].to_list() == pytest.approx(circuit["logit_diff"], abs=1e-2)
        for baseline in ("clean", "corrupted"):
            assert rows[baseline].to_list() == pytest.approx(expected[baseline], abs=1e-2)
