"""Explains a study's queries in turn. A killed job goes on from the query that it was at."""

from functools import cache, partial

import numpy as np
import polars as pl

from privacy_circuits.attribution.alignment import tokenize_pairs
from privacy_circuits.attribution.network import Network
from privacy_circuits.progress import progress_bar
from privacy_circuits.queries.corruptions import METRIC
from privacy_circuits.queries.explainer import Explainer
from privacy_circuits.queries.found import FIT, Found
from privacy_circuits.queries.labels import label_logprobs
from privacy_circuits.resume import Shards


def explain_set(
    explainer: Explainer, queries: pl.DataFrame, count: int, min_gap: float, shards: Shards
) -> tuple[pl.DataFrame, Found]:
    """Explain the first `count` that can be. Those that are passed over say why under `skipped`."""
    seen = [queries.clear().with_columns(skipped=pl.lit(None, pl.String))]
    found = [Found.of().numbered(0)]
    with progress_bar("Explaining", min(count, queries["query"].n_unique()), "query") as bar:
        for (query,), rows in queries.group_by("query", maintain_order=True):
            if len(found) > count:
                break
            first, skipped = rows.head(1), _obstacle(explainer.network, rows, min_gap)
            if not (skipped or (skipped := (own := explainer.corruptions(rows)).obstacle)):
                explain = cache(partial(explainer.explain, own, found[-1].edges))
                tables = (
                    shards.get(
                        f"{query}-{name}", partial(lambda f, n: getattr(f(), n), explain, name)
                    )
                    for name in Found._fields
                )
                found.append(Found(*tables).numbered(query))
                first = own.with_role(FIT).head(1).select(rows.columns)
                bar.update()
            seen.append(first.with_columns(skipped=pl.lit(skipped, pl.String)))
    tables = (pl.concat(parts) for parts in zip(*found, strict=True))
    return pl.concat(seen).select(pl.exclude("^.*_message$")), Found(*tables)


def _obstacle(network: Network, rows: pl.DataFrame, min_gap: float) -> str | None:
    if rows["clean"][0] is None:
        return "none of its parts could be found in its sentence, or has another value"
    if min_gap:
        pair = tokenize_pairs(network.prompter, rows.head(1), [METRIC])[0]
        answer, foil = np.exp(label_logprobs(network, pair))
        if answer - foil <= min_gap:
            return f"its probability gap is not above {min_gap:g}"
    return None
