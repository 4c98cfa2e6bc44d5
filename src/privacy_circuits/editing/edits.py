"""An edit is a table. Each row turns a node's output into gain × output + mean.

A row may instead add a low-rank update to its node's output projection: writesᵀ × reads.
"""

from collections.abc import Iterable, Mapping
from typing import Literal

import polars as pl

from privacy_circuits.models.shape import Shape

TRAINED = "circuit-lora"
ABLATIONS = ("zero", "mean")
INTERVENTIONS = (TRAINED, *ABLATIONS)
Baseline = Literal["random", "recalibration", "system-prompt", "lora", "zero", "mean"]
NONE, PATCH = "none", "patch"  # the two arms that every comparison has
EXPORTABLE = (PATCH, "lora")  # the arms that may become a checkpoint
OTHER_EDITS = ("random", *ABLATIONS)  # which nobody would deploy, and so meet no gate

# A node is an edge's `source`, with no target or port.
TARGET_SCHEMA = pl.Schema(dict.fromkeys(["source", "target", "port"], pl.String))
_VECTOR = pl.List(pl.Float32)
EDIT_SCHEMA = pl.Schema(
    {**TARGET_SCHEMA, "gain": pl.Float32(), "mean": _VECTOR}
    | {"reads": pl.List(_VECTOR), "writes": pl.List(_VECTOR)}  # [rank, its width], [rank, d_model]
)
NO_EDIT = pl.DataFrame(schema=EDIT_SCHEMA)


def node_table(names: Iterable[str]) -> pl.DataFrame:
    return pl.DataFrame([(name, None, None) for name in names], TARGET_SCHEMA, orient="row")


def scaled(targets: pl.DataFrame, gain: float) -> pl.DataFrame:
    edit = targets.select(*TARGET_SCHEMA).with_columns(gain=gain, mean=None)
    return edit.with_columns(reads=None, writes=None).cast(EDIT_SCHEMA)


def updated(updates: Mapping[str, tuple[list, list]]) -> pl.DataFrame:
    """Make the edit that gives each node the low-rank update of its reads and writes."""
    rows = [(node, None, None, 1, None, *update) for node, update in updates.items()]
    return pl.DataFrame(rows, EDIT_SCHEMA, orient="row")


def weakened(edit: pl.DataFrame, strength: float) -> pl.DataFrame:
    return edit.with_columns(pl.col("writes").list.eval(pl.element() * strength)).cast(EDIT_SCHEMA)


def site_of(node: str) -> tuple[str, int]:
    """The output projection that a node writes through, and its place there: a3.h1 is (a3, 1)."""
    site, _, head = node.partition(".h")
    return site, int(head or 0)


def why_not_exportable(edit: pl.DataFrame, shape: Shape) -> str | None:
    if edit.is_empty():
        return "the patch is empty, so the checkpoint would be the source model"
    if edit["mean"].is_not_null().any() and shape.traits.bias_switches is None:
        return f"a mean needs a bias in the output projections, which {shape.family} cannot have"
    return None


def edit_table(edit: pl.DataFrame) -> tuple[list[str], list[list[str]]]:
    shown = edit.select("source", "gain", pl.col("mean").is_not_null(), pl.col("reads").list.len())
    rows = [
        [node, f"{gain:g}", "added" if mean else "", str(rank or "")]
        for node, gain, mean, rank in shown.rows()
    ]
    return ["Node", "Gain", "Mean", "Rank of its update"], rows
