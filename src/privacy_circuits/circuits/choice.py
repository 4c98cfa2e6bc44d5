"""Choosing one circuit on validation pairs, and what its one held-out test shows."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from pydantic import Field

from privacy_circuits.bootstrap import ESTIMATE
from privacy_circuits.circuits.design import Sizes
from privacy_circuits.circuits.faithfulness import FaithfulnessMetrics
from privacy_circuits.circuits.graph import Graph
from privacy_circuits.circuits.selection import random_circuit, select
from privacy_circuits.files.fields import Count, Section

# From scores, those whose sizes give the ranking. A signed one puts what opposes the answer last.
RANKINGS = {"absolute": lambda scores: scores, "signed": lambda scores: np.maximum(scores, 0)}
LEARNED, SWAPPED = "learned", "swapped"  # the rankings of a refined circuit
CHOICE_LABELS = pl.Schema(
    {"method": str, "metric": str, "ranking": str, "requested_edges": int, "edges": int}
)
_RANDOM_CIRCUITS = 3
HELD_OUT_LABELS = pl.Schema({"kind": str, "index": int, "edges": int})


class SelectionRule(Section):
    holds: float = Field(default=0.9, gt=0, le=1)

    def marked(self, curves: pl.DataFrame, size: str) -> pl.DataFrame:
        """Add `chosen`, for the smallest circuit whose NDF holds, or else for the best."""
        ndf, curves = pl.col("ndf").fill_null(-1), curves.with_row_index("row")
        holding_size = pl.when(ndf >= self.holds).then(size)
        best = curves.sort(holding_size, -ndf, size, "row", nulls_last=True)["row"].head(1)
        return curves.with_columns(chosen=pl.col("row").is_in(best.to_list())).drop("row")


class EdgeChoice(SelectionRule):
    sizes: Sizes = Field(default=["1%", "2%"], min_length=1)
    refinement_steps: Count = 150
    swap_rounds: Count = 2


class ReadableChoice(SelectionRule):
    node_sizes: Sizes = ["5%", "10%", "20%", "40%"]
    span_sizes: Sizes = ["1%", "3%", "10%", "30%"]


class Choice(EdgeChoice, ReadableChoice):
    """The config's `choice` section."""


def held_out_circuits(
    graph: Graph, own: np.ndarray, requested: int, control: np.ndarray | None, seed: int
) -> Iterator[tuple[tuple[str, int, int], np.ndarray]]:
    """The circuit and its rivals. `control` is the control's ranking, cut at the same size."""
    circuits = [("circuit", 0, own), ("removal", 0, ~own)]
    for draw in range(_RANDOM_CIRCUITS):
        rng = np.random.default_rng([seed, draw])
        circuits.append(("random", draw, random_circuit(graph, own, rng)))
    if control is not None:
        circuits.append(("control", 0, select(graph, control, [requested])[0]))
    return (((kind, index, int(mask.sum())), mask) for kind, index, mask in circuits)


def held_out_summary(runs: pl.DataFrame, metrics: FaithfulnessMetrics) -> pl.DataFrame:
    own = runs.filter(kind="circuit")
    found = {
        "ndf": metrics.ndf(own),
        "faithfulness": metrics.faithfulness(own),
        "correlation": metrics.correlation(own),
        "removal_faithfulness": metrics.faithfulness(runs.filter(kind="removal")),
    }
    for kind in ("random", "control"):
        found[f"{kind}_ndf"] = metrics.ndf(runs.filter(kind=kind))
        found[f"lead_over_{kind}"] = metrics.lead(own, runs.filter(kind=kind))
    rows = [(name, *values) for name, values in found.items()]
    return pl.DataFrame(rows, pl.Schema({"statistic": str, **ESTIMATE}), orient="row")
