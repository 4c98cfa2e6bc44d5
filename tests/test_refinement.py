"""The mask's gradient against the oracle's autograd, and refinement against its starting point."""

import numpy as np
import pytest
import torch

from privacy_circuits import attribute, evaluate, read_scenarios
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


def test_refined_circuits_beat_eap_ig_on_unseen_pairs():
    network = tiny.network(layers=4)
    starts = read_scenarios("builtin").select("infotype", "recipient").unique(maintain_order=True)
    pairs = [
        {
            "clean": f"{a} {b} Anna and",
            "corrupted": f"{a} {b} the and",
            "answer": " Peter",
            "foil": " John",
        }
        for a, b in starts.sample(fraction=1, shuffle=True, seed=0).rows()
    ]

    def held_out_ndf(method):
        scores = attribute(network, pairs[:24], method, refinement_steps=120)
        runs = evaluate(network, pairs[24:], scores, ["2%", "5%", "10%"])
        return ndf(
            *(runs[column].to_numpy() for column in ("clean", "corrupted", "circuit"))
        ).mean()

    assert held_out_ndf("refined") > held_out_ndf("eap-ig") + 0.05
