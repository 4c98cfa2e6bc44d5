"""A GPU gives the CPU's results. Run it as `make gpu-check`."""

import numpy as np
import pytest
import torch

from privacy_circuits import explain
from privacy_circuits.attribution.circuit_runs import run_circuits
from privacy_circuits.attribution.loading import load_network
from privacy_circuits.attribution.scores import Scorer
from privacy_circuits.editing.edited_model import EditedModel, unedited
from privacy_circuits.editing.targets import all_nodes
from privacy_circuits.elicitation.tree_backend import TreeBackend
from tests import tiny
from tests.attribution.test_engine import EAP_IG, PAIRS, error
from tests.editing.test_editing import edit_of, logprobs
from tests.elicitation.test_elicitation import WORDINGS, setting
from tests.queries.test_queries import PAIRS as QUERY

pytestmark = pytest.mark.gpu


@pytest.mark.parametrize("family", tiny.FAMILIES)
@pytest.mark.parametrize("dtype, tolerance", [("float32", 1e-3), ("bfloat16", 0.1)])
def test_scores_and_patched_runs(tmp_path, family, dtype, tolerance):
    networks = (
        load_network(tiny.save(tmp_path, family), dtype=dtype, device="cuda"),
        tiny.network(family),
    )
    assert networks[0].device.type == "cuda"
    assert error(*(Scorer(network, PAIRS, EAP_IG).total(PAIRS) for network in networks)) < tolerance
    circuit = np.random.default_rng(0).random(networks[0].graph.n_edges) < 0.7
    assert (
        error(*(run_circuits(n, PAIRS, [circuit], "logit-diff").circuit for n in networks))
        < tolerance
    )


def test_patches_and_queries(tmp_path):
    networks = load_network(tiny.save(tmp_path), device="cuda"), tiny.network()
    moved, ndfs = [], []
    for network in networks:
        edit = edit_of(network, "circuit-lora", all_nodes(network.graph))
        moved.append(
            (logprobs(EditedModel(network, edit)) - logprobs(unedited(network))).norm().item()
        )
        ndfs.append(explain(network, QUERY, [40], steps=2).runs["ndf"].to_numpy())
    assert moved[0] == pytest.approx(moved[1], rel=0.5)  # the random start differs by device
    assert ndfs[0] == pytest.approx(ndfs[1], abs=1e-2)


@pytest.mark.parametrize("family", tiny.FAMILIES)
def test_elicitation(family):
    _, on_cpu, _, requests = setting(family)
    on_gpu = TreeBackend(tiny.model(family).to(torch.device("cuda")), None, {0}, 100)
    assert np.array(on_gpu.score(requests)) == pytest.approx(
        np.array(on_cpu.score(requests)), abs=1e-3
    )
    for choices in None, WORDINGS.continuations:
        assert on_gpu.generate(requests, 4, choices) == on_cpu.generate(requests, 4, choices)
