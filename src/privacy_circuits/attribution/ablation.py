"""Ablating named nodes, beside matched random ones, through TransformerLens's hooks."""

from collections.abc import Sequence

import numpy as np
import polars as pl
import torch

from privacy_circuits.attribution.alignment import tokenize_pairs
from privacy_circuits.attribution.hooked import HookedNetwork
from privacy_circuits.attribution.hooked_runs import (
    Replacement,
    as_corrupted,
    mean_outputs,
    run_patched,
)
from privacy_circuits.circuits.ablation import matched_nodes
from privacy_circuits.circuits.variants import Metric


def run_ablation(
    network: HookedNetwork,
    pairs: pl.DataFrame,
    nodes: Sequence[str],
    by: str,
    metric: Metric,
    draws: int,
    seed: int,
) -> pl.DataFrame:
    """Return each pair's `clean`, `corrupted` and `ablated` metric, and the `random` mean."""
    tokenized = tokenize_pairs(network.prompter, pairs, [metric])
    own, rng = network.graph.mask_of_nodes(nodes), np.random.default_rng(seed)
    masks = [own, *(matched_nodes(network.graph, own, rng) for _ in range(draws))]
    replacement: Replacement = as_corrupted
    if by == "zero":
        replacement = lambda site, clean, corrupted: torch.zeros_like(clean)  # noqa: E731
    elif by == "mean":
        replacement = mean_outputs(network, tokenized)
    clean, corrupted, (ablated, *random) = run_patched(
        network, tokenized, masks, metric, replacement, "Ablating"
    )
    found = pl.DataFrame({"clean": clean, "corrupted": corrupted, "ablated": ablated})
    return found.with_columns(random=np.mean(random, axis=0) if draws else pl.lit(None, pl.Float64))
