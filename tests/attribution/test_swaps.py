"""Edge swaps against hand calculations and real circuit runs."""

import numpy as np
import pytest
import torch

from privacy_circuits.attribution import training
from privacy_circuits.attribution.circuit_runs import run_circuits
from privacy_circuits.attribution.refinement import Objective
from privacy_circuits.attribution.scores import Scorer
from privacy_circuits.attribution.swaps import best_swaps, swap_round
from privacy_circuits.attribution.training import mean_ndf
from privacy_circuits.circuits.selection import ranking, select
from privacy_circuits.circuits.variants import variants_of
from privacy_circuits.resume import Shards
from tests import tiny
from tests.attribution.test_engine import PAIRS, error

EAP = variants_of(["eap"], ["logit-diff"])


def eap(network, pairs):
    return Scorer(network, pairs, EAP).total(pairs)[0]


def swapped(misses, effects, count, swaps):
    inside = best_swaps(torch.tensor(misses), torch.tensor(effects).T, count, swaps)
    return inside.nonzero().flatten().tolist()


def test_a_swap_mends_errors_that_cancel_in_the_sum_over_pairs():
    inside = [[0.02, 0.02], [0.03, -0.03]]
    outside = [[0.02, 0.02], [0.03, -0.03], [-0.03, 0.03]]
    assert swapped([0.1, -0.1], inside + outside, 2, 1) == [0, 4]


def test_each_swap_sees_the_misses_that_the_last_one_left():
    """Edge 3 helps less than edge 4 once edge 2 has mended the first pair."""
    inside, outside = [[1e-4, 0], [0, 1e-4]], [[0.03, 0], [0.029, 0], [0, 0.02]]
    assert swapped([-0.1, -0.07], inside + outside, 2, 2) == [2, 4]


def test_one_pair_that_is_far_off_does_not_outvote_the_others():
    inside, outside = [[1e-4, 0, 0]], [[0.01, 0, 0], [0, 0.01, 0.01]]
    assert swapped([-5, -0.1, -0.1], inside + outside, 1, 1) == [2]


def test_edges_with_no_effect_stay_where_they_are():
    assert swapped([0.1], [[0], [-0.01], [0], [0.01]], 2, 2) == [0, 3]
    assert swapped([0.1], [[0.01], [0.01]], 2, 1) == [0, 1]


def test_the_table_has_each_pairs_real_miss_and_its_own_edge_scores():
    network = tiny.network(layers=4)
    objective, edges = Objective(network, PAIRS, "logit-diff"), np.arange(5, 300, 3)
    gaps = torch.cat(objective.gaps).numpy()
    (circuit,) = select(network.graph, eap(network, PAIRS), [120])
    runs = run_circuits(network, PAIRS, [circuit], "logit-diff")
    misses, _ = objective.linearized(circuit, edges)
    assert misses.numpy() == pytest.approx((runs.circuit[0] - runs.clean) / gaps, abs=1e-3)
    _, effects = objective.linearized(np.ones_like(circuit), edges)
    for pair, row, gap in zip(PAIRS, effects.numpy(), gaps, strict=True):
        assert error(row * gap, eap(network, [pair])[edges]) < 1e-3


@pytest.mark.parametrize("seed", range(3))
def test_a_round_swaps_a_twelfth_of_the_circuit_and_the_real_runs_improve(seed):
    network, count = tiny.network(layers=4, seed=seed), 120
    before = eap(network, PAIRS)
    after = swap_round(Objective(network, PAIRS, "logit-diff"), before, count)
    old, new = (set(ranking(np.abs(scores))[:count]) for scores in (before, after))
    assert len(new - old) == 10
    assert np.array_equal(np.sort(np.abs(after)), np.sort(np.abs(before)))
    assert np.array_equal(np.signbit(after), np.signbit(before))
    was, now = (mean_ndf(network, PAIRS, [count], "logit-diff", s) for s in (before, after))
    assert now > was


def test_swaps_learn_from_discovery_pairs_alone_and_resume(monkeypatch, tmp_path):
    network, rounds = tiny.network(layers=4), []
    monkeypatch.setattr(training, "swap_round", lambda *a: rounds.append(a[2]) or swap_round(*a))

    def swap(validation, count, steps, shards):
        made = training.Refiner(network, PAIRS[:2], validation, "logit-diff", [count], 0)
        return made.swap(eap(network, PAIRS[:2]), count, steps, shards)

    first = swap(PAIRS[2:], 60, 1, Shards(tmp_path))
    resumed = swap(PAIRS[2:], 60, 2, Shards(tmp_path))
    swap(PAIRS[2:], 120, 1, Shards(tmp_path))
    assert rounds == [60, 60, 120]
    assert np.array_equal(resumed, swap(PAIRS[3:], 60, 2, Shards()))
    assert not np.array_equal(resumed, first)
