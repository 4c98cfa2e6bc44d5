"""The Jaccard index of each two tasks' top edges, of their nodes and of their heads."""

from collections.abc import Iterator
from itertools import combinations

import polars as pl
from matplotlib.axes import Axes

from privacy_circuits.bootstrap import Estimate
from privacy_circuits.circuits.overlap import LEVELS, chance_jaccard, jaccard, levels
from privacy_circuits.report.blocks import Listing
from privacy_circuits.report.drawing import Plot, canvas, distinct, heatmap
from privacy_circuits.report.results import ModelResults

_TITLES = {"edge": "Edges", "node": "Heads and MLPs", "head": "Heads"}
_WITH_INTERVALS = 4  # tasks; more leave no room in a cell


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
        header = ["Task", "And task", *(_TITLES[level] for level in LEVELS)]
        caption = "The Jaccard index: what two circuits share, over what either has."
        yield Listing("Overlap of the chosen circuits", caption, header, rows)


def draw(model: ModelResults) -> Iterator[Plot]:
    tasks = model.found
    for threshold in model.study.thresholds if len(tasks) > 1 else ():
        data = model.table("overlap", threshold=threshold)
        shown = LEVELS if model.graph.units == "edges" else LEVELS[1:]
        figure = canvas(max(9, 1.8 + 1.1 * len(tasks)), 2.6 + 0.28 * len(tasks))
        for panel, level in zip(figure.subplots(1, len(shown), sharey=True), shown, strict=True):
            plot_overlap(data, level, ax=panel)
        caption = (
            "The Jaccard index is what two tasks' strongest edges, or the nodes that those touch, "
            "have in common, over what either has. Two halves of one task give about the most that "
            "can be expected. Brackets hold 95% intervals."
        )
        title = f"Overlap of {model.ranked_by(tasks[0])}'s edges above percentile {threshold}"
        yield Plot(f"overlap-{threshold}", title, caption, figure, data)


def plot_overlap(overlap: pl.DataFrame, level: str = "edge", ax: Axes | None = None) -> Axes:
    """Draw each two tasks' overlap as a matrix, with chance and the ceiling in its title."""
    ax, part = ax or canvas(5, 4).subplots(), overlap.filter(level=level).drop_nulls("jaccard")
    tasks = distinct(pl.concat([part["first"], part["second"]]))
    both_ways = pl.concat([part, part.with_columns(first="second", second="first")])
    heatmap(ax, both_ways["first", "second", "jaccard"], None, tasks)
    between = both_ways.filter(pl.col("first") != pl.col("second"))
    for row in (
        between.drop_nulls("jaccard_low").to_dicts() if len(tasks) <= _WITH_INTERVALS else ()
    ):
        place = tasks.index(row["second"]) + 0.5, tasks.index(row["first"]) + 0.8
        colour = "white" if row["jaccard"] > 0.6 else "black"
        text = "[{jaccard_low:.2f}, {jaccard_high:.2f}]".format(**row)
        ax.text(*place, text, ha="center", va="center", size=6, color=colour)
    chance, halves = _span(between["chance"]), _span(part.filter(first=pl.col("second"))["ceiling"])
    ax.set_title(f"{_TITLES[level]} in common\nby chance: {chance}\ntwo halves of a task: {halves}")
    return ax


def _span(values: pl.Series) -> str:
    ends = dict.fromkeys(Estimate(end).text() for end in (values.min(), values.max()))  # type: ignore[arg-type]
    return " to ".join(ends)
