"""A study's job for one set of queries: explain each, or say why it was passed over."""

from collections.abc import Callable, Iterable
from functools import cache, partial

import numpy as np
import polars as pl

from privacy_circuits.attribution.alignment import tokenize_pairs
from privacy_circuits.attribution.network import Network
from privacy_circuits.progress import progress_bar
from privacy_circuits.queries.explainer import METRIC, NOTHING, Explainer, Explanation, NoGapError
from privacy_circuits.queries.labels import label_logprobs
from privacy_circuits.resume import Shards


def explain_set(
    explainer: Explainer, queries: pl.DataFrame, count: int, min_gap: float, shards: Shards
) -> tuple[pl.DataFrame, Explanation]:
    """The first `count` that can be explained. Those passed over say why under `skipped`."""
    network, seen = explainer.network, []
    found: list[list[pl.DataFrame]] = []
    with progress_bar("Explaining", min(count, queries["query"].n_unique()), "query") as bar:
        for (query,), rows in queries.group_by("query", maintain_order=True):
            if len(found) == count:
                break
            skipped = None
            if min_gap and _probability_gap(network, rows) <= min_gap:
                skipped = f"its probability gap is not above {min_gap:g}"
            else:
                try:
                    found.append(_resumed(query, cache(partial(explainer.explain, rows)), shards))
                    bar.update()
                except NoGapError as error:
                    skipped = str(error)
            seen.append(rows.head(1).with_columns(skipped=pl.lit(skipped, pl.String)))
    tables = [pl.concat(parts) for parts in zip(_numbered(0, NOTHING), *found, strict=True)]
    none = queries.clear().with_columns(skipped=pl.lit(None, pl.String))
    return pl.concat([none, *seen]).select(pl.exclude("^.*_message$")), Explanation(
        tables[0], tables[1]
    )


def _probability_gap(network: Network, rows: pl.DataFrame) -> float:
    pair = tokenize_pairs(network.prompter, rows.head(1), [METRIC])[0]
    answer, foil = np.exp(label_logprobs(network, pair))
    return answer - foil


def _resumed(query: int, explain: Callable[[], Explanation], shards: Shards) -> list[pl.DataFrame]:
    tables = (shards.get(f"{query}-{n}", partial(lambda n: [*explain()][n], n)) for n in (0, 1))
    return _numbered(query, tables)


def _numbered(query: int, tables: Iterable[pl.DataFrame]) -> list[pl.DataFrame]:
    return [table.select(pl.lit(query, pl.Int64).alias("query"), pl.all()) for table in tables]
