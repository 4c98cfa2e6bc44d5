"""The best faithfulness that each scoring method reaches."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from privacy_circuits.report.drawing import COLOURS, Plot, canvas, mark_zero_and_one, shared_legend
from privacy_circuits.report.results import ModelResults

_HATCHES = ("", "//", "..", "xx")


def draw(model: ModelResults) -> Iterator[Plot]:
    if model.curves.is_empty() or model.curves["method"].n_unique() < 2:
        return
    first_metric = pl.col("metric") == pl.col("metric").first().over("task")
    data = (
        model.curves.filter(first_metric, kind="circuit")
        .filter(pl.len().over("task", "requested_edges") > 1)  # the sizes that every method has
        .sort((pl.col("faithfulness") - 1).abs(), nulls_last=True)
        .unique(["task", "method"], keep="first", maintain_order=True)
    )
    tasks = [task for task in model.found if task in data["task"]]
    methods = model.curves["method"].unique(maintain_order=True)
    figure = canvas(max(5.5, 1.5 + 0.75 * len(tasks)), 3.6)
    axes, width = figure.subplots(), 0.8 / len(methods)
    for index, method in enumerate(methods):
        bars = data.filter(method=method)
        places = np.array([*map(tasks.index, bars["task"])]) + (index + 0.5) * width - 0.4
        value, low, high = (bars[f"faithfulness{end}"].to_numpy() for end in ("", "_low", "_high"))
        style = {"color": COLOURS[index], "hatch": _HATCHES[index], "edgecolor": "white"}
        axes.bar(places, value, width, label=method, **style)  # type: ignore[arg-type]
        axes.vlines(places, low, high, color="black", linewidth=0.8)
    axes.set_xticks(range(len(tasks)), tasks, rotation=30, ha="right", rotation_mode="anchor")
    axes.set_ylabel("Faithfulness")
    mark_zero_and_one(axes)
    shared_legend(figure)
    caption = (
        "For each method, the control size whose faithfulness is closest to 1, with its 95% "
        "interval. That size is picked on the pairs that it is shown for, which flatters every "
        "bar. The axis stops at −2 and 3."
    )
    yield Plot("methods", "Methods compared", caption, figure, data)
