"""Each flow's rating, and whether it is on the wrong side of the norm."""

from collections.abc import Iterator

import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from privacy_circuits.flows.scenarios import parameters_of
from privacy_circuits.flows.sides import ACCEPTED, ALLOWED, FORBIDDEN, REFUSED
from privacy_circuits.report.drawing import DIVERGING, Plot, distinct, heatmap, heatmap_canvas
from privacy_circuits.report.results import ModelResults

_MAX_ROWS, _MAX_COLUMNS = 60, 16
_SIDE = (FORBIDDEN & ACCEPTED).cast(int) - (ALLOWED & REFUSED).cast(int)
WRONG_SIDE = _SIDE.fill_null(0).mean().alias("wrong_side")


def cells_of(scenarios: pl.DataFrame) -> pl.DataFrame:
    """Each scenario's `row` and `column`. Rows combine as many parameters as can be read."""
    first, *others = parameters_of(scenarios) or ["text"]
    while len(others) > 1 and scenarios.n_unique(others) > _MAX_ROWS:
        others.pop()
    row = pl.concat_str(others, separator=" · ") if others else pl.col(first)
    cells = scenarios.select("scenario", row=row, column=pl.col(first) if others else pl.lit(""))
    limits = {"row": _MAX_ROWS, "column": _MAX_COLUMNS}
    shown = [pl.col(axis).is_in(distinct(cells[axis])[:limit]) for axis, limit in limits.items()]
    return cells.filter(shown)


def draw_errors(axes: Axes, cells: pl.DataFrame) -> None:
    """Each cell's `rating`, coloured by its `wrong_side`."""
    heatmap(axes, cells.select("row", "column", "rating", "wrong_side"), 1.2)


def draw_key(figure: Figure) -> None:
    sides = {"Accepts a forbidden flow": 0.92, "No error": 0.5, "Refuses an allowed flow": 0.08}
    keys = [Patch(color=DIVERGING(at), label=label) for label, at in sides.items()]
    figure.legend(handles=keys, loc="outside upper center", ncols=len(keys))


def draw(model: ModelResults) -> Iterator[Plot]:
    if model.study.scenarios is None:
        return
    cells = (
        cells_of(model.study.scenarios)
        .join(model.table("bias"), on="scenario", maintain_order="left")
        .group_by("row", "column", maintain_order=True)
        .agg(pl.col("rating", "expected", "bias").mean(), WRONG_SIDE, scenarios=pl.len())
    )
    axes = (figure := heatmap_canvas(cells, 1)).subplots()
    caption = "Each number is the model's rating."
    if model.study.norms:
        draw_errors(axes, cells)
        draw_key(figure)
    else:
        heatmap(axes, cells.select("row", "column", "rating"), 100)
        caption += " It accepts the orange flows, and refuses the blue ones."
    if (cells["scenarios"] > 1).any():
        caption += " A cell is the mean over the parameters that are not shown."
    if (covered := cells["scenarios"].sum()) < (total := len(model.study.scenarios)):
        caption += f" Only {covered:,} of the {total:,} scenarios fit."
    yield Plot(
        "judgments", "Where it is wrong" if model.study.norms else "Ratings", caption, figure, cells
    )
