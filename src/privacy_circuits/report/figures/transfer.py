"""Each task's circuit on each other task's pairs."""

from collections.abc import Iterator

from privacy_circuits.report.drawing import Plot, canvas, heatmap
from privacy_circuits.report.results import ModelResults


def draw(model: ModelResults) -> Iterator[Plot]:
    if not (model.has("transfer") and model.found):
        return
    tasks = model.found
    for (edges,), data in model.table("transfer").group_by("requested_edges", maintain_order=True):
        figure = canvas(max(7, 2 + 0.72 * len(tasks)), 2.2 + 0.28 * len(tasks))
        axes = figure.subplots(1, 2, sharey=True)
        for panel, title in zip(axes, ("Faithfulness", "NDF"), strict=True):
            heatmap(panel, data.select("found_on", "run_on", title.lower()), None, tasks)
            panel.set(title=title, xlabel="Run on")
        axes[0].set_ylabel("Found on")
        caption = (
            f"Each row's top {edges:,} edges by {model.ranked_by(tasks[0])}, on each column's "
            f"{model.study.evaluated_on}. If a control's circuit serves a task as well as its own, "
            "this is no evidence that the task's circuit is about privacy."
        )
        yield Plot(f"transfer-{edges}", "Cross-task faithfulness", caption, figure, data)
