"""An edit is a table. Each row turns a node's output, or one edge's, into gain × output + mean.

A row may instead add a low-rank update to its node's output projection: writesᵀ × reads.
"""

from collections.abc import Mapping
from typing import Literal, NamedTuple

import polars as pl

from privacy_circuits.models.shape import Shape


class Intervention(NamedTuple):
    make: str  # MODULE:FUNCTION, so that a dry run needs no torch
    unit: Literal["node", "edge", "last-mlp"] = "node"
    fitted: bool = False  # a fitted gain can go either way, where an ablation only takes away


INTERVENTIONS = {
    "gains": Intervention("privacy_circuits.editing.interventions:fitted_gains", fitted=True),
    "circuit-lora": Intervention("privacy_circuits.editing.low_rank:circuit_lora", fitted=True),
    "readout": Intervention("privacy_circuits.editing.readout:readout", "last-mlp", fitted=True),
    "zero": Intervention("privacy_circuits.editing.interventions:zero_ablation"),
    "mean": Intervention("privacy_circuits.editing.interventions:mean_ablation"),
    "zero-edges": Intervention("privacy_circuits.editing.interventions:zero_ablation", "edge"),
    "mean-edges": Intervention("privacy_circuits.editing.interventions:mean_ablation", "edge"),
}
Baseline = Literal["random", "recalibration", "system-prompt", "lora"]
NONE, PATCH = "none", "patch"  # the two arms that every comparison has
EXPORTABLE = (PATCH, "lora")  # the arms that change weights

# A row with no target stands for a whole node.
TARGET_SCHEMA = pl.Schema(dict.fromkeys(["source", "target", "port"], pl.String))
_VECTOR = pl.List(pl.Float32)
EDIT_SCHEMA = pl.Schema(
    {**TARGET_SCHEMA, "gain": pl.Float32(), "mean": _VECTOR}
    | {"reads": pl.List(_VECTOR), "writes": pl.List(_VECTOR)}  # [rank, its width], [rank, d_model]
)
NO_EDIT = pl.DataFrame(schema=EDIT_SCHEMA)
IS_EDGE = pl.col("target").is_not_null()


def is_located(intervention: str) -> bool:
    """Whether a circuit says where it acts."""
    return intervention != NONE and INTERVENTIONS[intervention].unit != "last-mlp"


def scaled(targets: pl.DataFrame, gain: float | pl.Series) -> pl.DataFrame:
    edit = targets.select(*TARGET_SCHEMA).with_columns(gain=gain, mean=None)
    return edit.with_columns(reads=None, writes=None).cast(EDIT_SCHEMA)


def updated(updates: Mapping[str, tuple[list, list]]) -> pl.DataFrame:
    """From each node's reads and writes."""
    rows = [(node, None, None, 1, None, *update) for node, update in updates.items()]
    return pl.DataFrame(rows, EDIT_SCHEMA, orient="row")


def weakened(edit: pl.DataFrame, strength: float) -> pl.DataFrame:
    writes = pl.col("writes").list.eval(pl.element() * strength)
    return edit.with_columns(writes, gain=1 + strength * (pl.col("gain") - 1)).cast(EDIT_SCHEMA)


def site_of(node: str) -> tuple[str, int]:
    """The output projection that a node writes through, and its place there: a3.h1 is (a3, 1)."""
    site, _, head = node.partition(".h")
    return site, int(head or 0)


def why_not_exportable(edit: pl.DataFrame, shape: Shape) -> str | None:
    if edit.is_empty():
        return "the patch is empty, so the checkpoint would be the source model"
    if len(edit.filter(IS_EDGE)):
        return "an edge edit changes what one reader sees, and weights write to all readers alike"
    if edit["mean"].is_not_null().any() and shape.traits.bias_switches is None:
        return f"a mean needs a bias in the output projections, which {shape.family} cannot have"
    return None


def edit_table(edit: pl.DataFrame) -> tuple[list[str], list[list[str]]]:
    ranked = edit.select(
        *TARGET_SCHEMA, "gain", pl.col("mean").is_not_null(), pl.col("reads").list.len()
    )
    rows = [
        [source, f"{target or ''} {port or ''}", f"{gain:.3f}", "added" * mean, str(rank or "")]
        for source, target, port, gain, mean, rank in ranked.rows()
    ]
    return ["Node", "Into", "Gain", "Mean", "Rank of its update"], rows
