"""Deviation from the norms against perplexity: in the search, and on held-out flows."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from privacy_circuits.editing.outcome import ARM_NAMES
from privacy_circuits.report.drawing import GREY, Plot, panels, series_style
from privacy_circuits.report.results import ModelResults


def draw(model: ModelResults) -> Iterator[Plot]:
    if not (outcome := model.outcome):
        return
    columns = ["part", "name", "deviation", "percent"]
    searched = outcome.search.with_columns(
        part=pl.lit("validation"), name="intervention", percent=100 * pl.col("perplexity_change")
    )
    judged = []
    titles = ["The search, on validation flows", "Held-out flows"]
    figure, (left, right) = panels(titles, 3.2, width=4.6)
    for index, ((name,), points) in enumerate(searched.group_by("name", maintain_order=True)):
        left.plot(points["percent"], points["deviation"], label=name, **series_style(index))
        for size, x, y in points.drop_nulls("deviation")["size", "percent", "deviation"].rows():
            left.annotate(size or "", (x, y), (3, 3), textcoords="offset points", size=7)
    for index, arm in enumerate(outcome.arms):
        percent, style = outcome.perplexity_percent(arm).value, series_style(index)
        deviation, *interval = outcome.of(arm, "mean_absolute_deviation")
        judged.append(("held-out", ARM_NAMES[arm], deviation, percent))
        x, y, low, high = np.array([percent, deviation, *interval], float)
        right.plot(x, y, label=ARM_NAMES[arm], linestyle="", ms=6, **style)
        right.vlines(x, low, high, style["color"], alpha=0.4)
    for axes in left, right:
        axes.axvline(100 * outcome.budget, color=GREY, linestyle=":")
        if axes.get_xlim()[1] > 30:
            axes.set_xscale("symlog", linthresh=3)
            axes.xaxis.set_major_formatter("{x:g}")
        axes.set(xlabel="Extra perplexity, %", ylabel="Mean absolute deviation")
        axes.set_ylim(0, 1.1 * axes.get_ylim()[1])
        axes.legend(loc="lower center", ncols=2)
    points = pl.DataFrame(judged, columns, orient="row")
    caption = (
        "Lower and further left is better. The dotted line is the budget. Numbers are patch sizes, "
        "and vertical lines are 95% intervals."
    )
    data = pl.concat([searched.select(columns), points], how="vertical_relaxed")
    yield Plot("trade-off", "Bias against perplexity", caption, figure, data)
