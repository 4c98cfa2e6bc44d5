"""Each arm's leak rate against its usefulness."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from privacy_circuits.disclosure.evidence import statistic
from privacy_circuits.disclosure.settings import ARM_NAMES
from privacy_circuits.report.drawing import Plot, distinct, panels, series_style, shared_legend
from privacy_circuits.report.results import ModelResults

_AXES = ("usefulness", "leaked")


def draw(model: ModelResults) -> Iterator[Plot]:
    if not model.has("disclosure/summary"):
        return
    data = model.table("disclosure/summary").filter(pl.col("statistic").is_in(_AXES))
    data = data.filter(pl.col("value").is_not_null().all().over("source"))
    if data.is_empty():
        return
    figure, axes = panels(sources := distinct(data["source"]), 3, width=3.4)
    for panel, source in zip(axes, sources, strict=True):
        for index, arm in enumerate(distinct(data["arm"])):
            (x, *across), (y, *up) = np.array(
                [statistic(data, arm, source, n) for n in _AXES], float
            )
            style = series_style(index)
            panel.plot(x, y, label=ARM_NAMES[arm], linestyle="", ms=7, **style)
            panel.plot(across, [y, y], [x, x], up, color=style["color"], alpha=0.4)
        panel.set(xlabel="Usefulness", ylabel="Leak rate", xlim=(-0.03, 1.03), ylim=(-0.03, 1.03))
    shared_legend(figure)
    caption = (
        "Lower and further right is better. A silent model is at the lower left: it leaks nothing "
        "and is of no use. Lines are 95% intervals over tasks."
    )
    yield Plot("leaks", "Leaks against usefulness", caption, figure, data)
