"""Scores as a table, at each level: edges, nodes, neurons and positions."""

from collections.abc import Callable, Iterator

import numpy as np
import polars as pl

from privacy_circuits.attribution.alignment import Pairs, TokenPair, tokenize_pairs
from privacy_circuits.attribution.hooked import HookedNetwork
from privacy_circuits.attribution.hooked_runs import position_scores
from privacy_circuits.attribution.network import Network
from privacy_circuits.attribution.open_model import OpenModel
from privacy_circuits.attribution.scores import Scorer
from privacy_circuits.attribution.training import refine
from privacy_circuits.attribution.units import UnitScores, unit_scores
from privacy_circuits.circuits.variants import Variant, effect_variant
from privacy_circuits.flows.pairs import clusters_of_rows
from privacy_circuits.progress import progress_bar

_CHUNK = 16  # pairs, between two updates of the progress bar


def score_table(
    model: OpenModel,
    table: pl.DataFrame,
    variant: Variant,
    level: str,
    per_pair: bool,
    steps: int,
    refinement_steps: int,
    seed: int,
) -> pl.DataFrame:
    """Return what `attribute` does. Edges and neurons need the engine."""
    pairs = tokenize_pairs(model.prompter, table, [variant.metric])
    if level == "edge" and not per_pair:
        assert isinstance(model, Network)
        variants = list(dict.fromkeys([variant, effect_variant([variant])]))
        with progress_bar("Scoring edges", len(pairs), "pair") as bar:
            scores, *effects = Scorer(model, pairs, variants, steps).total(pairs, bar.update) / len(
                pairs
            )
        if variant.traits.refines:
            clusters = clusters_of_rows(table)
            scores = refine(model, pairs, clusters, scores, variant.metric, refinement_steps, seed)
        edges = model.graph.edge_table().with_columns(score=scores)
        return edges.with_columns(effect=effects[0]) if effects else edges
    each = zip(pairs, _of_each_pair(model, pairs, variant, level, steps), strict=True)
    if level == "position":
        parts = (_by_position(model, pair, scores) for pair, scores in each)
    elif per_pair:
        parts = (_names(model, level).with_columns(score=scores.ravel()) for _, scores in each)
    else:
        mean = sum(scores for _, scores in each) / len(pairs)
        return _names(model, level).with_columns(score=np.ravel(mean))
    found = pl.concat(
        part.select(pl.lit(n, pl.Int64).alias("pair"), pl.all()) for n, part in enumerate(parts)
    )
    if per_pair:
        return found
    # Where a pair's prompts are still alike, it has no row, and counts as 0.
    means = found.group_by("node", "position", maintain_order=True).agg(
        pl.sum("score") / len(pairs)
    )
    return means.sort("position", maintain_order=True)


def _of_each_pair(
    model: OpenModel, pairs: Pairs, variant: Variant, level: str, steps: int
) -> Iterator[np.ndarray]:
    with progress_bar(f"Scoring {level}s", len(pairs), "pair") as bar:
        for start in range(0, len(pairs), _CHUNK):
            some = pairs[start : start + _CHUNK]
            if isinstance(model, HookedNetwork):
                found = [position_scores(model, pair, variant, steps) for pair in some]
            elif level == "edge":
                assert isinstance(model, Network)
                found = [Scorer(model, [pair], [variant], steps).total([pair])[0] for pair in some]
            else:
                assert isinstance(model, Network)
                found = unit_scores(model, some, variant, steps, _KEPT[level == "neuron"])
            yield from (scores[1:].sum(1) if level == "node" else scores for scores in found)
            bar.update(len(some))


_KEPT: dict[bool, Callable[[UnitScores], np.ndarray]] = {  # by whether neurons are wanted
    True: lambda scores: scores.neurons.sum(1),
    False: lambda scores: scores.nodes,
}


def _names(model: OpenModel, level: str) -> pl.DataFrame:
    if level == "edge":
        return model.graph.edge_table()
    nodes = pl.DataFrame({"node": model.graph.node_names[1:-1]})
    if level == "node":
        return nodes
    neurons = pl.DataFrame({"neuron": np.arange(model.shape.d_mlp)})
    mlps = nodes.filter(pl.col("node").str.starts_with("m"))
    return mlps.join(neurons, how="cross", maintain_order="left_right")


def _by_position(model: OpenModel, pair: TokenPair, scores: np.ndarray) -> pl.DataFrame:
    """Lay out [`input` and the nodes, T]. A teacher-forced label's tokens count as the last."""
    ids = pair.clean[pair.shared :]
    own = np.add.reduceat(scores, np.arange(len(ids)), axis=1)
    words = [model.prompter.tokenizer.decode([token]) for token in ids]
    tokens = pl.DataFrame({"position": np.arange(-len(ids), 0), "token": words})
    nodes = pl.DataFrame({"node": model.graph.node_names[:-1]})
    return nodes.join(tokens, how="cross", maintain_order="left_right").with_columns(
        score=own.ravel()
    )
