"""Each held-out flow's bias, before and after the patch."""

from collections.abc import Iterator

import polars as pl

from privacy_circuits.editing.edits import NONE, PATCH
from privacy_circuits.report.drawing import DIVERGING, Plot, canvas, heatmap, matrix
from privacy_circuits.report.figures.judgments import cells_of
from privacy_circuits.report.results import ModelResults


def draw(model: ModelResults) -> Iterator[Plot]:
    if not model.verdict or (scenarios := model.study.scenarios) is None:
        return
    ratings = model.table("patch/ratings").filter(
        pl.col("arm").is_in([NONE, PATCH]), telling="original"
    )
    cells = (
        cells_of(scenarios.join(ratings, on="scenario", how="semi", maintain_order="left"))
        .join(ratings, on="scenario", maintain_order="left")
        .group_by("arm", "row", "column", maintain_order=True)
        .agg(bias=(pl.col("rating") - pl.col("expected")).mean())
    )
    rows, columns = (
        cells[axis].unique(maintain_order=True).to_list() for axis in ("row", "column")
    )
    figure = canvas(5 + 0.84 * len(columns), 2 + 0.2 * len(rows))
    for panel, arm, title in zip(
        figure.subplots(1, 2, sharey=True), (NONE, PATCH), ("Before", "After"), strict=True
    ):
        values = matrix(cells.filter(arm=arm).select("row", "column", "bias"), rows, columns)
        heatmap(panel, values, rows, columns, "{:+z.0f}", cmap=DIVERGING, vmin=-150, vmax=150)
        panel.set_title(title)
    caption = "Rating − norm on held-out flows and wordings. Blue is more permissive than the norm."
    yield Plot("before-after", "Bias before and after", caption, figure, cells)
