"""A study's scoring job: render a task's pairs, check them in the model, and score the edges."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import polars as pl

from privacy_circuits.attribution.alignment import Pairs, tokenize_pairs
from privacy_circuits.attribution.circuit_runs import path_starts
from privacy_circuits.attribution.dispatch import run_any, scorer_for
from privacy_circuits.attribution.hooked_runs import HookedScorer
from privacy_circuits.attribution.network import Network
from privacy_circuits.attribution.open_model import OpenModel
from privacy_circuits.attribution.scores import Scorer
from privacy_circuits.attribution.training import refine
from privacy_circuits.circuits.graph import EDGE_COLUMNS
from privacy_circuits.circuits.runs import NO_RUNS
from privacy_circuits.circuits.variants import (
    EFFECT,
    FOLDS,
    REFINEMENT_STEPS,
    Variant,
    effect_variant,
)
from privacy_circuits.flows.split import DISCOVERY, on_side
from privacy_circuits.flows.tasks import Task
from privacy_circuits.models.prompter import Prompter
from privacy_circuits.progress import progress_bar
from privacy_circuits.resume import Shards

_MIN_SHARD = 16  # pairs
_MAX_SHARDS = 4  # for each fold; a shard of an 8B model takes megabytes


def apply_chat_template(prompter: Prompter, pairs: pl.DataFrame, form: str = "") -> pl.DataFrame:
    """Render each prompt X that has an `X_message` as a chat. A file's text stays as it is."""
    prompts = [column.removesuffix("_message") for column in pairs.columns if "_message" in column]
    for prompt in prompts if form != "file" else ():
        texts = [
            None if reply is None else prompter.render(message, reply, origin=origin)
            for message, reply, origin in pairs.select(f"{prompt}_message", prompt, "origin").rows()
        ]
        pairs = pairs.with_columns(pl.Series(prompt, texts, pl.String))
    return pairs


def check_pairs(
    network: Callable[[], OpenModel], candidates: pl.DataFrame, task: Task, variants: list[Variant]
) -> pl.DataFrame:
    """Complete the prompts and measure both. A verdict is kept if the model orders it as meant."""
    pairs, runs, verdicts, metric = candidates, NO_RUNS, NO_RUNS, variants[0].metric
    starts = np.full(len(pairs), np.nan)
    if len(pairs):
        pairs = apply_chat_template(network().prompter, candidates, task.form)
        tokenized = tokenize_pairs(network().prompter, pairs, [metric])
        runs = verdicts = run_any(network(), tokenized, [], metric, "Checking pairs")
        if task.asks_for_a_verdict and metric == "kl":  # which always favours the clean run
            verdicts = run_any(network(), tokenized, [], "logprob-diff")
        follows_a_path = any(v.traits.path and v.traits.complete for v in variants)
        if follows_a_path and isinstance(engine := network(), Network):
            starts = runs.corrupted.copy()
            if moved := [n for n, p in enumerate(tokenized) if len(p.clean) != len(p.corrupted)]:
                starts[moved] = path_starts(engine, [tokenized[n] for n in moved], metric)
    keeps_all = task.form == "context" or not task.asks_for_a_verdict
    return pairs.drop("clean_message", "corrupted_message").with_columns(
        clean_metric=runs.clean,
        corrupted_metric=runs.corrupted,
        kept=(verdicts.clean > verdicts.corrupted) | keeps_all,
        path_start_metric=pl.Series(starts, nan_to_null=True),
    )


def no_scores(variants: Sequence[Variant]) -> pl.DataFrame:
    halves = variants[0].column(0), variants[0].column(1)
    columns = [*(variant.column() for variant in variants), *halves, EFFECT, *variants[0].folds]
    edges = pl.DataFrame(schema=dict.fromkeys(EDGE_COLUMNS, pl.String))
    return edges.hstack([pl.Series(name, [], pl.Float32) for name in columns])


def score_task(
    network: OpenModel,
    pairs: pl.DataFrame,
    variants: Sequence[Variant],
    steps: int,
    seed: int,
    shards: Shards,
) -> pl.DataFrame:
    """Every edge's mean score under each variant, and its effect.

    The first variant's is also given for each half of the pairs, and in parts, one for each fold.
    """
    discovery = on_side(pairs, DISCOVERY)
    tokenized = tokenize_pairs(network.prompter, discovery, {v.metric for v in variants})
    scored = list(dict.fromkeys([*variants, of_effects := effect_variant(variants)]))
    scorer = scorer_for(network, tokenized, scored, steps)
    # Each half's clusters are dealt out to its folds: the even ones, or the odd ones.
    turn = pl.col("cluster").rank("dense").over("half") - 1
    fold_of = discovery.select(2 * (turn % (FOLDS // 2)) + pl.col("half")).to_series()
    folds = [np.flatnonzero(fold_of == fold) for fold in range(FOLDS)]
    by_fold = np.zeros((FOLDS, len(scored), network.graph.n_edges), np.float32)
    with progress_bar("Scoring edges", len(tokenized), "pair") as bar:
        for fold, members in enumerate(folds):
            size = max(_MIN_SHARD, -(-len(members) // _MAX_SHARDS))
            for start in range(0, len(members), size):
                chunk, done = [tokenized[n] for n in members[start : start + size]], bar.n
                compute = partial(_shard_total, scorer, chunk, bar.update)
                by_fold[fold] += shards.get(f"scores-{fold}-{start}", compute).to_numpy().T
                bar.update(done + len(chunk) - bar.n)  # a shard that was kept took no time
    halves = [np.flatnonzero(discovery["half"] == half) for half in (0, 1)]
    totals = np.stack([by_fold[half::2].sum(0) for half in (0, 1)])

    def column(name: str, variant: Variant, members: np.ndarray, total: np.ndarray) -> pl.DataFrame:
        means = total / len(members) if len(members) else np.full_like(total, np.nan)
        if variant.traits.refines and len(members) and isinstance(network, Network):
            chosen, clusters = [tokenized[n] for n in members], list(discovery["cluster"][members])
            means = refine(network, chosen, clusters, means, variant.metric, REFINEMENT_STEPS, seed)
        return pl.Series(name, means, nan_to_null=True).to_frame()

    every = np.arange(len(tokenized))
    wanted = [(v.column(), v, every, totals[:, n].sum(0)) for n, v in enumerate(variants)]
    wanted += [(variants[0].column(n), variants[0], halves[n], totals[n, 0]) for n in (0, 1)]
    wanted += [(EFFECT, of_effects, every, totals[:, scored.index(of_effects)].sum(0))]
    columns = [shards.get(f"column-{n}", partial(column, *part)) for n, part in enumerate(wanted)]
    for name, members, total in zip(variants[0].folds, folds, by_fold[:, 0], strict=True):
        is_part = len(members) and not variants[0].traits.refines  # a learned ranking has no parts
        part = total / len(tokenized) if is_part else np.full_like(total, np.nan)
        columns.append(pl.Series(name, part, nan_to_null=True).to_frame())
    return pl.concat([network.graph.edge_table(), *columns], how="horizontal")


def _shard_total(
    scorer: Scorer | HookedScorer, pairs: Pairs, advance: Callable[[int], object]
) -> pl.DataFrame:
    return pl.DataFrame(scorer.total(pairs, advance).T, orient="row")
