"""A study's scoring job: render a task's pairs, check them in the model, and score the edges."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import polars as pl

from privacy_circuits.attribution.alignment import TokenPair, tokenize_pairs
from privacy_circuits.attribution.network import Network
from privacy_circuits.attribution.patching import run_circuits
from privacy_circuits.attribution.scores import Scorer
from privacy_circuits.circuits.graph import EDGE_COLUMNS
from privacy_circuits.circuits.runs import NO_RUNS
from privacy_circuits.circuits.variants import Variant
from privacy_circuits.flows.split import DISCOVERY, on_side
from privacy_circuits.progress import progress_bar
from privacy_circuits.resume import Shards

_MIN_SHARD = 16  # pairs
_MAX_SHARDS = 16  # for each half; a shard of an 8B model takes megabytes


def check_pairs(
    network: Callable[[], Network],
    candidates: pl.DataFrame,
    family: str,
    metric: str,
    batch_tokens: int | None,
) -> pl.DataFrame:
    """Complete the prompts and measure both. A question is kept if the model orders it as voted."""
    pairs, runs, verdicts = candidates, NO_RUNS, NO_RUNS
    if len(pairs):
        prompter = network().prompter
        for prompt in ("clean", "corrupted") if family != "file" else ():
            parts = candidates.select(f"{prompt}_message", prompt).iter_rows()
            pairs = pairs.with_columns(
                pl.Series(prompt, [prompter.render(*part) for part in parts])
            )
        tokenized = tokenize_pairs(prompter, pairs, [metric])
        with progress_bar("Checking pairs", len(pairs), "pair") as bar:
            runs = verdicts = run_circuits(
                network(), tokenized, [], metric, batch_tokens, bar.update
            )
        if family == "question" and metric == "kl":  # which favours the clean run whatever it says
            verdicts = run_circuits(network(), tokenized, [], "logprob-diff", batch_tokens)
    return pairs.drop("clean_message", "corrupted_message").with_columns(
        clean_metric=runs.clean,
        corrupted_metric=runs.corrupted,
        kept=(verdicts.clean > verdicts.corrupted) | (family != "question"),
    )


def no_scores(variants: Sequence[Variant]) -> pl.DataFrame:
    columns = [*(v.column() for v in variants), variants[0].column(0), variants[0].column(1)]
    return pl.DataFrame(
        schema=[*((c, pl.String) for c in EDGE_COLUMNS), *((c, pl.Float32) for c in columns)]
    )


def score_task(
    network: Network,
    pairs: pl.DataFrame,
    variants: Sequence[Variant],
    steps: int,
    shards: Shards,
    batch_tokens: int | None,
) -> pl.DataFrame:
    """Every edge's mean score under each variant, and under the first for each half."""
    discovery = on_side(pairs, DISCOVERY)
    tokenized = tokenize_pairs(network.prompter, discovery, {v.metric for v in variants})
    scorer = Scorer(network, tokenized, variants, steps, batch_tokens)
    totals = np.zeros((2, len(variants), network.graph.n_edges), np.float32)
    halves = [
        [p for p, h in zip(tokenized, discovery["half"], strict=True) if h == n] for n in (0, 1)
    ]
    with progress_bar("Scoring edges", len(tokenized), "pair") as bar:
        for half, members in enumerate(halves):
            size = max(_MIN_SHARD, -(-len(members) // _MAX_SHARDS))
            for start in range(0, len(members), size):
                chunk, done = members[start : start + size], bar.n
                compute = partial(_shard_total, scorer, chunk, bar.update)
                totals[half] += shards.get(f"scores-{half}-{start}", compute).to_numpy().T
                bar.update(done + len(chunk) - bar.n)  # a shard that was kept took no time
    means = totals.sum(axis=0) / len(tokenized)
    columns = [pl.Series(v.column(), mean) for v, mean in zip(variants, means, strict=True)]
    for half, members in enumerate(halves):
        mean = totals[half, 0] / len(members) if members else np.full_like(means[0], np.nan)
        columns.append(pl.Series(variants[0].column(half), mean, nan_to_null=True))
    return network.graph.edge_table().with_columns(columns)


def _shard_total(
    scorer: Scorer, pairs: Sequence[TokenPair], advance: Callable[[int], object]
) -> pl.DataFrame:
    return pl.DataFrame(scorer.total(pairs, advance).T, orient="row")
