"""A study's circuit runs. The model is loaded only if there is something to run."""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np
import polars as pl

from privacy_circuits.attribution.alignment import tokenize_pairs
from privacy_circuits.attribution.dispatch import run_any
from privacy_circuits.attribution.open_model import OpenModel
from privacy_circuits.circuits.runs import NO_RUNS, Runs
from privacy_circuits.resume import Shards

_SHARD, _NOT_KEPT = 64, Shards()  # pairs


def run_labelled(
    network: Callable[[], OpenModel],
    circuits: Iterable[tuple[tuple, np.ndarray]],
    labels: pl.Schema,
    pairs: pl.DataFrame,
    metric: str,
    shards: Shards = _NOT_KEPT,
    full_as_clean: bool = False,
) -> pl.DataFrame:
    """A row for each circuit and pair, with the label that the circuit came with.

    One edge's effect can be smaller than the rounding between two ways to run a model. So
    `full_as_clean` takes the clean value from the full circuit, which runs in the same way.
    """
    circuits, runs = list(circuits) if len(pairs) else [], NO_RUNS
    masks = [mask for _, mask in circuits]

    def run(some: pl.DataFrame) -> pl.DataFrame:
        tokenized, title = tokenize_pairs(network().prompter, some, [metric]), "Running circuits"
        full = [np.ones_like(masks[0])] if full_as_clean else []
        clean, corrupted, found = run_any(network(), tokenized, full + masks, metric, title)
        clean, found = (found[0], found[1:]) if full else (clean, found)
        return pl.DataFrame(np.stack([clean, corrupted, *found]), orient="col")

    if masks:
        parts = enumerate(pairs.iter_slices(_SHARD))
        values = pl.concat(shards.get(f"runs-{n}", partial(run, some)) for n, some in parts)
        clean, corrupted, *found = values.to_numpy().T
        runs = Runs(clean, corrupted, np.stack(found))
    described = pl.DataFrame([tuple(label) for label, _ in circuits], labels, orient="row")
    return runs.table(described, pairs.select("pair", "cluster"))
