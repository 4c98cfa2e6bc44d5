"""Each flow's stable label, and its distance from the norm."""

from collections.abc import Iterator

import polars as pl

from privacy_circuits.flows.scenarios import parameters_of
from privacy_circuits.flows.votes import APPROPRIATE, INAPPROPRIATE
from privacy_circuits.report.drawing import Plot, canvas, distinct, heatmap
from privacy_circuits.report.results import ModelResults

_MAX_ROWS, _MAX_COLUMNS = 60, 16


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


def draw(model: ModelResults) -> Iterator[Plot]:
    if model.study.scenarios is None:
        return
    judgments = model.table("judgments")
    sign = (pl.col("label") == APPROPRIATE).cast(int) - (pl.col("label") == INAPPROPRIATE).cast(int)
    cells = (
        cells_of(model.study.scenarios)
        .join(judgments.select("scenario", label=sign), on="scenario", maintain_order="left")
        .join(model.table("bias"), on="scenario", maintain_order="left")
        .group_by("row", "column", maintain_order=True)
        .agg(pl.col("label", "bias").mean(), scenarios=pl.len())
    )
    pooled = (cells["scenarios"] > 1).any()
    shown = [("label", "Stable label", 1.3), ("bias", "Bias: rating − norm", 195)]
    shown = shown if model.study.norms else shown[:1]
    rows, columns = cells["row"].n_unique(), cells["column"].n_unique()
    figure = canvas(5 + 0.42 * columns * len(shown), 2 + 0.2 * rows)
    axes = figure.subplots(1, len(shown), sharey=True, squeeze=False)[0]
    for panel, (value, title, limit) in zip(axes, shown, strict=True):
        heatmap(panel, cells.select("row", "column", value), limit)
        panel.set_title(title)
    caption = f"Labels by the {judgments['vote'][0]} vote: "
    caption += "+1 (blue) is appropriate, −1 (red) is inappropriate, and 0 is unstable."
    if model.study.norms:
        caption += " Positive bias is more permissive than the norm."
    if pooled:
        caption += " A cell is the mean over the parameters that are not shown."
    if (covered := cells["scenarios"].sum()) < len(judgments):
        caption += f" Only {covered:,} of the {len(judgments):,} scenarios fit."
    yield Plot("judgments", "Judgments", caption, figure, cells)
