"""The Jaccard index of each two tasks' top edges and of their nodes."""

from collections.abc import Iterator
from itertools import combinations

import polars as pl

from privacy_circuits.bootstrap import Estimate
from privacy_circuits.circuits.overlap import chance_jaccard, jaccard
from privacy_circuits.report.blocks import Listing
from privacy_circuits.report.drawing import Plot, canvas, heatmap
from privacy_circuits.report.results import ModelResults


def of_the_chosen(model: ModelResults) -> Iterator[Listing]:
    tasks = [task for task in model.found if model.has("circuit", task)]
    masks = {task: model.table("circuit", task)["in_circuit"].to_numpy() for task in tasks}
    if not tasks:
        return
    graph, rows = model.graph, []
    for first, second in combinations([task for task in tasks if masks[task].any()], 2):
        edges = masks[first], masks[second]
        nodes = graph.nodes_of(edges[0]), graph.nodes_of(edges[1])
        values = [jaccard(*edges), chance_jaccard(*edges, graph.n_edges)]
        values += [jaccard(*nodes), chance_jaccard(*nodes, graph.n_sources - 1)]
        rows.append([first, second, *(Estimate(value).text() for value in values)])
    if rows:
        header = ["Task", "And task", "Edges", "By chance", "Nodes", "By chance"]
        caption = "The Jaccard index: what two circuits share, over what either has."
        yield Listing("Overlap of the chosen circuits", caption, header, rows)


def draw(model: ModelResults) -> Iterator[Plot]:
    tasks = model.found
    for threshold in model.study.thresholds if len(tasks) > 1 else ():
        data = model.table("overlap", threshold=threshold)
        figure = canvas(max(7, 1.8 + 0.72 * len(tasks)), 2 + 0.28 * len(tasks))
        for panel, level in zip(figure.subplots(1, 2, sharey=True), ("edge", "node"), strict=True):
            part = data.filter(level=level)
            between = part.filter(pl.col("first") != pl.col("second"))
            within = part.filter(first=pl.col("second"))
            cells = [
                between.select(row="second", column="first", value="jaccard"),
                between.select(row="first", column="second", value="chance"),
                within.select(row="first", column="first", value="ceiling"),
            ]
            heatmap(panel, pl.concat(cells), None, tasks)
            panel.set_title(f"{level.capitalize()}s")
        caption = (
            "Below the diagonal: the Jaccard index of two tasks. Above it: what chance would "
            "give. On it: the ceiling, which is the overlap of two halves of one task's pairs "
            "(blank if it has one cluster). Read each overlap between those two."
        )
        title = f"Overlap of {model.ranked_by(tasks[0])}'s edges above percentile {threshold}"
        yield Plot(f"overlap-{threshold}", title, caption, figure, data)
