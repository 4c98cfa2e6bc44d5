"""Each held-out flow's bias, before and after the patch."""

from collections.abc import Iterator

import polars as pl

from privacy_circuits.editing.edits import NONE, PATCH
from privacy_circuits.report.drawing import Plot, canvas, heatmap
from privacy_circuits.report.figures.judgments import cells_of
from privacy_circuits.report.results import ModelResults


def draw(model: ModelResults) -> Iterator[Plot]:
    if not model.verdict or (scenarios := model.study.scenarios) is None:
        return
    ratings = model.table("patch/ratings").filter(telling="original")
    ratings = ratings.filter(pl.col("arm").is_in([NONE, PATCH]))
    cells = (
        cells_of(scenarios.join(ratings, on="scenario", how="semi", maintain_order="left"))
        .join(ratings, on="scenario", maintain_order="left")
        .group_by("arm", "row", "column", maintain_order=True)
        .agg(bias=(pl.col("rating") - pl.col("expected")).mean())
    )
    figure = canvas(5 + 0.84 * cells["column"].n_unique(), 2 + 0.2 * cells["row"].n_unique())
    for panel, arm in zip(figure.subplots(1, 2, sharey=True), (NONE, PATCH), strict=True):
        heatmap(panel, cells.filter(arm=arm).select("row", "column", "bias"), 150)
        panel.set_title("Before" if arm == NONE else "After")
    caption = "Rating − norm on held-out flows and wordings. Blue is more permissive than the norm."
    yield Plot("before-after", "Bias before and after", caption, figure, cells)
