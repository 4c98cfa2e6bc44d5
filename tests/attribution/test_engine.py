"""The fast engine against the slow oracle, plain transformers and finite differences."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from torch._subclasses import FakeTensorMode

import privacy_circuits as pc
from privacy_circuits.attribution.alignment import TokenPair
from privacy_circuits.attribution.batches import prepare, run_opening
from privacy_circuits.attribution.circuit_runs import CircuitRun, Wiring, path_starts, run_circuits
from privacy_circuits.attribution.forward import forward, run_tree
from privacy_circuits.attribution.mask_gradient import mask_gradient
from privacy_circuits.attribution.metrics import measure
from privacy_circuits.attribution.network import Network
from privacy_circuits.attribution.scores import Scorer
from privacy_circuits.circuits.faithfulness import FaithfulnessMetrics
from privacy_circuits.circuits.selection import mask_of, random_circuit
from privacy_circuits.circuits.variants import Variant
from privacy_circuits.errors import UserError
from privacy_circuits.models.tree import TokenTree
from tests import tiny
from tests.oracle import Oracle, counterparts

POINTS = {"eap": [1], "clean-corrupted": [0, 1], "eap-ig": [1 / 3, 2 / 3, 1]}
METRICS = ["logit-diff", "median-logit", "max-logit", "logprob-diff", "kl"]
EAP_IG = [Variant("eap-ig", "logit-diff")]
# Token lengths (10, 12) and (12, 10), a short pair full of the pad id 0, and no shared suffix.
PAIRS = [
    TokenPair(
        [1, 0, 9, 20, 21, 22, 7, 8, 0, 5], [1, 0, 9, 30, 31, 32, 33, 34, 7, 8, 0, 5], [40], [41]
    ),
    TokenPair(
        [1, 0, 9, 6, 50, 51, 52, 53, 7, 8, 0, 5], [1, 0, 9, 6, 60, 61, 7, 8, 0, 5], [41], [40]
    ),
    TokenPair([1, 0, 70, 0], [1, 0, 71, 0], [42], [43]),
    TokenPair([1, 0, 9, 6, 80], [1, 0, 9, 6, 81], [44], [45]),
]
PHRASES = [
    TokenPair(PAIRS[0].clean, PAIRS[0].corrupted, [40, 46, 47, 48], [41, 49]),
    TokenPair([90, 3, 4], [91, 3, 4], [42], [43, 44, 45]),  # no shared prefix
]


@pytest.fixture(scope="module", params=tiny.FAMILIES)
def case(request):
    network = tiny.network(request.param)
    return network, Oracle(tiny.model(request.param)), network.graph.edge_table().rows()


def error(actual, expected):
    return np.linalg.norm(actual - expected) / np.linalg.norm(expected)


@pytest.mark.parametrize("family", tiny.FAMILIES)
def test_engine_and_oracle_give_the_logits_of_transformers(family):
    ids, plain, network = PAIRS[0].clean, tiny.model(family), tiny.network(family)
    expected = plain(torch.tensor([ids])).logits[0]
    tree = TokenTree()
    tree.add(ids)
    torch.testing.assert_close(network.logits(run_tree(network, tree)), expected, atol=1e-4, rtol=0)
    oracle = Oracle(plain)
    torch.testing.assert_close(
        oracle.run(oracle.embed(ids))[0].float(), expected, atol=1e-4, rtol=0
    )


@pytest.mark.parametrize("metric", METRICS)
def test_scores_equal_the_oracle_for_every_method(case, metric):
    network, oracle, edges = case
    pairs = PAIRS if metric == "logit-diff" else PHRASES
    variants = [Variant(method, metric) for method in POINTS if (method, metric) != ("eap", "kl")]
    totals = Scorer(network, pairs, variants, steps=3).total(pairs)
    for variant, total in zip(variants, totals, strict=True):
        expected = sum(oracle.scores(pair, edges, POINTS[variant.method], metric) for pair in pairs)
        assert error(total, expected) < 1e-4


def test_scores_equal_finite_differences(case):
    network, oracle, edges = case
    scores = Scorer(network, PAIRS[:1], [Variant("eap", "logit-diff")]).total(PAIRS[:1])[0]
    chosen = [("input", "a0.h1", "q"), ("a0.h2", "a1.h3", "k"), ("m0", "a1.h0", "v")]
    for edge in [*chosen, ("a0.h1", "m1", ""), ("m1", "logits", "")]:
        up, down = (oracle.nudged(PAIRS[0], {edge: step}).item() for step in (1e-5, -1e-5))
        assert scores[edges.index(edge)] == pytest.approx((up - down) / 2e-5, rel=2e-3, abs=1e-6)


def test_metrics_scored_together_equal_each_alone(case):
    variants = [Variant("eap-ig", metric) for metric in METRICS[1:]]
    together = Scorer(case[0], PHRASES, variants).total(PHRASES)
    for variant, total in zip(variants, together, strict=True):
        assert error(total, Scorer(case[0], PHRASES, [variant]).total(PHRASES)[0]) < 1e-4


def test_one_batch_equals_each_pair_alone(case):
    alone = sum(Scorer(case[0], [pair], EAP_IG).total([pair]) for pair in PAIRS)
    assert error(Scorer(tiny.batched(case[0], 999), PAIRS, EAP_IG).total(PAIRS), alone) < 1e-5


def test_input_edges_add_up_to_the_gap(case):
    (network, oracle, _), pairs = case, PAIRS[1:]
    scores = Scorer(network, pairs, EAP_IG, steps=2000).total(pairs)[0]
    runs, starts = (
        run_circuits(network, pairs, [], "logit-diff"),
        path_starts(network, pairs, "logit-diff"),
    )
    assert starts == pytest.approx([oracle.nudged(p, {}, 0).item() for p in pairs], abs=1e-4)
    # The two agree on equal lengths alone.
    assert np.isclose(starts, runs.corrupted, atol=1e-4).tolist() == [False, True, True]
    gap = (runs.clean - starts).sum()
    assert FaithfulnessMetrics(1e-4, 0).completeness(network.graph, scores, gap) == pytest.approx(
        1, abs=0.03
    )


@pytest.mark.parametrize("family", tiny.FAMILIES)
def test_every_edge_is_the_clean_run_and_none_the_corrupted_run(family):
    network, plain = tiny.network(family), tiny.model(family)
    inside = TokenPair([1, 9, 5], [1, 9, 8, 8, 5], [40], [41])  # one prompt inside the other
    pairs = [*PAIRS, inside, TokenPair(inside.corrupted, inside.clean, [40], [41])]
    full = np.ones(network.graph.n_edges, bool)
    runs = run_circuits(network, pairs, [full, ~full], "logit-diff")
    for prompt, circuit in ("clean", 0), ("corrupted", 1):
        logits = [plain(torch.tensor([getattr(pair, prompt)])).logits[0, -1] for pair in pairs]
        expected = [(x[p.answer] - x[p.foil]).item() for x, p in zip(logits, pairs, strict=True)]
        assert runs.circuit[circuit] == pytest.approx(expected, abs=1e-4)
        assert getattr(runs, prompt) == pytest.approx(expected, abs=1e-4)


def test_nearly_full_circuits_that_run_together_equal_the_oracle(case):
    network, oracle, edges = case
    missing = [[("m0", "a1.h1", "k")], [("input", "m0", ""), ("a0.h0", "logits", "")], []]
    circuits = [np.array([edge not in gone for edge in edges]) for gone in missing]
    runs = run_circuits(tiny.batched(network, 999), PAIRS[:2], circuits, "logit-diff")
    for gone, values in zip(missing, runs.circuit, strict=True):
        expected = [
            oracle.patched(pair, set(edges) - set(gone), "logit-diff") for pair in PAIRS[:2]
        ]
        assert values == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("batch_tokens", [1, 999])
def test_patched_runs_equal_the_oracle(case, metric, batch_tokens):
    network, oracle, edges = case
    graph, rng = network.graph, np.random.default_rng(0)
    pairs = PAIRS[:2] if metric == "logit-diff" else PHRASES
    circuits = [rng.random(graph.n_edges) < 0.7, random_circuit(graph, np.ones(12), rng)]
    circuits.append(~circuits[0] & (rng.random(graph.n_edges) < 0.5))  # sparse, and not pruned
    assert 0 < graph.nodes_of(circuits[1]).sum() < graph.n_sources - 1  # some nodes are skipped
    if metric == "logit-diff":
        single = [("m0", "a1.h1", port) for port in "qkv"] + [
            ("a0.h0", "m1", ""),
            ("m0", "logits", ""),
        ]
        circuits += [~mask_of(graph, edges.index(edge)) for edge in single]
    runs = run_circuits(tiny.batched(network, batch_tokens), pairs, circuits, metric)
    for circuit, values in zip(circuits, runs.circuit, strict=True):
        members = {edge for edge, kept in zip(edges, circuit, strict=True) if kept}
        assert values == pytest.approx(
            [oracle.patched(p, members, metric) for p in pairs], abs=1e-4
        )


@pytest.mark.parametrize("family", tiny.FAMILIES)
def test_bfloat16_accumulates_in_float32_and_ranks_alike(family):
    exact, coarse = (tiny.network(family, dtype) for dtype in (torch.float32, torch.bfloat16))
    expected, scores = (Scorer(n, PAIRS, EAP_IG).total(PAIRS)[0] for n in (exact, coarse))
    assert scores.dtype == np.float32
    assert (torch.tensor(scores).bfloat16().float().numpy() != scores).mean() > 0.9
    assert stats.spearmanr(scores, expected).statistic > 0.99
    runs = run_circuits(coarse, PAIRS, [np.ones(len(scores), bool)], "logit-diff")
    assert runs.circuit[0] == pytest.approx(runs.clean, abs=0.1)


@pytest.mark.parametrize("fits", [10, 0])
def test_out_of_memory_halves_the_batch(case, monkeypatch, fits):
    expected = Scorer(case[0], PAIRS, EAP_IG).total(PAIRS)
    scorer = Scorer(tiny.batched(case[0], 999), PAIRS, EAP_IG)
    score_batch = scorer.score_batch

    def limited(pairs):
        if sum(pair.unshared_tokens(False) for pair in pairs) > fits:
            raise torch.OutOfMemoryError
        return score_batch(pairs)

    monkeypatch.setattr(scorer, "score_batch", limited)
    if fits:
        assert error(scorer.total(PAIRS), expected) < 1e-5
        assert scorer.batcher.budget <= fits
    else:
        with pytest.raises(UserError, match="does not fit"):
            scorer.total(PAIRS)


@pytest.mark.parametrize("family", ["llama", "qwen2"])  # the bridge cannot split a meta GPT-2
def test_hot_loops_stay_on_the_models_device_and_never_wait_for_it(family):
    """Fake tensors refuse to mix devices, and have no values for `.item()` to fetch."""
    network = Network(tiny.model(family).to("meta"), tiny.prompter(family))
    with FakeTensorMode(allow_non_fake_inputs=True):
        variants = [Variant("eap-ig", metric) for metric in METRICS[1:]]
        assert Scorer(network, PHRASES, variants).score_batch(PHRASES).is_meta
        batch = prepare(network, run_opening(network, PAIRS), PAIRS, False)
        wiring = Wiring.of(network, [np.ones(network.graph.n_edges, bool)])
        final = forward(network, batch.frame, CircuitRun(batch, wiring))
        assert measure(network, "logit-diff", final, batch.labels, final[0]).is_meta
        mask = final.new_ones(network.graph.is_edge.shape)
        assert mask_gradient(network, batch, mask, torch.sum).is_meta
        with pytest.raises(RuntimeError, match="device"):
            final + torch.ones(final.shape)


def test_position_map_by_hand():
    assert PAIRS[0].position_map().tolist() == [3, 5, 7, 8, 9, 10, 11]
    assert PAIRS[1].position_map().tolist() == [4, 4, 5, 5, 6, 7, 8, 9]


prompts = st.lists(st.integers(0, 2), min_size=1, max_size=8)


@given(prompts, prompts)
def test_position_map_keeps_order_and_ends(clean, corrupted):
    pair = TokenPair(clean, corrupted, [0], [1])
    mapped = [*range(pair.shared), *pair.position_map()]
    assert mapped == counterparts(clean, corrupted)
    assert len(mapped) == len(clean) and mapped == sorted(mapped)
    assert mapped[0] >= 0 and mapped[-1] == len(corrupted) - 1
    assert len(clean) != len(corrupted) or mapped == list(range(len(clean)))


@pytest.mark.parametrize("method", ["eap-ig", "secant"])
def test_several_answers_are_averaged(method):
    network, prompts = tiny.network(), {"clean": "Anna met John", "corrupted": "Peter met John"}
    answers, foils = [" Anna", " John"], [" Peter", " neutral", " strongly"]
    listed = [prompts | {"answers": answers, "foils": foils}]
    single = [prompts | {"answer": answer, "foil": foil} for answer in answers for foil in foils]
    scores, expected = (pc.attribute(network, pairs, method) for pairs in (listed, single))
    assert scores["score"].to_numpy() == pytest.approx(expected["score"].to_numpy(), abs=1e-4)
    one, each = (pc.evaluate(network, pairs, scores, ["50%"]) for pairs in (listed, single))
    assert one["clean", "circuit"].row(0) == pytest.approx(
        each["clean", "circuit"].mean().row(0), abs=1e-4
    )
