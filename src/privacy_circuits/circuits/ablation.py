"""An ablation's settings, its control, and what it shows."""

from typing import Annotated, Literal, Self, get_args

import numpy as np
import polars as pl
from pydantic import Field, model_validator

from privacy_circuits.bootstrap import ESTIMATE, estimate, ratio_of_sums
from privacy_circuits.circuits.design import CheckedSize
from privacy_circuits.circuits.faithfulness import by_cluster
from privacy_circuits.circuits.graph import NodeGraph
from privacy_circuits.files.documents import Strict
from privacy_circuits.files.fields import Count, Listed, Texts

Way = Literal["zero", "mean", "corrupted"]
WAYS, DRAWS = get_args(Way), 5


class AblationDesign(Strict):
    """One of the config's `ablations`, without its name."""

    nodes: Texts = []
    """The nodes by name, such as `a3.h1` or `m3`. Give this, `intersection` or `difference`."""
    intersection: Texts = []
    """The tasks whose circuits' shared nodes are ablated."""
    difference: Texts = []
    """The nodes of the first task's circuit that the others' lack are ablated."""
    size: CheckedSize = "0.2%"
    """The size of those circuits."""
    by: Annotated[list[Way], Listed] = Field(default=["zero", "mean"], min_length=1)
    """What replaces a node's output: `zero`, `mean` or `corrupted`."""
    tasks: Texts = []
    """The tasks on whose held-out pairs it runs. By default it runs on all."""
    random_draws: Count = DRAWS
    """How many sets of random nodes it is compared with."""

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if sum(map(bool, (self.nodes, self.intersection, self.difference))) != 1:
            raise ValueError("give one of `nodes`, `intersection` and `difference`")
        return self

    @property
    def circuits(self) -> list[str]:
        return self.intersection or self.difference

    def combined(self, nodes: list[np.ndarray]) -> np.ndarray:
        """Combine the masks of the nodes of `circuits`."""
        first, *others = nodes
        return np.all([first, *(o if self.intersection else ~o for o in others)], axis=0)


def matched_nodes(graph: NodeGraph, own: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Draw another node for each of `own`: one of its kind, from the nearest layer that has one.

    Both masks are over a graph of nodes. If no other is left, the node stands for itself.
    """
    names = graph.node_names[1:-1]
    kinds = np.array([name[0] + "." * ("." in name) for name in names])
    layers = np.array([int(name[1:].partition(".")[0]) for name in names])
    drawn = np.zeros_like(own)
    for node in rng.permutation(np.flatnonzero(own)):
        free = np.flatnonzero(~own & ~drawn & (kinds == kinds[node]))
        apart = np.abs(layers[free] - layers[node])
        drawn[rng.choice(free[apart == apart.min()]) if len(free) else node] = True
    return drawn


def ablation_summary(runs: pl.DataFrame, seed: int) -> pl.DataFrame:
    """Give the mean drop in the metric, for the nodes and for random ones, and their difference.

    Each is given in the metric's own unit, and as a share of the gap.
    """
    clean, corrupted, ablated, random = runs["clean", "corrupted", "ablated", "random"].to_numpy().T
    drops = {"drop": clean - ablated, "random_drop": clean - random, "lead": random - ablated}
    units = {"": np.ones(len(runs)), "_share": clean - corrupted}
    rows = [
        (name + end, *estimate(ratio_of_sums, *by_cluster(runs, drop, unit), seed=seed))
        for end, unit in units.items()
        for name, drop in drops.items()
    ]
    return pl.DataFrame(rows, pl.Schema({"statistic": str, **ESTIMATE}), orient="row")
