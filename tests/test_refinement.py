"""The mask's gradient against the oracle's autograd, and refinement against its starting point."""

import numpy as np
import pytest
import torch

from privacy_circuits import attribute, evaluate
from privacy_circuits.attribution.batches import prepare, run_opening
from privacy_circuits.attribution.mask_gradient import mask_gradient
from privacy_circuits.attribution.metrics import measure
from privacy_circuits.circuits.faithfulness import ndf
from tests import tiny
from tests.oracle import Oracle
from tests.test_engine import PAIRS, error


@pytest.mark.parametrize("family", tiny.FAMILIES)
def test_the_masks_gradient_equals_the_oracles(family):
    network, oracle, pair = tiny.network(family), Oracle(tiny.model(family)), PAIRS[0]
    graph, edges = network.graph, network.graph.edge_table().rows()
    circuit = (np.random.default_rng(0).random(graph.n_edges) < 0.6).astype(np.float32)
    batch = prepare(network, run_opening(network, [pair]), [pair], False)
    gradient = mask_gradient(
        network,
        batch,
        torch.tensor(graph.matrix(circuit)),
        lambda final: measure(network, "logit-diff", final, batch.labels, final).sum(),
    )
    weights = torch.tensor(circuit, dtype=torch.float64, requires_grad=True)
    clean, corrupted = oracle._aligned(pair, [])
    logits, _ = oracle.run(
        clean["input"],
        lambda edge, z: torch.lerp(corrupted[edge[0]], z, weights[edges.index(edge)]),
    )
    (logits[-1, pair.answer] - logits[-1, pair.foil]).backward()
    assert error(gradient.numpy()[graph.is_edge], weights.grad.numpy()) < 1e-4


def test_refinement_fits_the_pair_that_it_is_given():
    """Whether that carries over to unseen pairs is a finding about real models, and no test."""
    network = tiny.network(layers=4)
    pairs = [
        {
            "clean": "We met Anna and",
            "corrupted": "We met the and",
            "answer": " Peter",
            "foil": " John",
        }
    ]

    def mean_ndf(method):
        scores = attribute(network, pairs, method, refinement_steps=120)
        runs = evaluate(network, pairs, scores, ["2%", "5%", "10%"])
        return ndf(*(runs[c].to_numpy() for c in ("clean", "corrupted", "circuit"))).mean()

    assert mean_ndf("refined") > mean_ndf("eap-ig") + 0.1
