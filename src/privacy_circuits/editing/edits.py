"""An edit is a table. Each row turns a node's output, or one edge's, into gain × output + mean."""

from typing import Literal, NamedTuple

import polars as pl

from privacy_circuits.models.shape import Shape


class Intervention(NamedTuple):
    make: str  # MODULE:FUNCTION, so that a dry run needs no torch
    unit: Literal["node", "edge"] = "node"
    fitted: bool = False  # a fitted gain can go either way, where an ablation only takes away


INTERVENTIONS = {
    "gains": Intervention("privacy_circuits.editing.interventions:fitted_gains", fitted=True),
    "zero": Intervention("privacy_circuits.editing.interventions:zero_ablation"),
    "mean": Intervention("privacy_circuits.editing.interventions:mean_ablation"),
    "zero-edges": Intervention("privacy_circuits.editing.interventions:zero_ablation", "edge"),
    "mean-edges": Intervention("privacy_circuits.editing.interventions:mean_ablation", "edge"),
}
Baseline = Literal["random", "recalibration", "system-prompt", "lora"]
NONE, PATCH = "none", "patch"  # the two arms that every comparison has

# A row with no target stands for a whole node.
TARGET_SCHEMA = pl.Schema(dict.fromkeys(["source", "target", "port"], pl.String))
EDIT_SCHEMA = pl.Schema({**TARGET_SCHEMA, "gain": pl.Float32(), "mean": pl.List(pl.Float32)})
NO_EDIT = pl.DataFrame(schema=EDIT_SCHEMA)
IS_EDGE = pl.col("target").is_not_null()


def scaled(targets: pl.DataFrame, gain: float | pl.Series) -> pl.DataFrame:
    return targets.select(*TARGET_SCHEMA).with_columns(gain=gain, mean=None).cast(EDIT_SCHEMA)


def why_not_exportable(edit: pl.DataFrame, shape: Shape) -> str | None:
    if edit.is_empty():
        return "the patch is empty, so the checkpoint would be the source model"
    if len(edit.filter(IS_EDGE)):
        return "an edge edit changes what one reader sees, and weights write to all readers alike"
    if edit["mean"].is_not_null().any() and shape.traits.bias_switches is None:
        return f"a mean needs a bias in the output projections, which {shape.family} cannot have"
    return None
