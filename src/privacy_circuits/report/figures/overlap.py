"""The Jaccard index of each two tasks' top edges, of their nodes and of their heads."""

from collections.abc import Iterator
from itertools import combinations

from privacy_circuits.bootstrap import Estimate
from privacy_circuits.circuits.overlap import chance_jaccard, jaccard, levels, levels_of
from privacy_circuits.report import plots
from privacy_circuits.report.blocks import Listing
from privacy_circuits.report.drawing import Plot, canvas
from privacy_circuits.report.results import ModelResults


def of_the_chosen(model: ModelResults) -> Iterator[Listing]:
    tasks = [task for task in model.found if model.has("circuit", task)]
    masks = {task: model.table("circuit", task)["in_circuit"].to_numpy() for task in tasks}
    if not tasks:
        return
    graph, rows = model.graph, []
    for first, second in combinations([task for task in tasks if masks[task].any()], 2):
        both = (levels(graph, masks[task]).values() for task in (first, second))
        cells = (
            f"{Estimate(jaccard(*two)).text()} (by chance {Estimate(chance_jaccard(*two)).text()})"
            for two in zip(*both, strict=True)
        )
        rows.append([first, second, *cells])
    if rows:
        header = ["Task", "And task", *(plots.LEVEL_TITLES[level] for level in levels_of(graph))]
        caption = "The Jaccard index: what two circuits share, over what either has."
        yield Listing("Overlap of the chosen circuits", caption, header, rows)


def draw(model: ModelResults) -> Iterator[Plot]:
    tasks = model.found
    for threshold in model.study.thresholds if len(tasks) > 1 else ():
        data = model.table("overlap", threshold=threshold)
        shown = levels_of(model.graph)
        figure = canvas(max(9, 1.8 + 1.1 * len(tasks)), 2.6 + 0.28 * len(tasks))
        for panel, level in zip(figure.subplots(1, len(shown), sharey=True), shown, strict=True):
            plots.overlap(data, level, panel)
        caption = (
            "The Jaccard index is what two tasks' strongest edges, or the nodes that those touch, "
            "have in common, over what either has. Two halves of one task give about the most that "
            "can be expected. Brackets hold 95% intervals."
        )
        scored = f"{model.ranked_by(tasks[0])}'s {model.graph.units}"
        title = f"Overlap of {scored} above percentile {threshold}"
        yield Plot(f"overlap-{threshold}", title, caption, figure, data)
