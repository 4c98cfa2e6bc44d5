"""Each task's faithfulness and NDF by circuit size, beside its controls."""

from collections.abc import Iterator

import polars as pl

from privacy_circuits.report.drawing import BLUE, GREY, ORANGE, Plot, size_panels
from privacy_circuits.report.results import ModelResults

_KINDS = {
    "circuit": {"label": "the circuit", "color": BLUE, "marker": "o"},
    "random": {"label": "random circuits", "color": GREY, "marker": "s", "linestyle": "--"},
    "removal": {"label": "all but the circuit", "color": ORANGE, "marker": "^", "linestyle": "--"},
}
_READINGS = {
    "Faithfulness": "1 is the whole model and 0 the corrupted run; above 1 is overshoot. Axes stop "
    "at −2 and 3.",
    "NDF": "NDF judges each pair by itself, so overshoot and cancelling errors count against it.",
}


def draw(model: ModelResults) -> Iterator[Plot]:
    if model.curves.is_empty():
        return
    data = model.curves.filter("first")
    thin = pl.col("task").replace({t: f"{t} (thin)" for t in model.found if model.is_thin(t)})
    for title, reading in _READINGS.items():
        figure = size_panels(data.with_columns(thin), title, "kind", _KINDS)
        caption = (
            f"On {model.study.evaluated_on}, with 95% intervals clustered by scenario. {reading} A "
            "circuit that matters lies above the random ones, and the model without it falls to 0."
        )
        yield Plot(title.lower(), f"{title} by circuit size", caption, figure, data)
