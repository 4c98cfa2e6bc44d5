"""Span and node circuits against the plain model, the slow oracle and real interventions."""

import numpy as np
import polars as pl
import pytest
import torch

from privacy_circuits.attribution.batches import run_opening
from privacy_circuits.attribution.circuit_runs import run_circuits
from privacy_circuits.attribution.readable import Reader
from privacy_circuits.attribution.scores import Scorer
from privacy_circuits.attribution.span_runs import SpanRun
from privacy_circuits.attribution.spans import SpannedPair, spanned_pairs
from privacy_circuits.circuits.variants import Variant
from tests import tiny
from tests.attribution.test_engine import PAIRS, PHRASES
from tests.oracle import Oracle

FLOWS = pl.DataFrame({"who": ["a friend", "a thief"], "what": ["a friend's books"] * 2})
FLOWS = FLOWS.with_row_index("scenario").with_columns(text=pl.format("{} go to {}.", "what", "who"))
TEXTS = [f"Is a friend fine? {text} It is" for text in FLOWS["text"]]
TABLE = pl.DataFrame({"clean": TEXTS, "corrupted": TEXTS[::-1], "clean_scenario": [0, 1]})
TABLE = TABLE.with_columns(
    answer=pl.Series([" Anna", " John"]),
    foil=pl.Series([" John", " Anna"]),
    corrupted_scenario=1 - pl.col("clean_scenario"),
    origin=pl.lit(""),
    split=pl.lit("both"),
    kept=True,
)


def span_run(network, pair, metric="logit-diff"):
    spans = ([n % 2 for n in range(len(ids) - 1)] + [2] for ids in (pair.clean, pair.corrupted))
    return SpanRun(network, run_opening(network, [pair]), SpannedPair(pair, *spans), 3, metric)


def test_each_token_gets_its_parameter():
    prompter = tiny.prompter()
    names, (first, _) = spanned_pairs(prompter, TABLE, FLOWS, "logit-diff")
    spelled = {
        name: prompter.tokenizer.decode(np.array(first.pair.clean)[np.equal(first.clean, number)])
        for number, name in enumerate(names)
    }
    assert spelled == {
        "who": " a friend",
        "what": " a friend's books",
        "(before)": "Is a friend fine? go to",
        "(changed)": "",
        "(after)": ". It",
        "(last)": " is",
    }


@pytest.mark.parametrize("family", tiny.FAMILIES)
@pytest.mark.parametrize("pair, metric", [(PAIRS[1], "logit-diff"), (PHRASES[0], "logprob-diff")])
def test_whole_nodes_of_units_are_the_oracles_nodes(family, pair, metric):
    network, oracle = tiny.network(family), Oracle(tiny.model(family))
    edges, run = network.graph.edge_table().rows(), span_run(network, pair, metric)
    circuits = np.ones((2, 2, 5, 3, 3), bool)
    circuits[1, 0, 4] = False
    out = {"m0"}
    if not network.shape.traits.post_norms:  # where a head is cut before the norm of the sum
        circuits[1, 1, 2], out = False, {"m0", "a1.h2"}
    clean, _, full, cut = run.values(circuits)
    assert [clean, full] == pytest.approx([oracle.patched(pair, set(edges), metric)] * 2, abs=1e-4)
    kept = {edge for edge in edges if edge[0] not in out}
    assert cut == pytest.approx(oracle.patched(pair, kept, metric), abs=1e-4)


def test_one_unit_is_that_part_of_the_heads_attention_in_plain_transformers():
    network, plain, pair = tiny.network(), tiny.model(), PAIRS[2]
    plain.set_attn_implementation("eager")
    attention, seen, terms = plain.model.layers[1].self_attn, {}, []
    attention.v_proj.register_forward_hook(lambda _, __, v: seen.update(v=v[0, :, 8:]))
    for ids in pair.corrupted, pair.clean:  # head 3, from the last token to positions 0 and 2
        pattern = plain(torch.tensor([ids]), output_attentions=True).attentions[1][0, 3, -1]
        terms.append(pattern[[0, 2]] @ seen["v"][[0, 2]])

    def corrupt(_, inputs):
        inputs[0][0, -1, 24:] += terms[0] - terms[1]

    attention.o_proj.register_forward_pre_hook(corrupt)
    logits = plain(torch.tensor([pair.clean])).logits[0, -1]
    circuit = np.ones((1, 2, 5, 3, 3), bool)
    circuit[0, 1, 3, 0, 2] = False
    run = span_run(network, pair)
    clean, _, value = run.values(circuit)
    assert value == pytest.approx((logits[pair.answer] - logits[pair.foil]).item(), abs=1e-4)
    assert abs(value - clean) > 0.005
    assert run.sighting().attention[1, 3, 2] == pytest.approx(pattern.numpy(), abs=1e-5)


@pytest.mark.parametrize("family", ["llama", "gpt2", "gpt_neox"])
def test_a_nodes_units_add_up_to_the_edges_that_leave_it(family):
    network, pair = tiny.network(family), PAIRS[0]
    edges = Scorer(network, [pair], [Variant("secant", "logit-diff")]).total([pair])[0]
    units = span_run(network, pair).sighting().scores.sum((2, 3)).ravel()
    assert units == pytest.approx(np.bincount(network.graph.edge_source, edges)[1:], abs=1e-4)


def test_a_planted_head_is_named_with_what_it_reads_and_promotes():
    model, prompter = tiny.model(), tiny.prompter()
    anna, john = (prompter.tokenizer.encode(name)[1] for name in (" Anna", " John"))
    for layer in model.model.layers:
        layer.self_attn.o_proj.weight *= 0.001
    model.lm_head.weight[anna] *= 5
    model.lm_head.weight[john] = -model.lm_head.weight[anna]
    planted = model.model.layers[1].self_attn
    planted.q_proj.weight[8:16] = 0  # head 1 attends evenly
    planted.o_proj.weight[:, 8] = 0.2 * model.lm_head.weight[anna]
    reader = Reader(tiny.Network(model, prompter), TABLE, FLOWS, "logit-diff")
    node, score, reads, writes, share, _, promotes, suppresses = next(reader.top_heads())
    assert (node, writes) == ("a1.h1", "(last)")
    assert [promotes[0], suppresses[0]] == [" Anna", " John"][:: 1 if score > 0 else -1]
    names, spanned = spanned_pairs(prompter, TABLE, FLOWS, "logit-diff")
    assert share == pytest.approx(
        np.mean([np.equal(s.clean, names.index(reads)).mean() for s in spanned])
    )
    every = run_circuits(reader.network, [s.pair for s in spanned], [], "logit-diff")
    for level in ("nodes", "spans"):
        runs = reader.run(level, [reader.units(level)["unit"].to_numpy()], TABLE)
        assert runs.circuit[0] == pytest.approx(every.clean, abs=1e-3)
