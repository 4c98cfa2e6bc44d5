"""Each scoring method's NDF, at every size that they all ran at."""

from collections.abc import Iterator

import polars as pl

from privacy_circuits.report.drawing import Plot, distinct, series_style, size_panels
from privacy_circuits.report.results import ModelResults


def draw(model: ModelResults) -> Iterator[Plot]:
    if model.curves.is_empty() or model.curves["method"].n_unique() < 2:
        return
    first_metric = pl.col("metric") == pl.col("metric").first().over("task")
    data = model.curves.filter(first_metric, kind="circuit")
    if (data := data.filter(pl.len().over("task", "requested_edges") > 1)).is_empty():
        return
    styles = {m: {"label": m, **series_style(n)} for n, m in enumerate(distinct(data["method"]))}
    caption = f"Each method's top edges, on {model.study.evaluated_on}, with 95% intervals."
    yield Plot(
        "methods",
        "Methods compared",
        caption,
        size_panels(data, "NDF", "method", styles, model.graph.units),
        data,
    )
