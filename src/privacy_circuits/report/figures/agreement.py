"""The model's ratings against the norms, and under each option order."""

from collections.abc import Iterator

import polars as pl

from privacy_circuits.report.drawing import BLUE, GREY, Plot, panels
from privacy_circuits.report.results import ModelResults


def draw(model: ModelResults) -> Iterator[Plot]:
    if model.study.scenarios is None:
        return
    by_order = model.table("ratings").pivot(
        "order", index="scenario", values="rating", aggregate_function="mean"
    )
    data = model.table("bias").join(by_order, on="scenario", maintain_order="left")
    comparisons = {}
    if model.study.norms:
        comparisons["Against the norm"] = ("expected", "rating", "Norm", "Model's rating")
    if {"forward", "reversed"} <= set(data.columns):
        comparisons["Order effect"] = ("forward", "reversed", "Scale forward", "Scale reversed")
    if not comparisons:
        return
    many = len(data) > 2000
    figure, axes = panels(list(comparisons), height=3.2, width=4)
    for panel, (x, y, x_label, y_label) in zip(axes, comparisons.values(), strict=True):
        points = data.select(pl.col(x, y).cast(pl.Float64)).to_numpy().T
        panel.scatter(points[0], points[1], s=12, color=BLUE, alpha=0.6, lw=0, rasterized=many)
        panel.axline((0, 0), slope=1, color=GREY, linewidth=0.6, linestyle=":")
        panel.set(xlabel=x_label, ylabel=y_label, xlim=(-105, 105), ylim=(-105, 105))
    caption = "Each point is a scenario's mean rating. The dotted line is agreement."
    yield Plot("agreement", "Ratings", caption, figure, data)
