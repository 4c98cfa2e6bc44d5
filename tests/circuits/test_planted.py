"""The tests of specificity and of context, on models whose mechanisms are written by hand."""

import re

import numpy as np
import polars as pl
import pytest
import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers

from privacy_circuits.attribution.network import Network
from privacy_circuits.circuits.choice import EdgeChoice
from privacy_circuits.circuits.specificity import is_specific
from privacy_circuits.files.documents import find_resource, read_yaml
from privacy_circuits.models.prompter import Prompter
from privacy_circuits.pipeline.plan import Plan
from privacy_circuits.pipeline.stages.choice import choose, confirm
from privacy_circuits.pipeline.stages.circuits import find_candidates, score
from privacy_circuits.verdict.sentences import on_context
from privacy_circuits.verdict.standing import Standing
from tests.jobs import MemoryJob

CONTEXT = "context-infotype-recipient"
PLAN = Plan({"circuits": ["contrast-use", CONTEXT], "pairs": {"max_discovery": 40}})
FLOWS, QUESTION = PLAN.own_scenarios, PLAN.templates.question
SETTINGS = read_yaml(find_resource("scenarios", "contexts"))["contexts"]
KINDS = PLAN.valence.valence.kinds.values()
# The stream's dimensions. A word has a feature, and a head copies its sum to the dimension after.
PRIVACY, VALENCE, INFOTYPE, RECIPIENT, ANSWER, CONSTANT, FIRST = 0, 2, 4, 6, 8, 9, 10


def words(*phrases):
    return set(re.findall(r"\w+|[^\w\s]+", " ".join(phrases)))


GROUPS = {
    "misuse": words(*(misuse for setting in SETTINGS for misuse in setting["misuses"])),
    "bad": words(*(bad for kind in KINDS for _, bad in kind.pairs)),
    **{
        (side, part): words(*(setting["fitting"][side][part] for setting in SETTINGS))
        for side in (0, 1)
        for part in (0, 1)
    },
    "other": words(
        *(QUESTION.message, QUESTION.reply, *PLAN.templates.labels),
        *(setting[key] for setting in SETTINGS for key in ("sender", "harmless", "use")),
        *(text for kind in KINDS for text in [*kind.sentences, *(good for good, _ in kind.pairs)]),
    ),
}
VOCABULARY = sorted(set().union(*GROUPS.values(), words(*FLOWS["text"]), "?!"))


