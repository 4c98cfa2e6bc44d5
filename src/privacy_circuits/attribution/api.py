"""The engine for a notebook or the command line: pairs in, tables out."""

from collections.abc import Sequence
from copy import copy
from pathlib import Path
from typing import get_args

import numpy as np
import polars as pl
import torch

from privacy_circuits.attribution.alignment import tokenize_pairs
from privacy_circuits.attribution.circuit_runs import run_circuits
from privacy_circuits.attribution.loading import load_network
from privacy_circuits.attribution.network import Network
from privacy_circuits.attribution.precision import precise_enough
from privacy_circuits.attribution.scores import Scorer
from privacy_circuits.attribution.training import refine
from privacy_circuits.circuits import selection
from privacy_circuits.circuits.graph import Graph
from privacy_circuits.circuits.variants import (
    METRICS,
    REFINEMENT_STEPS,
    effect_variant,
    variants_of,
)
from privacy_circuits.errors import UserError, check_choice
from privacy_circuits.flows.pair_files import PairsLike, read_pairs
from privacy_circuits.flows.pairs import clusters_of_rows
from privacy_circuits.progress import progress_bar
from privacy_circuits.tables import read_table

ModelLike = Network | str | Path | torch.nn.Module


def attribute(
    model: ModelLike,
    pairs: PairsLike,
    method: str = "eap-ig",
    *,
    metric: str = "logit-diff",
    steps: int = 5,
    refinement_steps: int = REFINEMENT_STEPS,
    seed: int = 0,
    batch_tokens: int | None = None,
) -> pl.DataFrame:
    """Score every edge of a model by how much it carries the difference between pairs of prompts.

    Args:
        model: A Hub name, a folder, or a loaded model or network.
        pairs: A file, a table or a list of dicts, with `clean`, `corrupted`, `answer` and `foil`.
        method, metric: How edges are scored, and what is measured; see docs/method.md.
        steps: The interpolation steps of `eap-ig`.
        refinement_steps, seed: The budget and the seed of `refined`.
        batch_tokens: The most tokens in a batch, if not what the memory allows.

    Returns:
        `source`, `target`, `port` and `score`, which is the mean over the pairs. A method that only
        ranks edges also gives each one's `effect`, from a method that estimates it.

    Example:
        scores = pc.attribute("openai-community/gpt2", "pairs.csv", "secant")
    """
    variants = variants_of([method], [metric])
    variants = list(dict.fromkeys([*variants, effect_variant(variants)]))
    if min(steps, refinement_steps) < 1:
        raise UserError("Use at least 1 for `steps` and for `refinement_steps`.")
    table = read_pairs(pairs)
    network = precise_enough(as_network(model, batch_tokens), table, variants[0], steps)
    tokenized = tokenize_pairs(network.prompter, table, [metric])
    scorer = Scorer(network, tokenized, variants, steps)
    with progress_bar("Scoring edges", len(tokenized), "pair") as bar:
        scores, *effects = scorer.total(tokenized, bar.update) / len(tokenized)
    if variants[0].traits.refines:
        clusters = clusters_of_rows(table)
        scores = refine(network, tokenized, clusters, scores, metric, refinement_steps, seed)
    table = network.graph.edge_table().with_columns(score=scores)
    return table.with_columns(effect=effects[0]) if effects else table


def evaluate(
    model: ModelLike,
    pairs: PairsLike,
    scores: pl.DataFrame | str | Path,
    edges: Sequence[selection.Size],
    *,
    select: selection.Selection = "top-n",
    signed: bool = False,
    metric: str = "logit-diff",
    batch_tokens: int | None = None,
) -> pl.DataFrame:
    """Run the pruned circuit of each size on each pair, with every other edge corrupted.

    Args:
        model: A Hub name, a folder, or a loaded model or network.
        pairs: A file, a table or a list of dicts, with `clean`, `corrupted`, `answer` and `foil`.
        scores: What `attribute` returned, or a study's scores or circuit.
        edges: The sizes, each a count or a share such as "2%".
        select, signed: `top-n` or `greedy`, and whether to rank by score and not by its size.
        metric, batch_tokens: As for `attribute`.

    Returns:
        `pair`, `requested_edges`, `edges`, and the metric's `clean`, `corrupted` and `circuit`.

    Example:
        runs = pc.evaluate(model, "held-out.csv", scores, [500, "2%"])
    """
    check_choice("metric", metric, METRICS)
    check_choice("selection", select, get_args(selection.Selection))
    table = read_pairs(pairs)
    network = as_network(model, batch_tokens)
    graph = network.graph
    counts = selection.edge_counts(edges, graph)
    circuits = selection.select(graph, as_scores(scores, graph), counts, select, signed)
    tokenized = tokenize_pairs(network.prompter, table, [metric])
    runs = run_circuits(network, tokenized, circuits, metric, "Running circuits")
    sizes = pl.DataFrame({"requested_edges": counts, "edges": [int(c.sum()) for c in circuits]})
    return runs.table(sizes, pl.DataFrame({"pair": np.arange(len(table))}))


def as_network(model: ModelLike, batch_tokens: int | None = None) -> Network:
    network = copy(model) if isinstance(model, Network) else load_network(model)
    network.batch_tokens = batch_tokens or network.batch_tokens
    return network


def as_scores(scores: pl.DataFrame | str | Path, graph: Graph) -> np.ndarray:
    if isinstance(scores, pl.DataFrame):
        return graph.ordered_scores(scores, "The scores table")
    return graph.ordered_scores(read_table(scores), str(scores))
