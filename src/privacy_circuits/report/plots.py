"""Plots for a paper, as `pc.plots`. Each takes a table and matplotlib axes, and returns the axes.

Without `ax`, a new figure is made. `ax.figure.savefig("figure.pdf")` saves it.
"""

from itertools import groupby
from typing import Any

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from privacy_circuits.bootstrap import Estimate
from privacy_circuits.errors import UserError
from privacy_circuits.flows.votes import APPROPRIATE, INAPPROPRIATE, UNSTABLE
from privacy_circuits.report import drawing

LEVEL_TITLES = {"edge": "Edges", "node": "Heads and MLPs", "head": "Heads"}
_WITH_INTERVALS = 4  # tasks; more leave no room in a cell
_VOTES = {APPROPRIATE: drawing.GREEN, INAPPROPRIATE: drawing.ORANGE, UNSTABLE: "#bbbbbb"}


def votes(
    judged: pl.DataFrame,
    bottom: str = "infotype",
    top: str = "recipient",
    side: str = "use",
    ax: Axes | None = None,
) -> Axes:
    """Draw each flow's voted label, as in Figure 1 of the privacy paper.

    Args:
        judged: A study's `scenarios` joined with its `judgments`.
        bottom, top, side: The parameters along the bottom, grouped along the top, and at the side.
        ax: Where to draw.

    Example:
        pc.plots.votes(scenarios.join(judgments, "scenario"))
    """
    _require(judged, bottom, top, side, "label")
    ax, rows = ax or _new_axes(), drawing.distinct(judged[side])
    columns = judged.select(top, bottom).unique().sort(top, bottom).rows()
    cells = np.full((len(rows), len(columns)), np.nan)
    for (*column, row), own in judged.group_by(top, bottom, side):
        label = own["label"][0] if own["label"].n_unique() == 1 else UNSTABLE
        cells[rows.index(row), columns.index(tuple(column))] = list(_VOTES).index(label)
    colours = ListedColormap(list(_VOTES.values()))
    ax.pcolormesh(np.ma.masked_invalid(cells), cmap=colours, vmin=0, vmax=2, edgecolors="white")
    names = [drawing.shorten(value, 40) for _, value in columns]
    ax.set_xticks(np.arange(len(columns)) + 0.5, names, rotation=90, size=6, parse_math=False)
    sides = [drawing.wrapped(row, 24) for row in rows]
    ax.set_yticks(np.arange(len(rows)) + 0.5, sides, size=7, parse_math=False)
    groups = [(name, len(list(own))) for name, own in groupby(column[0] for column in columns)]
    ends = np.cumsum([count for _, count in groups])
    ax.vlines(ends[:-1], 0, len(rows), "black", linewidth=1)
    middles = ends - np.array([count for _, count in groups]) / 2
    titles = [drawing.wrapped(name, 14) for name, _ in groups]
    ax.secondary_xaxis("top").set_xticks(middles, titles, size=7, parse_math=False)
    keys = [Patch(color=colour, label=label) for label, colour in _VOTES.items()]
    ax.legend(handles=keys, loc="upper left", bbox_to_anchor=(1, 1))
    return ax


