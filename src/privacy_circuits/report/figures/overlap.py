"""The Jaccard index of each two tasks' top edges and of their nodes."""

from collections.abc import Iterator

import polars as pl

from privacy_circuits.report.drawing import Plot, canvas, heatmap
from privacy_circuits.report.results import ModelResults


def draw(model: ModelResults) -> Iterator[Plot]:
    tasks = model.found
    for threshold in model.study.thresholds if len(tasks) > 1 else ():
        data = model.table("overlap", threshold=threshold)
        figure = canvas(max(7, 1.8 + 0.72 * len(tasks)), 2 + 0.28 * len(tasks))
        for panel, level in zip(figure.subplots(1, 2, sharey=True), ("edge", "node"), strict=True):
            part = data.filter(level=level)
            between = part.filter(pl.col("first") != pl.col("second"))
            within = part.filter(first=pl.col("second"))
            cells = [
                between.select(row="second", column="first", value="jaccard"),
                between.select(row="first", column="second", value="chance"),
                within.select(row="first", column="first", value="ceiling"),
            ]
            heatmap(panel, pl.concat(cells), None, tasks)
            panel.set_title(f"{level.capitalize()}s")
        caption = (
            "Below the diagonal: the Jaccard index of two tasks. Above it: what chance would "
            "give. On it: the ceiling, which is the overlap of two halves of one task's pairs "
            "(blank if it has one cluster). Read each overlap between those two."
        )
        title = f"Overlap above percentile {threshold}"
        yield Plot(f"overlap-{threshold}", title, caption, figure, data)
