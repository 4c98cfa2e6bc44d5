"""Each held-out flow's rating, before and after the patch."""

from collections.abc import Iterator

import polars as pl

from privacy_circuits.editing.edits import NONE, PATCH
from privacy_circuits.report.drawing import Plot, heatmap_canvas
from privacy_circuits.report.figures.judgments import WRONG_SIDE, cells_of, draw_errors, draw_key
from privacy_circuits.report.results import ModelResults


def draw(model: ModelResults) -> Iterator[Plot]:
    if not model.outcome or (scenarios := model.study.scenarios) is None:
        return
    ratings = model.table("patch/ratings").filter(telling="original")
    ratings = ratings.filter(pl.col("arm").is_in([NONE, PATCH]))
    cells = (
        cells_of(scenarios.join(ratings, on="scenario", how="semi", maintain_order="left"))
        .join(ratings, on="scenario", maintain_order="left")
        .group_by("arm", "row", "column", maintain_order=True)
        .agg(pl.mean("rating"), WRONG_SIDE, bias=(pl.col("rating") - pl.col("expected")).mean())
    )
    figure = heatmap_canvas(cells, 2)
    for panel, arm in zip(figure.subplots(1, 2, sharey=True), (NONE, PATCH), strict=True):
        draw_errors(panel, cells.filter(arm=arm))
        panel.set_title("Before" if arm == NONE else "After")
    draw_key(figure)
    caption = "Each number is a mean rating, on held-out flows and wordings."
    yield Plot("before-after", "Errors before and after", caption, figure, cells)
