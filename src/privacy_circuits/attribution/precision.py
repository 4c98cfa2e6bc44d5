"""Measures on a few pairs whether bfloat16 ranks the edges as float32 does, and else leaves it."""

import gc
from copy import copy
from typing import TypeVar

import numpy as np
import polars as pl
import scipy
import torch

from privacy_circuits.attribution.alignment import tokenize_pairs
from privacy_circuits.attribution.dispatch import scorer_for
from privacy_circuits.attribution.open_model import OpenModel
from privacy_circuits.circuits.variants import Variant
from privacy_circuits.errors import warn
from privacy_circuits.models.batching import free_bytes
from privacy_circuits.models.memory import Memory
from privacy_circuits.models.precision import LEAST_SPEARMAN, TOP_SHARE, Precision

_PAIRS, _FEWEST_EDGES, _TOKENS = 4, 20, 128
Model = TypeVar("Model", bound=OpenModel)


def top_spearman(exact: np.ndarray, rough: np.ndarray) -> float:
    """Over the edges that are strongest by the exact scores."""
    top = np.argsort(-np.abs(exact))[: max(_FEWEST_EDGES, round(TOP_SHARE * len(exact)))]
    return float(np.nan_to_num(scipy.stats.spearmanr(exact[top], rough[top]).statistic))


def precise_enough(network: Model, pairs: pl.DataFrame, variant: Variant, steps: int) -> Model:
    """The network to score these pairs with. If `network` is in bfloat16, it has a `precision`."""
    if network.dtype == torch.float32 or network.precision:
        return network
    chosen, spearman, sample = copy(network), None, pairs.gather_every(-(-len(pairs) // _PAIRS))
    if exact := in_float32(network, steps):
        tokenized = tokenize_pairs(network.prompter, sample, [variant.metric])
        scores = (
            scorer_for(n, tokenized, [variant], steps).total(tokenized) for n in (exact, network)
        )
        spearman = top_spearman(*(by_variant[0] for by_variant in scores))
        if spearman < LEAST_SPEARMAN and exact.device == network.device:
            chosen, exact.batch_tokens = exact, network.batch_tokens
        del exact, scores
        gc.collect()  # a bridge refers to itself, and would hold its weights
        torch.cuda.empty_cache()
    chosen.precision = Precision(chosen.memory.dtype, spearman, len(sample))
    if not chosen.precision.holds:
        warn(str(chosen.precision))
    return chosen


def in_float32(network: Model, steps: int = 1) -> Model | None:
    """Beside it if there is room, and else on the CPU, where it only serves to measure."""
    memory = Memory(network.shape, "float32")
    needed = memory.weights + _TOKENS * memory.scoring_per_token(steps)
    for device in network.device, torch.device("cpu"):
        if network.reload and needed < free_bytes(device):
            return network.reload(dtype="float32", device=str(device))
    return None
