"""The mask's gradient against the oracle's autograd, and refinement against its starting point."""

from functools import partial

import numpy as np
import pytest
import torch

from privacy_circuits import attribute, evaluate
from privacy_circuits.attribution import training as training_module
from privacy_circuits.attribution.batches import prepare, run_opening
from privacy_circuits.attribution.circuit_runs import run_circuits
from privacy_circuits.attribution.mask_gradient import mask_gradient
from privacy_circuits.attribution.metrics import measure
from privacy_circuits.attribution.refinement import angle_loss
from privacy_circuits.attribution.scores import Scorer
from privacy_circuits.attribution.training import Refiner
from privacy_circuits.circuits.faithfulness import ndf
from privacy_circuits.circuits.selection import prune
from privacy_circuits.resume import Shards
from tests import tiny
from tests.attribution.test_engine import EAP_IG, PAIRS, error
from tests.oracle import Oracle


@pytest.mark.parametrize("sparse_below", [0, 2])
@pytest.mark.parametrize("family", tiny.FAMILIES)
def test_the_masks_gradient_equals_the_oracles(family, sparse_below, monkeypatch):
    monkeypatch.setattr("privacy_circuits.attribution.mask_gradient.SPARSE_BELOW", sparse_below)
    network, oracle, pair = tiny.network(family), Oracle(tiny.model(family)), PAIRS[0]
    graph, edges = network.graph, network.graph.edge_table().rows()
    circuit = np.random.default_rng(0).uniform(-1, 2, graph.n_edges).clip(0, 1).astype(np.float32)
    circuit[graph.first_edge] += 0.1  # the oracle prunes nothing, so `input` feeds every node
    batch = prepare(network, run_opening(network, [pair]), [pair], False)
    gradient = mask_gradient(
        network,
        batch,
        torch.tensor(graph.matrix(circuit)),
        lambda final: measure(network, "logit-diff", final, batch.labels, final[0]).sum(),
    )
    weights = torch.tensor(circuit, dtype=torch.float64, requires_grad=True)
    clean, corrupted = oracle._aligned(pair, [])
    logits, _ = oracle.run(
        clean["input"],
        lambda edge, z: torch.lerp(corrupted[edge[0]], z, weights[edges.index(edge)]),
    )
    (logits[-1, pair.answer] - logits[-1, pair.foil]).backward()
    assert error(gradient.numpy()[graph.is_edge], weights.grad.numpy()) < 1e-4


@pytest.mark.parametrize("seed", range(4))
def test_the_circuit_that_is_trained_is_the_pruned_one_that_is_evaluated(seed):
    network, pair, seen = tiny.network(layers=4), PAIRS[0], []
    graph = network.graph
    circuit = np.random.default_rng(seed).random(graph.n_edges) < 0.2
    circuit[graph.first_edge[-1] :] = True
    batch = prepare(network, run_opening(network, [pair]), [pair], False)

    def metric(final):
        seen.append(measure(network, "logit-diff", final, batch.labels, final[0]).sum())
        return seen[0]

    mask_gradient(network, batch, torch.tensor(graph.matrix(circuit)).float(), metric)
    runs = run_circuits(network, [pair], [prune(graph, circuit), circuit], "logit-diff")
    pruned, unpruned = runs.circuit[:, 0]
    assert seen[0].item() == pytest.approx(pruned, abs=1e-5)
    assert unpruned != pytest.approx(pruned, abs=1e-4)


def test_runs_that_are_kept_between_steps_change_nothing(monkeypatch):
    network = tiny.network(layers=4)
    scores = Scorer(network, PAIRS, EAP_IG).total(PAIRS)[0]

    def refined():
        return Refiner(network, PAIRS, PAIRS, "logit-diff", [40], 0).run(scores, 12, Shards())[0]

    kept = refined()
    monkeypatch.setattr("privacy_circuits.attribution.refinement._KEPT_BYTES", 0)
    assert np.array_equal(kept, refined())
    assert not np.array_equal(kept, scores)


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
        return ndf(*(runs[c].to_numpy() for c in ("clean", "corrupted", "circuit")), 1e-4).mean()

    assert mean_ndf("refined") > mean_ndf("eap-ig") + 0.1


def training(monkeypatch, ndfs):
    """With the validation NDF of each round scripted."""
    network = tiny.network(layers=4)
    monkeypatch.setattr("privacy_circuits.attribution.training.FIRST_ROUND", 2)
    made, scripted = Refiner(network, PAIRS, PAIRS, "logit-diff", [20, 40], 0), iter(ndfs)
    made.validate = lambda _: next(scripted)
    return partial(made.run, Scorer(network, PAIRS, EAP_IG).total(PAIRS)[0])


def test_training_stops_when_a_round_gains_nothing_and_keeps_the_best(monkeypatch):
    scores, rounds = training(monkeypatch, [0.5, 0.7, 0.6])(1000, Shards())
    assert rounds == [(2, 0.5), (4, 0.7), (8, 0.6)]
    second, rounds = training(monkeypatch, [0.5, 0.7])(6, Shards())
    first, _ = training(monkeypatch, [0.5])(2, Shards())
    assert len(rounds) == 2 and np.array_equal(scores, second) and not np.array_equal(scores, first)


def test_training_resumes_after_its_last_whole_round(monkeypatch, tmp_path):
    whole, _ = training(monkeypatch, [0.5, 0.7])(6, Shards())
    with pytest.raises(StopIteration):
        training(monkeypatch, [])(6, Shards(tmp_path))
    steps, anneal = [], training_module.anneal
    monkeypatch.setattr(training_module, "anneal", lambda *a: steps.append(a[2]) or anneal(*a))
    resumed, _ = training(monkeypatch, [0.5, 0.7])(6, Shards(tmp_path))
    assert steps == [4] and np.array_equal(whole, resumed)


def test_validation_pairs_are_never_learned_from():
    network, found, checked = tiny.network(layers=4), PAIRS[:1], PAIRS[1:]
    start = Scorer(network, found, EAP_IG).total(found)[0]
    first, second = (
        Refiner(network, found, validation, "logit-diff", [20, 40], 0).run(start, 3, Shards())[0]
        for validation in (checked, checked[:1])
    )
    assert np.array_equal(first, second) and np.array_equal(np.signbit(first), np.signbit(start))


def test_training_is_the_same_on_one_worker_and_on_two(monkeypatch):
    alone, _ = training(monkeypatch, [0.5, 0.7])(5, Shards())
    torch.set_num_threads(2)
    try:
        beside, _ = training(monkeypatch, [0.5, 0.7])(5, Shards())
    finally:
        torch.set_num_threads(1)
    assert beside == pytest.approx(alone, rel=1e-3)


def test_the_angle_ignores_a_changes_length():
    clean, corrupted = torch.tensor([[3.0, 1]]), torch.tensor([[1.0, 1]])
    own = torch.tensor([[1.5, 1], [9, 1], [1, 4], [0, 1]])
    found = angle_loss(own, clean, corrupted)
    assert found.tolist() == pytest.approx([0, 0, 3 * 2**0.5, 6])
