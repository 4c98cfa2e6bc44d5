"""The top edges' scores against their exact effects."""

from collections.abc import Iterator

from privacy_circuits.report.drawing import BLUE, GREY, Plot, panels
from privacy_circuits.report.results import ModelResults


def draw(model: ModelResults) -> Iterator[Plot]:
    if (data := model.per_task("exact")).is_empty():
        return
    tasks = data["task"].unique(maintain_order=True).to_list()
    figure, axes = panels(tasks, height=1.9, across=5, width=2.1)
    for panel, task in zip(axes, tasks, strict=True):
        edges = data.filter(task=task)
        panel.plot(edges["score"], edges["exact"], "o", color=BLUE)
        panel.axline((0, 0), slope=1, color=GREY, linewidth=0.6, linestyle=":")
    figure.supxlabel("Score")
    figure.supylabel("Exact effect")
    caption = (
        f"For {model.ranked_by(tasks[0])}'s top edges. "
        "The exact effect is the drop in the metric when that edge alone is corrupted, on the "
        "discovery pairs. A score that predicted it perfectly would lie on the dotted line."
    )
    yield Plot("exact", "Scores against exact patching", caption, figure, data)