def curves(
    table: pl.DataFrame,
    measure: str = "faithfulness",
    by: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a measure against circuit size, with its interval, as in Figure 3 of the privacy paper.

    Args:
        table: What `pc.summarise` returned, or the rows of a study's `curves` that you want.
        measure: `faithfulness` or `ndf`.
        by: A column, such as `task`, with a line for each of its values.
        ax: Where to draw.

    Example:
        pc.plots.curves(pc.summarise(runs), "ndf")
    """
    _require(table, "requested_edges", measure, *filter(None, [by]))
    ax, table = (
        ax or _new_axes(),
        table.filter(pl.col("requested_edges") > 0).sort("requested_edges", maintain_order=True),
    )
    for curve in table.partition_by(by) if by else [table]:
        sizes, values, low, high = (
            curve[name].to_numpy()
            for name in ("requested_edges", measure, f"{measure}_low", f"{measure}_high")
        )
        style = drawing.series_style(
            len(ax.lines)
        )  # so that a second call goes on with new colours
        ax.plot(sizes, values, label=curve[by][0] if by else None, **style)
        ax.fill_between(sizes, low, high, color=style["color"], alpha=0.15, linewidth=0)
    ax.set(xlabel="Circuit size", ylabel="NDF" if measure == "ndf" else measure.capitalize())
    if len(table):
        ax.set_xscale("log")
    if by and len(table):
        ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return ax


def overlap(table: pl.DataFrame, level: str = "edge", ax: Axes | None = None) -> Axes:
    """Draw each two tasks' overlap from 0 to 1, as in Figure 6 of the privacy paper.

    Args:
        table: What `pc.overlap` returned, or a study's `overlap`.
        level: `edge`, `node` or `head`.
        ax: Where to draw. Its title gives what chance and two halves of one task would have.

    Example:
        pc.plots.overlap(pc.overlap({"consent": first, "sentiment": second}), "head")
    """
    _require(table, "first", "second", "level", "jaccard")
    ax, part = ax or _new_axes(), table.filter(level=level).drop_nulls("jaccard")
    ax.set_title(f"{LEVEL_TITLES.get(level, level)} in common")
    if part.is_empty():
        return ax
    tasks = drawing.distinct(pl.concat([part["first"], part["second"]]))
    both_ways = pl.concat([part, part.with_columns(first="second", second="first")])
    drawing.heatmap(ax, both_ways["first", "second", "jaccard"], None, tasks)
    between = both_ways.filter(pl.col("first") != pl.col("second"))
    for row in (
        between.drop_nulls("jaccard_low").to_dicts() if len(tasks) <= _WITH_INTERVALS else ()
    ):
        place = tasks.index(row["second"]) + 0.5, tasks.index(row["first"]) + 0.8
        colour = "white" if row["jaccard"] > 0.6 else "black"
        text = "[{jaccard_low:.2f}, {jaccard_high:.2f}]".format(**row)
        ax.text(*place, text, ha="center", va="center", size=6, color=colour)
    halves = part.filter(first=pl.col("second"))["ceiling"]
    notes = {"by chance": between["chance"], "two halves of a task": halves}
    said = (f"{name}: {_span(values)}" for name, values in notes.items() if values.count())
    ax.set_title("\n".join([ax.get_title(), *said]))
    return ax


def heads(table: pl.DataFrame, limit: float | None = None, ax: Axes | None = None) -> Axes:
    """Draw a value for each layer and head, as in Figure 7 of the privacy paper.

    Args:
        table: The `node` and `score` of `pc.attribute`, or a study's `layer`, `head` and
            `importance`. Several rows for one head are averaged.
        limit: The end of the colour scale. Give the same to plots that are to be compared.
        ax: Where to draw. `ax.images[0]` is what a colour bar needs.

    Example:
        pc.plots.heads(pc.attribute(model, pairs, level="node"))
    """
    if "node" in table.columns:
        layer, head = (pl.col("node").str.extract(rf"{x}(\d+)").cast(pl.Int64) for x in "ah")
        table = table.select(layer=layer, head=head, importance="score").drop_nulls()
    _require(table, "layer", "head", "importance")
    ax, places = ax or _new_axes(), table.group_by("layer", "head").agg(pl.mean("importance"))
    layers, numbers, values = (column.to_numpy() for column in places)
    grid = np.zeros((layers.max(initial=0) + 1, numbers.max(initial=0) + 1))
    grid[layers, numbers] = values
    end, is_signed = limit or float(np.abs(grid).max()) or 1, bool((grid < 0).any())
    colours: Any = drawing.DIVERGING.reversed() if is_signed else drawing.SEQUENTIAL
    ax.imshow(
        grid,
        colours,
        vmin=-end * is_signed,
        vmax=end,
        aspect="auto",
        origin="lower",
        interpolation="none",
    )
    for axis in ax.xaxis, ax.yaxis:
        axis.set_major_locator(MaxNLocator(6, integer=True))
    ax.set(xlabel="Head", ylabel="Layer")
    return ax


def _new_axes() -> Axes:
    import matplotlib.pyplot as plt  # which a notebook needs, and the report does not

    return plt.subplots(layout="constrained")[1]


def _require(table: pl.DataFrame, *columns: str) -> None:
    if missing := [name for name in columns if name not in getattr(table, "columns", ())]:
        raise UserError(f"This plot needs a table with the column '{missing[0]}'. See its help.")


def _span(values: pl.Series) -> str:
    known = values.drop_nulls().to_numpy()
    return " to ".join(dict.fromkeys(Estimate(end).text() for end in (known.min(), known.max())))
