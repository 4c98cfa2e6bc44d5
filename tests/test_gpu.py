"""A GPU gives the CPU's results. Run it as `make gpu-check`."""

import numpy as np
import pytest
import torch

from privacy_circuits import explain
from privacy_circuits.attribution.circuit_runs import run_circuits
from privacy_circuits.attribution.loading import load_network
from privacy_circuits.attribution.scores import Scorer
from privacy_circuits.editing.interventions import make_edit
from privacy_circuits.editing.targets import all_nodes
from privacy_circuits.elicitation.transformers_backend import TransformersBackend
from tests import tiny
from tests.attribution.test_engine import EAP_IG, PAIRS, error
from tests.editing.test_editing import fit_on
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
    gains, ndfs = [], []
    for network in networks:
        edit = make_edit(network, "gains", all_nodes(network.graph), fit_on(network), 0.01)
        gains.append(edit["gain"].to_numpy())
        ndfs.append(explain(network, QUERY, [40], steps=2).runs["ndf"].to_numpy())
    assert gains[0] == pytest.approx(gains[1], abs=1e-2)
    assert ndfs[0] == pytest.approx(ndfs[1], abs=1e-2)


@pytest.mark.parametrize("family", tiny.FAMILIES)
def test_elicitation(family):
    _, on_cpu, _, requests = setting(family)
    on_gpu = TransformersBackend(tiny.model(family).to(torch.device("cuda")), None, {0}, 100)
    assert np.array(on_gpu.score(requests)) == pytest.approx(
        np.array(on_cpu.score(requests)), abs=1e-3
    )
    for choices in None, WORDINGS.continuations:
        assert on_gpu.generate(requests, 4, choices) == on_cpu.generate(requests, 4, choices)
