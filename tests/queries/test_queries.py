"""Query circuits against exact runs, and SAE features against TransformerLens's own hooks."""

import itertools

import numpy as np
import polars as pl
import pytest
import torch

from privacy_circuits import attribute, evaluate, explain, read_scenarios
from privacy_circuits.attribution.alignment import tokenize_pairs
from privacy_circuits.circuits.faithfulness import ndf
from privacy_circuits.errors import UserError
from privacy_circuits.flows.pair_files import read_pairs
from privacy_circuits.queries.concepts import Concept, read_descriptions
from privacy_circuits.queries.features import Features
from privacy_circuits.queries.pick import from_pairs
from privacy_circuits.queries.sae_files import sae_lens
from privacy_circuits.queries.saes import load_saes
from privacy_circuits.queries.strategies import interpolated, tiered
from privacy_circuits.queries.summary import bias_reductions, signed_rank_test
from privacy_circuits.queries.train_saes import SaeTrainer
from tests import tiny

PAIRS = [
    {
        "clean": f"{start} Anna and",
        "corrupted": f"{start} {name} and",
        "answer": " Peter",
        "foil": " John",
    }
    for start, name in [
        ("The river", "John"),
        ("A river", "John"),
        ("One river", "a"),
        ("The", "John"),
    ]
]
SIZES = [25, 45, 65, 85]


@pytest.fixture(scope="module")
def network():
    return tiny.network()


@pytest.fixture(scope="module")
def found(network):
    rows = [PAIRS[0] | {"other_corrupted": "The river bends and"}, *PAIRS[1:]]
    task = attribute(network, PAIRS)
    return explain(network, rows, SIZES, fit_steps=2, steps=3, task_scores=task)


@pytest.fixture(scope="module")
def saes(network, tmp_path_factory):
    folder = tmp_path_factory.mktemp("saes")
    texts = network.prompter.plain(read_scenarios("builtin")["text"])
    quality = SaeTrainer(0, 64, 8).run(network, texts, folder)
    return load_saes(folder, network), quality, texts


def loaded(saved):
    return sae_lens().SAE.load_from_disk(saved.folder).requires_grad_(False)


def test_ndf_by_hand():
    faithfulness = np.array([2.15, 1.32, -1.57])
    assert ndf(np.array(3.0), np.array(1.0), 1 + 2 * faithfulness, 1e-4) == pytest.approx(
        [0, 0.68, 0]
    )


def test_strategies_equal_their_circuits_run_one_by_one(network, found):
    def ndfs(scores, pair=PAIRS[0]):
        runs = evaluate(network, [pair], scores, SIZES)
        return ndf(*(runs[column].to_numpy() for column in ("clean", "corrupted", "circuit")), 1e-4)

    scores = [attribute(network, [pair], steps=3) for pair in PAIRS]
    each = np.array([ndfs(table) for table in scores])
    assert (each.max(0) > each[0] + 0.01).any()  # some paraphrase wins
    expected = {
        "single": each[0],
        "best-of-n": each.max(0),
        "worst": each.min(0),
        "averaged": ndfs(attribute(network, PAIRS, steps=3)),
        "task": ndfs(attribute(network, PAIRS)),
    }
    for strategy, values in expected.items():
        assert found.runs.filter(strategy=strategy)["ndf"].to_list() == pytest.approx(
            values, abs=1e-3
        )
    other = ndfs(scores[0], PAIRS[0] | {"corrupted": "The river bends and"})
    assert found.runs.filter(strategy="single")["other_ndf"].to_list() == pytest.approx(
        other, abs=1e-3
    )
    best = found.runs.filter(strategy="best-of-n")
    assert [len(found.best(size)) for size in SIZES] == best["edges"].to_list()


def test_interpolated_and_tiered_by_hand():
    winners = {2: np.array([5, 1]), 4: np.array([7, 1, 8, 9]), 6: np.array([3, 9, 2, 4, 7, 6])}
    assert interpolated(winners, 3).tolist() == [5, 1, 7]
    assert interpolated(winners, 4).tolist() == [7, 1, 8, 9]
    assert interpolated(winners, 5).tolist() == [7, 1, 8, 9, 3]
    assert tiered(winners, 6).tolist() == [5, 1, 7, 8, 9, 3]


def test_a_query_with_no_gap_gets_a_message():
    model = tiny.model()
    labels = [tiny.tokenizer().encode(word)[1] for word in (" Peter", " John")]
    model.lm_head.weight[labels[0]] = model.lm_head.weight[labels[1]]
    with pytest.raises(UserError, match=r"row 1: .* nothing to explain"):
        explain(tiny.Network(model, tiny.prompter()), PAIRS, [10])


def test_named_queries_keep_their_own_paraphrases():
    pairs = read_pairs([pair | {"query": name} for pair, name in zip(PAIRS, "abab", strict=True)])
    rows = from_pairs(pairs, count=5, candidates=10, borrowed=0, seed=0)
    assert rows["query"].to_list() == [0, 0, 1, 1]
    assert rows["clean"].to_list() == [PAIRS[n]["clean"] for n in (0, 2, 1, 3)]


