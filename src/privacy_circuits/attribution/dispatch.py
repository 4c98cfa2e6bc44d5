"""Scoring and running circuits in either kind of model: edges in our engine, or nodes by hooks."""

from collections.abc import Sequence

import numpy as np

from privacy_circuits.attribution.alignment import Pairs
from privacy_circuits.attribution.circuit_runs import run_circuits
from privacy_circuits.attribution.hooked import HookedNetwork
from privacy_circuits.attribution.hooked_runs import HookedScorer, run_patched
from privacy_circuits.attribution.network import Network
from privacy_circuits.attribution.open_model import OpenModel
from privacy_circuits.attribution.scores import Scorer
from privacy_circuits.circuits.runs import Runs
from privacy_circuits.circuits.variants import Metric, Variant


def scorer_for(
    model: OpenModel, pairs: Pairs, variants: Sequence[Variant], steps: int
) -> Scorer | HookedScorer:
    if isinstance(model, Network):
        return Scorer(model, pairs, variants, steps)
    return HookedScorer(HookedNetwork.around(model), variants, steps)


def run_any(
    model: OpenModel, pairs: Pairs, circuits: Sequence[np.ndarray], metric: Metric, title: str = ""
) -> Runs:
    """Run circuits, each a mask over the model's own graph."""
    if isinstance(model, Network):
        return run_circuits(model, pairs, circuits, metric, title)
    outside = [~circuit for circuit in circuits]
    return run_patched(HookedNetwork.around(model), pairs, outside, metric, title=title)
