"""The graph, selection, faithfulness and overlap, against hand calculations and plain loops."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from privacy_circuits.bootstrap import estimate, mean
from privacy_circuits.circuits.faithfulness import FaithfulnessMetrics, ndf
from privacy_circuits.circuits.graph import Graph
from privacy_circuits.circuits.overlap import (
    Top,
    chance_jaccard,
    head_importance,
    jaccard,
    overlap,
    top_edges,
)
from privacy_circuits.circuits.selection import (
    AREA_SIZES,
    edge_count,
    prune,
    random_circuit,
    select,
)
from privacy_circuits.circuits.variants import Variant
from privacy_circuits.errors import UserError

GRAPH = Graph(3, 2)
EDGES = GRAPH.edge_table().rows()
EAP = Variant("eap", "logit-diff")
YARDSTICK = FaithfulnessMetrics(1e-4, seed=0)
seeds = st.integers(0, 10**6)


def named(mask):
    return {edge for edge, kept in zip(EDGES, mask, strict=True) if kept}


def plain_prune(edges):
    fed, feeding = {"input", *(e[1] for e in edges)}, {"logits", *(e[0] for e in edges)}
    kept = {edge for edge in edges if edge[0] in fed and edge[1] in feeding}
    return kept if kept == edges else plain_prune(kept)


@pytest.mark.parametrize(
    "layers, heads, edges",
    [(12, 12, 32_491), (30, 9, 123_211), (28, 28, 935_747), (32, 32, 1_592_881)],
)
def test_published_edge_counts(layers, heads, edges):
    assert Graph(layers, heads).n_edges == edges


def test_a_chain_that_never_reaches_the_logits_is_pruned():
    chosen = [("input", "logits", ""), ("input", "a0.h0", "q"), ("a0.h0", "m1", "")]
    scores = np.array([float(edge in chosen) for edge in EDGES])
    assert named(select(GRAPH, scores, [3])[0]) == {("input", "logits", "")}


@given(seeds, st.integers(0, len(EDGES)), st.booleans())
def test_selection_equals_plain_loops(seed, count, signed):
    scores = np.random.default_rng(seed).normal(size=len(EDGES))
    priority = dict(zip(EDGES, scores if signed else abs(scores), strict=True))
    top = set(sorted(EDGES, key=priority.get, reverse=True)[:count])
    assert named(select(GRAPH, scores, [count], "top-n", signed)[0]) == plain_prune(top)
    grown = set()
    for _ in range(count):
        reached = {"logits", *(edge[0] for edge in grown)}
        grown.add(max((e for e in EDGES if e[1] in reached and e not in grown), key=priority.get))
    assert named(select(GRAPH, scores, [count], "greedy", signed)[0]) == plain_prune(grown)


@given(seeds, st.integers(0, len(EDGES)))
def test_random_circuits_are_connected_and_the_same_size(seed, size):
    circuit = random_circuit(GRAPH, np.arange(len(EDGES)) < size, np.random.default_rng(seed))
    assert circuit.sum() == size and (prune(GRAPH, circuit) == circuit).all()


@pytest.mark.parametrize("size", range(1, 7))
def test_a_random_circuit_with_one_edge_to_go_and_nowhere_to_put_it_begins_again(size):
    for seed in range(60):
        circuit = random_circuit(GRAPH, np.ones(size), np.random.default_rng(seed))
        assert circuit.sum() == size and named(circuit) == plain_prune(named(circuit))


def test_scores_are_read_in_any_order_and_only_for_their_model():
    table = GRAPH.edge_table().with_columns(score=np.arange(len(EDGES)))
    assert GRAPH.ordered_scores(table.reverse(), "f").tolist() == list(range(len(EDGES)))
    for wrong in table[1:], pl.concat([table[1:], table[1:2]]):
        with pytest.raises(UserError, match="same model"):
            GRAPH.ordered_scores(wrong, "f")


def test_ndf_by_hand():
    circuit = np.array([2.15, 1.32, -1.57, 0.5])
    assert ndf(np.ones(4), np.zeros(4), circuit, 1e-4) == pytest.approx([0, 0.68, 0, 0.5])
    assert ndf(-np.ones(4), np.zeros(4), -circuit, 1e-4) == pytest.approx([0, 0.68, 0, 0.5])


def runs(clean, circuit, cluster, size=1):
    columns = {"clean": clean, "circuit": circuit, "cluster": cluster, "pair": range(len(clean))}
    return pl.DataFrame(columns).with_columns(corrupted=0.0, edges=size, requested_edges=size)


def test_faithfulness_is_a_ratio_of_means_and_ndf_a_mean_of_ratios():
    row = YARDSTICK.curves(runs([1.0, 3.0], [1.0, 0.0], [0, 1]), ["requested_edges"]).row(
        0, named=True
    )
    assert (row["faithfulness"], row["ndf"]) == (0.25, 0.5)
    assert (row["faithfulness_low"], row["faithfulness_high"]) == (0, 1)


def test_no_gap_gives_null():
    row = YARDSTICK.curves(runs([0.0, 0.0], [1.0, 0.0], [0, 1]), ["requested_edges"]).row(
        0, named=True
    )
    assert row["faithfulness"] is None and row["ndf"] is None


def test_repeating_a_clusters_pairs_does_not_narrow_its_interval():
    once = runs([1.0] * 6, [0.1, 0.9, 0.3, 0.7, 0.2, 0.5], range(6))
    first, second = (
        YARDSTICK.curves(t, ["requested_edges"]) for t in (once, pl.concat([once] * 9))
    )
    assert first["ndf_low"][0] == pytest.approx(second["ndf_low"][0])


def test_the_bootstrap_of_a_share_has_the_binomials_quantiles():
    # Binomial(100, 0.3) first reaches 2.5% at 21, and 97.5% at 39.
    interval = estimate(mean, (np.arange(100) < 30).astype(float), seed=0)
    assert interval == pytest.approx((0.3, 0.21, 0.39), abs=0.011)


def test_areas_by_hand():
    graph = Graph(12, 12)
    curve = pl.concat(
        runs([1.0], [1.5 if size == "50%" else 1.0], [0], edge_count(size, graph))
        for size in AREA_SIZES
    )
    triangle = 0.5 * (1 - 0.2) / 2
    assert YARDSTICK.area(graph, curve, False).value == pytest.approx(0.999 + triangle)
    assert YARDSTICK.area(graph, curve, True).value == pytest.approx(triangle)
    flat = curve.with_columns(circuit=1.0)
    assert YARDSTICK.area(graph, flat, False, less=curve).value == pytest.approx(-triangle)


def test_overlap_by_hand():
    def top(*edges):
        return np.isin(np.arange(len(EDGES)), edges).astype(float)

    tables = {
        "a": pl.DataFrame({"all": top(0, 1), "one": top(0, 1), "two": top(0, 1)}),
        "b": pl.DataFrame({"all": -top(1, 2), "one": top(1, 2), "two": top(3, 4)}),
        "none": pl.DataFrame({"all": [], "one": [], "two": []}),
    }
    tops = {task: Top.of_scores(GRAPH, table, 50) for task, table in tables.items()}
    result = overlap(GRAPH, tops).filter(first="a")
    assert result.filter(second="b", level="edge")["jaccard", "ceiling"].row(0) == (1 / 3, 0.5)
    assert result.filter(second="b", level="node")["jaccard"][0] == 1  # both heads of layer 0
    assert result.filter(second="none")["jaccard"].is_null().all()


def test_chance_overlap_matches_random_sets():
    first, second = np.random.default_rng(0).random((2, 200_000)) < [[0.3], [0.6]]
    assert chance_jaccard(first, second) == pytest.approx(jaccard(first, second), abs=0.005)


def test_head_importance_sums_incoming_edges():
    given_scores = {("input", "a1.h1", "q"): 2, ("m0", "a1.h1", "v"): -3, ("a1.h1", "m2", ""): 9}
    scores = GRAPH.edge_table().with_columns(s=np.array([given_scores.get(e, 0.0) for e in EDGES]))
    scores = scores.with_columns(effect="s")
    assert head_importance(top_edges(GRAPH, scores, "s", 90), EAP).rows() == [(1, 1, 5.0)]


def test_scores_that_only_rank_are_added_up_as_ranks():
    def heads(*values):
        edges = [("input", "a1.h1", "q"), ("m0", "a1.h1", "v"), ("m0", "a2.h0", "k")]
        given = dict(zip(edges, values, strict=True))
        scores = GRAPH.edge_table().with_columns(s=np.array([given.get(e, 0.0) for e in EDGES]))
        scores = scores.with_columns(effect="s")
        return head_importance(top_edges(GRAPH, scores, "s", 90), Variant("refined", "kl")).rows()

    assert heads(2, -3, 4) == heads(0.1, -7, 1e9) == [(1, 1, 3.0), (2, 0, 3.0)]


def test_a_share_of_gpt2s_edges_is_rounded_down_as_in_mib():
    counts = [edge_count(size, Graph(12, 12)) for size in ("0.1%", "0.2%", "1%", "2%", "100%")]
    assert counts == [32, 64, 324, 649, 32491]