def test_saved_saes_reconstruct_what_the_bridges_hooks_see(network, saes):
    saved, quality, texts = saes
    assert list(saved) == ["a0", "a1", "m0", "m1"] and quality["variance_explained"].min() > 0.7
    cache = network.bridge.run_with_cache(torch.tensor([texts[0]]))[1]
    for sae in map(loaded, saved.values()):
        outputs = cache[sae.cfg.metadata.hook_name][0, 1:]
        assert (sae(outputs) - outputs).square().sum() < 0.3 * (
            outputs - outputs.mean(0)
        ).square().sum()


def test_switching_off_features_equals_subtracting_them_in_a_hook(network, saes):
    features, sae = Features(network, saes[0], None, {}, 0), loaded(saes[0]["m0"])
    pair = tokenize_pairs(network.prompter, read_pairs(PAIRS), [])[0]
    off = list(range(0, 64, 2))

    def margin(numbers):
        def subtract(written, hook):
            return written - sae.encode(written)[..., numbers] @ sae.W_dec[numbers]

        hooks = [("blocks.0.hook_mlp_out", subtract)]
        logits = network.bridge.run_with_hooks(torch.tensor([pair.clean]), fwd_hooks=hooks)[0, -1]
        return (logits[pair.answer] - logits[pair.foil]).item()

    plain = tiny.model()(torch.tensor([pair.clean])).logits[0, -1]
    assert features.bias(pair, [])[0] == pytest.approx(
        (plain[pair.answer] - plain[pair.foil]).item(), abs=1e-5
    )
    assert features.bias(pair, [("m0", n) for n in off])[0] == pytest.approx(margin(off), abs=1e-4)
    assert abs(margin(off) - margin([])) > 0.01
    # One that never fires goes through the SAE and back, so this needs the error term.
    written = network.bridge.run_with_cache(torch.tensor([pair.clean]))[1]["blocks.0.hook_mlp_out"]
    silent = int(sae.encode(written)[0].sum(0).argmin())
    assert features.bias(pair, [("m0", silent)])[0] == pytest.approx(margin([]), abs=1e-4)


def test_the_full_circuits_features_are_the_models_own(network, saes):
    pair = tokenize_pairs(network.prompter, read_pairs(PAIRS), [])[0]
    active = Features(network, saes[0], None, {}, 0).active(pair, network.graph.edge_table(), "all")
    cache = network.bridge.run_with_cache(torch.tensor([pair.clean]))[1]
    for site, sae in zip(saes[0], map(loaded, saes[0].values()), strict=True):
        top = sae.encode(cache[sae.cfg.metadata.hook_name][0, pair.shared :]).topk(5)
        assert active.filter(site=site)["feature"].to_list() == top.indices[top.values > 0].tolist()


def test_a_concepts_features_by_contrast_and_by_description(network, tmp_path):
    concept = Concept(**{"keywords": ["man"], "with": list("abcd"), "without": list("efgh")})
    peaks = np.array(
        [[5, 6, 5, 7, 0, 0, 1, 0], [5, 0, 5, 0, 5, 0, 0, 5], [0] * 8, [0] * 4 + [3] * 4]
    )
    assert concept.stands_out(peaks.T.astype(float)).tolist() == [True, False, False, False]
    (tmp_path / "d.csv").write_text("Site;Feature;Description\nm0;3;A Man's name\nM1;4;many things")
    features = Features(network, {}, concept, read_descriptions(f"{tmp_path}/d.csv"), 0)
    assert features.of_concept == {("m0", 3)}


def test_the_signed_rank_test_by_counting():
    # The poster has W = 16 over 32 queries, and r = 0.787 from a p-value that it does not give.
    differences = np.arange(1.0, 33) * np.where(np.arange(1, 33) == 16, -1, 1)
    w, p, r = signed_rank_test(differences, np.zeros(32))
    # Of the 2³² ways to sign the ranks, count those whose negative ranks add up to 16 at most.
    subsets = (s for n in range(6) for s in itertools.combinations(range(1, 17), n))
    assert w == 16 and p == pytest.approx(
        sum(sum(s) <= 16 for s in subsets) / 2**32, rel=1e-9, abs=0
    )
    assert r == pytest.approx((32 * 33 / 4 - 16) / (32 * 33 * 65 / 24) ** 0.5 / 32**0.5)
    assert signed_rank_test(np.ones(3), np.ones(3)) == (None, None, None)


def test_bias_reductions_by_hand():
    rows = [
        (query, circuit, features, best_ndf, 2.0, 0.6, after, 0.5)
        for query, best_ndf in enumerate([0.9, 0.85, 0.5])
        for circuit, features, after in [
            ("best-of-n", 4, query - 0.5),
            ("worst", 0, 2),
            ("random", 4, 1.9),
            ("fitted", 2, 1),
        ]
    ]
    columns = (
        "query circuit features best_ndf logit_before probability_before logit_after "
        "probability_after"
    )
    tests = bias_reductions(pl.DataFrame(rows, columns.split(), orient="row", strict=False), 0.8)
    row = tests.filter(measure="per feature", scale="logit", against="worst").row(0, named=True)
    assert (row["queries"], row["best_mean"], row["mean"], row["p"]) == (2, 0.5, 0, 0.25)
