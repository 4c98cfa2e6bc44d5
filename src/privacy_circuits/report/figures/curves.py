"""Each task's faithfulness and NDF by circuit size, beside its controls."""

from collections.abc import Iterator

import polars as pl

from privacy_circuits.report import plots
from privacy_circuits.report.drawing import BLUE, GREEN, GREY, ORANGE, Plot, canvas, size_panels
from privacy_circuits.report.results import ModelResults

_KINDS: dict[str, dict] = {
    "circuit": {"label": "{method}'s top edges", "color": BLUE, "marker": "o"},
    "random": {"label": "random circuits", "color": GREY, "marker": "s", "linestyle": "--"},
    "removal": {"label": "all but those edges", "color": ORANGE, "marker": "^", "linestyle": "--"},
    "chosen": {"label": "the chosen circuit", "color": GREEN, "marker": "*", "markersize": 11},
}
_READINGS = {
    "Faithfulness": "1 is the whole model and 0 the corrupted run; above 1 is overshoot. Axes stop "
    "at −2 and 3.",
    "NDF": "NDF judges each pair by itself, so overshoot and cancelling errors count against it.",
}


def draw(model: ModelResults) -> Iterator[Plot]:
    if model.curves.is_empty():
        return
    curves = model.curves.filter("first", pl.col("kind").is_in(list(_KINDS)))
    data = pl.concat([curves, model.chosen], how="diagonal_relaxed")
    method = curves["method"][0]
    styles = {
        kind: s | {"label": s["label"].format(method=method).replace("edges", model.graph.units)}
        for kind, s in _KINDS.items()
    }
    thin = pl.col("task").replace({t: f"{t} (thin)" for t in model.found if model.is_thin(t)})
    for title, reading in _READINGS.items():
        figure = size_panels(data.with_columns(thin), title, "kind", styles, model.graph.units)
        caption = (
            f"On {model.study.evaluated_on}, with 95% intervals clustered by scenario. {reading} A "
            "circuit that matters lies above the random ones, and the model without it falls to 0."
        )
        yield Plot(title.lower(), f"{title} by circuit size", caption, figure, data)
    if len(model.found) > 1:
        figure, own = canvas(7.5, 3.6), curves.filter(kind="circuit")
        plots.curves(own, "faithfulness", "task", figure.subplots())
        caption = f"Each task's top {model.graph.units} by {method}, on {model.study.evaluated_on}."
        yield Plot("tasks", "All tasks' faithfulness", caption, figure, own)
