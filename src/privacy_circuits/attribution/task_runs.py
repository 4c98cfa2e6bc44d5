"""A study's circuit runs. The model is loaded only if there is something to run."""

from collections.abc import Callable, Iterable

import numpy as np
import polars as pl

from privacy_circuits.attribution.alignment import tokenize_pairs
from privacy_circuits.attribution.circuit_runs import run_circuits
from privacy_circuits.attribution.network import Network
from privacy_circuits.circuits.runs import NO_RUNS


def run_labelled(
    network: Callable[[], Network],
    circuits: Iterable[tuple[tuple, np.ndarray]],
    labels: pl.Schema,
    pairs: pl.DataFrame,
    metric: str,
) -> pl.DataFrame:
    """A row for each circuit and pair, with the label that the circuit came with."""
    circuits, runs = list(circuits) if len(pairs) else [], NO_RUNS
    if masks := [mask for _, mask in circuits]:
        tokenized = tokenize_pairs(network().prompter, pairs, [metric])
        runs = run_circuits(network(), tokenized, masks, metric, f"Running {len(masks)} circuits")
    described = pl.DataFrame([tuple(label) for label, _ in circuits], labels, orient="row")
    return runs.table(described, pairs.select("pair", "cluster"))
