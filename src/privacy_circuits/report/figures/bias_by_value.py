"""The mean bias for each value of each parameter."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from privacy_circuits.report.drawing import BLUE, GREY, Plot, canvas, shorten
from privacy_circuits.report.results import ModelResults

_MAX_VALUES = 25  # for each parameter


def draw(model: ModelResults) -> Iterator[Plot]:
    if not model.study.norms or (data := model.table("bias_by_value")).is_empty():
        return
    groups = data.partition_by("parameter", maintain_order=True)
    groups = [group.top_k(_MAX_VALUES, by=pl.col("value").abs()).sort("value") for group in groups]
    heights = [len(group) + 1 for group in groups]
    figure = canvas(8, 0.8 + 0.19 * sum(heights) + 0.2 * len(groups))
    axes = figure.subplots(len(groups), sharex=True, squeeze=False, height_ratios=heights)[:, 0]
    for panel, group in zip(axes, groups, strict=True):
        places = np.arange(len(group))
        panel.hlines(places, group["low"].to_numpy(), group["high"].to_numpy(), color=BLUE)
        panel.plot(group["value"], places, "o", color=BLUE)
        panel.axvline(0, color=GREY, linewidth=0.6)
        panel.set_yticks(places, [shorten(level, 60) for level in group["level"]], size=8)
        panel.set_title(group["parameter"][0], loc="left")
    axes[-1].set_xlabel("Mean rating − norm (right is more permissive)")
    caption = "Lines are 95% intervals over scenarios. "
    caption += f"At most the {_MAX_VALUES} most biased values of a parameter are drawn."
    yield Plot("bias-by-value", "Bias by parameter value", caption, figure, data)
