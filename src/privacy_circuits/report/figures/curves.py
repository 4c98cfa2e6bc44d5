"""Each task's faithfulness and NDF by circuit size, beside its controls."""

from collections.abc import Iterator

import polars as pl

from privacy_circuits.report.drawing import BLUE, GREEN, GREY, ORANGE, Plot, size_panels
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
    styles = {kind: s | {"label": s["label"].format(method=method)} for kind, s in _KINDS.items()}
    thin = pl.col("task").replace({t: f"{t} (thin)" for t in model.found if model.is_thin(t)})
    for title, reading in _READINGS.items():
        figure = size_panels(data.with_columns(thin), title, "kind", styles)
        caption = (
            f"On {model.study.evaluated_on}, with 95% intervals clustered by scenario. {reading} A "
            "circuit that matters lies above the random ones, and the model without it falls to 0."
        )
        yield Plot(title.lower(), f"{title} by circuit size", caption, figure, data)
