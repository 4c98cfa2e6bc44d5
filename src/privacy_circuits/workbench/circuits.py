"""Scoring, running and ablating, for a notebook or the command line: pairs in, tables out."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, get_args

import numpy as np
import polars as pl

from privacy_circuits.attribution.ablation import run_ablation
from privacy_circuits.attribution.alignment import tokenize_pairs
from privacy_circuits.attribution.api import ModelLike, as_open_model
from privacy_circuits.attribution.dispatch import run_any
from privacy_circuits.attribution.hooked import HookedNetwork
from privacy_circuits.attribution.levels import score_table
from privacy_circuits.attribution.precision import precise_enough
from privacy_circuits.circuit import Circuit
from privacy_circuits.circuits import selection
from privacy_circuits.circuits.ablation import DRAWS, WAYS, Way
from privacy_circuits.circuits.variants import REFINEMENT_STEPS, Metric, check_metric, variants_of
from privacy_circuits.errors import UserError, check_choice
from privacy_circuits.flows.pair_files import PairsLike, read_pairs
from privacy_circuits.tables import read_table

Level = Literal["edge", "node", "neuron", "position"]


def attribute(
    model: ModelLike,
    pairs: PairsLike,
    method: str = "eap-ig",
    *,
    level: Level = "edge",
    per_pair: bool = False,
    metric: Metric = "logit-diff",
    steps: int = 5,
    refinement_steps: int = REFINEMENT_STEPS,
    seed: int = 0,
    batch_tokens: int | None = None,
) -> pl.DataFrame:
    """Score each part of a model by how much it carries the difference between pairs of prompts.

    Args:
        model: A Hub name, a folder, or a loaded model or network.
        pairs: A file, a table or a list of dicts, with `clean`, `corrupted`, `answer` and `foil`.
        method: How parts are scored; see docs/method.md.
        level: `edge`, `node` (heads and MLPs), `neuron`, or `position` (each node at each token).
        per_pair: Whether to give each `pair` its own rows, and not the mean over the pairs.
        metric: What is measured: a name, or a function of the last token's logits and the token
            ids of the answer and of the foil, which returns a tensor of one number.
        steps: The interpolation steps of `eap-ig`.
        refinement_steps, seed: The budget and the seed of `refined`.
        batch_tokens: The most tokens in a batch, if not what the memory allows.

    Returns:
        Each part's `score`. An edge has a `source`, a `target` and a `port`, and the others a
        `node`, with a `neuron` or a `position`, which is −1 for the last token. A method that only
        ranks edges also gives each one's `effect`, from a method that estimates it.

    Example:
        scores = pc.attribute("openai-community/gpt2", "pairs.csv", "secant", level="node")
    """
    check_choice("level", level, get_args(Level))
    (variant,) = variants_of([method], [metric])
    if min(steps, refinement_steps) < 1:
        raise UserError("Use at least 1 for `steps` and for `refinement_steps`.")
    if variant.traits.refines and (per_pair or level != "edge"):
        raise UserError("The method refined ranks edges over all pairs at once. Use another.")
    table, opened = read_pairs(pairs), as_open_model(model, batch_tokens)
    if isinstance(opened, HookedNetwork) and level in ("edge", "neuron"):
        raise UserError(
            f"{opened.shape.unsupported or ''} Through TransformerLens's hooks, the levels are "
            "node and position. Give one of those as `level`.".lstrip()
        )
    opened = precise_enough(opened, table, variant, steps)
    return score_table(opened, table, variant, level, per_pair, steps, refinement_steps, seed)


def evaluate(
    model: ModelLike,
    pairs: PairsLike,
    scores: Circuit | pl.DataFrame | str | Path,
    edges: Sequence[selection.Size] | None = None,
    *,
    select: selection.Selection = "top-n",
    signed: bool = False,
    metric: Metric = "logit-diff",
    batch_tokens: int | None = None,
) -> pl.DataFrame:
    """Run a circuit, or the top circuit of each size, on each pair, with all else corrupted.

    Args:
        model: A Hub name, a folder, or a loaded model or network.
        pairs: A file, a table or a list of dicts, with `clean`, `corrupted`, `answer` and `foil`.
        scores: A `Circuit`; or edge or node scores, from `attribute` or from a study.
        edges: With scores, the sizes, each a count or a share such as "2%".
        select, signed: `top-n` or `greedy`, and whether to rank by score and not by its size.
        metric, batch_tokens: As for `attribute`.

    Returns:
        `pair`, `requested_edges`, `edges` after pruning, and the metric's `clean`, `corrupted` and
        `circuit`. For a circuit of nodes, both sizes count nodes.

    Example:
        runs = pc.evaluate(model, "held-out.csv", scores, [500, "2%"])
    """
    check_metric(metric)
    check_choice("selection", select, get_args(selection.Selection))
    if isinstance(scores, Circuit) and edges is not None:
        raise UserError("A circuit has its own size. Leave out `edges`, or give scores.")
    table, opened = read_pairs(pairs), as_open_model(model, batch_tokens)
    if edges is None:
        circuit = (
            scores if isinstance(scores, Circuit) else Circuit.from_scores(scores, model=opened)
        )
        graph, counts = circuit.graph, [len(circuit)]
        circuits = [selection.prune(graph, circuit.mask)]
    else:
        assert not isinstance(scores, Circuit)
        is_table = isinstance(scores, pl.DataFrame)
        given = scores if isinstance(scores, pl.DataFrame) else read_table(scores)
        graph = opened.graph.for_table(given)
        values = graph.ordered_scores(given, "The scores table" if is_table else str(scores))
        counts = selection.edge_counts(edges, graph)
        circuits = selection.select(graph, values, counts, select, signed)
    masks = [selection.in_graph(opened.graph, graph, circuit) for circuit in circuits]
    tokenized = tokenize_pairs(opened.prompter, table, [metric])
    runs = run_any(opened, tokenized, masks, metric, "Running circuits")
    sizes = pl.DataFrame({"requested_edges": counts, "edges": [int(c.sum()) for c in circuits]})
    return runs.table(sizes, pl.DataFrame({"pair": np.arange(len(table))}))


def ablate(
    model: ModelLike,
    pairs: PairsLike,
    nodes: Circuit | Sequence[str] | str,
    by: Way = "zero",
    *,
    metric: Metric = "logit-diff",
    random_draws: int = DRAWS,
    seed: int = 0,
) -> pl.DataFrame:
    """Replace some nodes' outputs on each clean prompt, and then those of matched random nodes.

    Args:
        model: A Hub name, a folder, or a loaded model or network.
        pairs: A file, a table or a list of dicts, with `clean`, `corrupted`, `answer` and `foil`.
        nodes: Names such as "a3.h1" and "m3", or a circuit, whose nodes are taken.
        by: What they write instead: `zero`, their `mean` over these pairs' tokens, or what they
            wrote on the `corrupted` prompt.
        metric: As for `attribute`.
        random_draws, seed: How many sets of random nodes to try, and their seed.

    Returns:
        Each `pair`'s metric: `clean`, `corrupted`, `ablated`, and the mean over the `random` sets.
        `summarise` gives the drops, with intervals.

    Example:
        runs = pc.ablate(model, "pairs.csv", first.as_nodes() & second.as_nodes(), "mean")
    """
    check_choice("ablation", by, WAYS)
    check_metric(metric)
    names = (
        nodes.nodes
        if isinstance(nodes, Circuit)
        else [nodes]
        if isinstance(nodes, str)
        else [*nodes]
    )
    if not names or random_draws < 0:
        raise UserError("Give at least one node to ablate, and no negative `random_draws`.")
    table, network = read_pairs(pairs), HookedNetwork.around(as_open_model(model))
    runs = run_ablation(network, table, names, by, metric, random_draws, seed)
    return runs.select(pl.int_range(pl.len()).alias("pair"), pl.all())
