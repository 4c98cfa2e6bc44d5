"""Circuits found under different metrics, judged by one."""

from collections.abc import Iterator

import polars as pl

from privacy_circuits.report.drawing import Plot, distinct, series_style, size_panels
from privacy_circuits.report.results import ModelResults


def draw(model: ModelResults) -> Iterator[Plot]:
    if model.curves.is_empty():
        return
    data = model.curves.filter(
        pl.col("method") == pl.col("method").first().over("task"), kind="circuit"
    ).filter(pl.col("metric").n_unique().over("task") > 1)
    if data.is_empty():
        return
    styles = {m: {"label": m, **series_style(n)} for n, m in enumerate(distinct(data["metric"]))}
    figure = size_panels(data, "Faithfulness", "metric", styles, model.graph.units)
    caption = (
        "Each line's edges were scored under the named metric. All lines of a task are judged by "
        "that task's first metric, so that they can be compared."
    )
    yield Plot("metrics", "Metrics compared", caption, figure, data)
