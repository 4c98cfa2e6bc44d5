"""Circuits found under different metrics, judged by one."""

from collections.abc import Iterator

import polars as pl

from privacy_circuits.report.drawing import (
    Plot,
    mark_zero_and_one,
    panels,
    series_style,
    shared_legend,
    size_curve,
)
from privacy_circuits.report.results import ModelResults


def draw(model: ModelResults) -> Iterator[Plot]:
    if model.curves.is_empty():
        return
    data = model.curves.filter(
        pl.col("method") == pl.col("method").first().over("task"), kind="circuit"
    ).filter(pl.col("metric").n_unique().over("task") > 1)
    if data.is_empty():
        return
    tasks, metrics = (data[key].unique(maintain_order=True).to_list() for key in ("task", "metric"))
    figure, axes = panels(tasks, height=2.6)
    for panel, task in zip(axes, tasks, strict=True):
        for index, metric in enumerate(metrics):
            if len(curve := data.filter(task=task, metric=metric)):
                size_curve(panel, curve, "faithfulness", label=metric, **series_style(index))
        mark_zero_and_one(panel)
    figure.supxlabel("Share of the edges, before pruning", size=9)
    figure.supylabel("Faithfulness", size=9)
    shared_legend(figure)
    caption = (
        "Each line's edges were scored under the named metric. All lines of a task are judged by "
        "that task's first metric, so that they can be compared."
    )
    yield Plot("metrics", "Metrics compared", caption, figure, data)