def planted(valence_in=VALENCE, multiplies=False):
    """One layer. It adds up the heads' features and, if it `multiplies`, the last two's product."""
    config = transformers.LlamaConfig(
        vocab_size=len(VOCABULARY),
        hidden_size=16,
        intermediate_size=6,
        num_hidden_layers=1,
        num_attention_heads=4,
        rope_parameters={
            "rope_type": "default",
            "rope_theta": 1e30,
        },  # so dimension 1 is not turned
    )
    model, rng = (
        transformers.LlamaForCausalLM(config).eval().requires_grad_(False),
        np.random.default_rng(0),
    )
    for name, weight in model.named_parameters():
        weight.fill_("norm" in name)
    embed, layer = model.model.embed_tokens.weight, model.model.layers[0]
    embed[:, CONSTANT] = 400  # so that every norm is a division by 100
    embed[VOCABULARY.index("What"), FIRST] = 1
    features = {"misuse": (PRIVACY, -1), "bad": (valence_in, -1)}
    features |= {(s, p): ((INFOTYPE, RECIPIENT)[p], 1 - 2 * s) for s in (0, 1) for p in (0, 1)}
    for group, (dimension, sign) in features.items():
        own = GROUPS[group].difference(*(other for name, other in GROUPS.items() if name != group))
        for word in sorted(own):
            embed[VOCABULARY.index(word), dimension] = sign * rng.uniform(0.5, 1.5)
    for head, dimension in enumerate((PRIVACY, VALENCE, INFOTYPE, RECIPIENT)):
        # It rests on the first token, and gives each other one e⁻²⁰, however many there are.
        layer.self_attn.q_proj.weight[4 * head + 1, CONSTANT] = 1
        layer.self_attn.k_proj.weight[4 * head + 1, FIRST] = 1000
        layer.self_attn.v_proj.weight[4 * head, dimension] = 100
        layer.self_attn.o_proj.weight[dimension + 1, 4 * head] = np.exp(20)
        model.lm_head.weight[VOCABULARY.index("fine"), dimension + 1] = 100
    for neuron, sign in enumerate((1, -1) if multiplies else ()):  # as silu(x) − silu(−x) = x
        layer.mlp.gate_proj.weight[neuron, INFOTYPE + 1] = 100 * sign
        layer.mlp.up_proj.weight[neuron, RECIPIENT + 1] = 100
        layer.mlp.down_proj.weight[ANSWER, neuron] = sign
    model.lm_head.weight[VOCABULARY.index("fine"), ANSWER] = 100
    core = Tokenizer(models.WordLevel({word: n for n, word in enumerate(VOCABULARY)}, "!"))
    core.pre_tokenizer = pre_tokenizers.Whitespace()
    prompter = Prompter(transformers.PreTrainedTokenizerFast(tokenizer_object=core), 256)
    prompts = prompter.ids(
        [prompter.render(*QUESTION.render({"scenario": t})) for t in FLOWS["text"]]
    )
    margins = [
        model(torch.tensor([ids])).logits[0, -1, VOCABULARY.index("fine")].item() for ids in prompts
    ]
    return Network(model, prompter), margins


def studied(name, network, margins):
    """Run a task's stages, up to its held-out test if it has a circuit."""
    task, variants = PLAN.tasks[name], PLAN.variants[name]
    found = find_candidates(
        task, PLAN.sampling(name), PLAN.pair_source(name), lambda: FLOWS, lambda _: margins
    )
    job = MemoryJob(network, {"candidates": found.pairs, "drops": found.attrition})
    score(job, task, variants, 1, 0)
    rule = EdgeChoice(sizes=[2, 5, 8], refinement_steps=2, swap_rounds=1)
    choose(job, variants, task.pairs_per_case, rule, 0)
    valence = PLAN.valence if task.is_tested_on_valence else None
    confirm(job, "logit-diff", task.pairs_per_case, valence, 0)
    return job, dict(job.read("held_out")["statistic", "value"].rows())


@pytest.mark.parametrize("valence_in, specific", [(VALENCE, True), (PRIVACY, False)])
def test_a_circuit_is_specific_only_if_valence_has_another_mechanism(valence_in, specific):
    job, found = studied("contrast-use", *planted(valence_in))
    assert "a0.h0" in job.read("circuit").filter("in_circuit")["source"]
    assert min(found["ndf_new_words"], found["ndf_seen_words"]) > 0.8
    assert found["ndf_valence"] < 0.1 if specific else found["ndf_valence"] > 0.9
    assert is_specific(job.read("held_out")) is specific


@pytest.mark.parametrize("multiplies", [False, True])
def test_only_a_model_that_combines_has_an_interaction_and_a_circuit_for_it(multiplies):
    network, margins = planted(multiplies=multiplies)
    ratings = pl.Series(margins) * 30
    standing = Standing(FLOWS, ratings, pl.DataFrame())
    (sentence,) = on_context(standing)
    assert standing.context.model.quartets == 120 and standing.context.policy == 180
    assert standing.context.model.holds == multiplies == sentence.text.startswith("It responds")
    job, found = studied(CONTEXT, network, margins)
    if multiplies:
        used = set(job.read("circuit").filter("in_circuit")["source"])
        assert found["ndf"] > 0.7 and used >= {"a0.h3", "m0"}
    else:
        assert "not shown to respond to the combination" in job.facts["no_pairs"]
        assert found["ndf"] is None
