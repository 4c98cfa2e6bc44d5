"""`secant` against the plain model's gap, and edge by edge against a slow implementation."""

import numpy as np
import pytest
import torch
from scipy import stats

from privacy_circuits.attribution.alignment import TokenPair
from privacy_circuits.attribution.scores import Scorer
from privacy_circuits.circuits.variants import METRICS, Variant
from tests import tiny
from tests.attribution.secant_oracle import SecantOracle
from tests.attribution.test_engine import PAIRS, PHRASES, error
from tests.oracle import Oracle

SECANT = Variant("secant", "logit-diff")
INSIDE = TokenPair([1, 9, 5], [1, 9, 8, 8, 5], [40], [41])
ALL_LENGTHS = [*PAIRS, INSIDE, TokenPair(INSIDE.corrupted, INSIDE.clean, [40], [41])]
families = pytest.mark.parametrize("family", tiny.FAMILIES)


def scores_of(network, pairs, *variants):
    return Scorer(network, pairs, variants).total(pairs)


@families
@pytest.mark.parametrize("metric", METRICS)
def test_scores_that_leave_the_input_add_up_to_the_gap(family, metric):
    network, oracle = tiny.network(family), Oracle(tiny.model(family))
    for pair in ALL_LENGTHS if metric == "logit-diff" else [*PHRASES, *PAIRS[2:]]:
        clean, corrupted = (
            oracle.metric(
                metric, pair, lambda more, ids=ids: oracle.run(oracle.embed(ids + more))[0]
            )
            for ids in (pair.clean, pair.corrupted)
        )
        both = scores_of(
            network, [pair], Variant("secant", metric), Variant("secant-stream", metric)
        )
        sums = both[:, network.graph.first_edge].sum(1)
        assert sums == pytest.approx([(clean - corrupted).item()] * 2, rel=1e-3, abs=1e-5)


@families
def test_each_edge_equals_the_slow_implementation(family):
    network, oracle = tiny.network(family), SecantOracle(tiny.model(family))
    edges = network.graph.edge_table().rows()
    expected = sum(oracle.edge_scores(pair, edges) for pair in ALL_LENGTHS)
    found = scores_of(tiny.batched(network, 999), ALL_LENGTHS, SECANT)[0]
    assert found == pytest.approx(expected, abs=1e-4 * np.abs(expected).max())


def test_it_is_scored_beside_other_methods_as_it_is_alone():
    network = tiny.network()
    variants = [SECANT, Variant("eap-ig", "logit-diff"), Variant("secant-stream", "kl")]
    for variant, total in zip(variants, scores_of(network, PAIRS, *variants), strict=True):
        assert error(total, scores_of(network, PAIRS, variant)[0]) < 1e-5


@families
def test_bfloat16_ranks_alike(family):
    exact, coarse = (tiny.network(family, dtype) for dtype in (torch.float32, torch.bfloat16))
    expected, scores = (scores_of(network, PAIRS, SECANT)[0] for network in (exact, coarse))
    assert stats.spearmanr(scores, expected).statistic > 0.99 and error(scores, expected) < 0.1
