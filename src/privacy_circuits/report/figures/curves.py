"""Each task's faithfulness and NDF by circuit size, beside its controls."""

from collections.abc import Iterator

from privacy_circuits.report.drawing import (
    BLUE,
    GREY,
    ORANGE,
    Plot,
    mark_zero_and_one,
    panels,
    shared_legend,
    size_curve,
)
from privacy_circuits.report.results import ModelResults

_KINDS = {
    "circuit": {"label": "the circuit", "color": BLUE, "marker": "o"},
    "random": {"label": "random circuits", "color": GREY, "marker": "s", "linestyle": "--"},
    "removal": {"label": "all but the circuit", "color": ORANGE, "marker": "^", "linestyle": "--"},
}
_MEASURES = {
    "faithfulness": (
        "Faithfulness",
        "1 is the whole model and 0 the corrupted run; above 1 is overshoot. Axes stop at −2 and "
        "3.",
    ),
    "ndf": (
        "NDF",
        "NDF judges each pair by itself, so overshoot and cancelling errors count against it.",
    ),
}


def draw(model: ModelResults) -> Iterator[Plot]:
    if model.curves.is_empty():
        return
    data = model.curves.filter("first")
    tasks = data["task"].unique(maintain_order=True).to_list()
    for measure, (title, reading) in _MEASURES.items():
        figure, axes = panels([f"{task}{' (thin)' * model.is_thin(task)}" for task in tasks])
        for panel, task in zip(axes, tasks, strict=True):
            for kind, style in _KINDS.items():
                if len(curve := data.filter(task=task, kind=kind)):
                    size_curve(panel, curve, measure, True, **style)
            mark_zero_and_one(panel)
        figure.supxlabel("Share of the edges, before pruning", size=9)
        figure.supylabel(title, size=9)
        shared_legend(figure)
        caption = (
            f"On {model.study.evaluated_on}, with 95% intervals clustered by scenario. {reading} A "
            "circuit that matters lies above the random ones, and the model without it falls to 0."
        )
        yield Plot(measure, f"{title} by circuit size", caption, figure, data)
