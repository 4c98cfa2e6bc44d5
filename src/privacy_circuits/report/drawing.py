"""What the figures share: a colour-blind-safe style and panels."""

import io
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter

from privacy_circuits.tables import atomic

# Okabe and Ito's palette. Lines also differ by marker, so colour never stands alone.
BLUE, ORANGE, GREEN, GREY = "#0072B2", "#D55E00", "#009E73", "#777777"
COLOURS = (BLUE, ORANGE, GREEN, "#CC79A7", "#E69F00", "#56B4E9", "#000000", GREY)
MARKERS = "osD^vPX*"
SEQUENTIAL = "Blues"
# Orange is the permissive side, and blue the strict one.
DIVERGING = LinearSegmentedColormap.from_list("sides", [BLUE, "#f4f4f4", ORANGE])
ROW_LETTERS = 60
STYLE: Any = {
    "font.size": 9,
    "axes.titlesize": 9,
    "figure.labelsize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "lines.markersize": 4,
    "lines.linewidth": 1.3,
    "pdf.fonttype": 42,  # TrueType, which publishers ask for
    "svg.fonttype": "none",
    "svg.hashsalt": "privacy-circuits",  # the same results give the same file
    "font.family": ["DejaVu Sans", "sans-serif"],
    "text.parse_math": False,  # a user's "$5 or $6" is not a formula
}


@dataclass(frozen=True)
class Plot:
    name: str
    title: str
    caption: str
    figure: Figure
    data: pl.DataFrame

    def pdf(self, path: Path) -> None:
        with atomic(path) as scratch:
            self.figure.savefig(scratch, format="pdf", metadata={"CreationDate": None})

    def svg(self) -> str:
        text = io.StringIO()
        self.figure.savefig(text, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Type"]))
        return text.getvalue()


def canvas(width: float, height: float) -> Figure:
    return Figure((width, height), layout="constrained")


def panels(
    titles: Sequence[str], height: float = 2.3, across: int = 4, width: float = 2.6, **shared: Any
) -> tuple[Figure, list[Axes]]:
    columns = min(across, len(titles))
    rows = -(-len(titles) // columns)
    figure = canvas(max(5.5, width * columns), height * rows + 0.6)
    axes = list(figure.subplots(rows, columns, squeeze=False, **shared).flat)
    for unused in axes[len(titles) :]:
        unused.remove()
    for panel, title in zip(axes, titles, strict=False):
        panel.set_title(shorten(title, 45))
    return figure, axes[: len(titles)]


def series_style(index: int) -> dict[str, Any]:
    return {"color": COLOURS[index % len(COLOURS)], "marker": MARKERS[index % len(MARKERS)]}


def size_curve(axes: Axes, curve: pl.DataFrame, measure: str, band: bool, **style: Any) -> None:
    """A measure against the share of the edges, on a logarithmic axis."""
    curve = curve.filter(pl.col("percent") > 0).sort("percent")
    x = curve["percent"].to_numpy()
    axes.plot(x, curve[measure].to_numpy(), **style)
    if band:
        low, high = (curve[f"{measure}_{end}"].to_numpy() for end in ("low", "high"))
        if len(x) == 1:
            axes.vlines(x, low, high, color=style["color"], alpha=0.4)
        else:
            axes.fill_between(x, low, high, color=style["color"], alpha=0.15, linewidth=0)
    if len(x):
        axes.set_xscale("log")
        # Around a single size, matplotlib's own limits can be too narrow to hold the points.
        sizes = np.concatenate([line.get_xdata() for line in axes.lines])
        axes.set_xlim(sizes.min() / 1.5, sizes.max() * 1.5)
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}%"))
        narrow = np.ptp(np.log10(axes.dataLim.intervalx)) < 1.8
        labelled = FuncFormatter(lambda v, _: f"{v:g}%" if f"{v:e}"[0] in "25" else "")
        axes.xaxis.set_minor_formatter(labelled if narrow else NullFormatter())


def size_panels(
    data: pl.DataFrame, title: str, by: str, styles: dict[str, dict], units: str
) -> Figure:
    """Draw a panel for each task, with a curve of the titled measure for each value of `by`."""
    figure, axes = panels(tasks := distinct(data["task"]), sharey=True)
    for panel, task in zip(axes, tasks, strict=True):
        for name, style in styles.items():
            if len(curve := data.filter(pl.col(by) == name, task=task)):
                size_curve(panel, curve, title.lower(), True, **style)
    for panel in axes:
        mark_zero_and_one(panel)
    figure.supxlabel(f"Share of the {units}, before pruning")
    figure.supylabel(title)
    shared_legend(figure)
    return figure


def mark_zero_and_one(axes: Axes) -> None:
    """Call it last. A task with almost no gap has huge ratios, which would flatten the others."""
    low, high = axes.get_ylim()
    low, high = min(max(low, -2), -0.05), max(min(high, 3), 1.05)
    axes.set_ylim(low, high)
    for level in (0, 1):
        axes.axhline(level, color=GREY, linewidth=0.6, linestyle=":", zorder=0)


def shared_legend(figure: Figure) -> None:
    found = (zip(*axes.get_legend_handles_labels(), strict=True) for axes in figure.axes)
    entries = {label: handle for of_axes in found for handle, label in of_axes}
    for across in range(min(4, len(entries)), 0, -1):  # as many as fit
        legend = figure.legend(entries.values(), entries, loc="outside upper center", ncols=across)
        if across == 1 or legend.get_window_extent().width <= figure.bbox.width:
            return
        legend.remove()


def heatmap(
    axes: Axes, cells: pl.DataFrame, limit: float | None, names: Sequence[str] = ()
) -> None:
    """Draw cells of (row, column, value), coloured within ±`limit`, or else from 0 to 1.

    A fourth column, if there is one, gives the colours instead.
    """
    rows, columns = (names or distinct(labels) for labels in cells.get_columns()[:2])
    given = {(row, column): (rest[0], rest[-1]) for row, column, *rest in cells.iter_rows()}
    both = [[given.get((row, column), (None, None)) for column in columns] for row in rows]
    values, shades = np.array(both, float).transpose(2, 0, 1)
    colours, low, high = (DIVERGING, -limit, limit) if limit else (SEQUENTIAL, 0, 1)
    image = axes.pcolormesh(np.ma.masked_invalid(shades), edgecolors="white", linewidth=0.5)
    image.set(cmap=colours, clim=(low, high))
    cell = "{:+z.0f}" if limit else "{:z.2f}"
    axes.set_xticks(np.arange(len(columns)) + 0.5, [wrapped(column, 34) for column in columns])
    axes.set_yticks(np.arange(len(rows)) + 0.5, [wrapped(row, ROW_LETTERS) for row in rows])
    axes.set_ylim(len(rows), 0)
    axes.tick_params(length=0, labelsize=8)
    axes.spines[:].set_visible(False)
    for label in axes.get_xticklabels():
        label.set(rotation=40, horizontalalignment="right", rotation_mode="anchor")
    for (row, column), value in np.ndenumerate(values):
        if np.isfinite(value):
            lightness = np.dot(image.to_rgba(shades[row, column])[:3], (0.3, 0.6, 0.1))
            colour = "white" if lightness < 0.5 else "black"
            text = cell.format(value)
            axes.text(column + 0.5, row + 0.5, text, ha="center", va="center", size=7, color=colour)


def heatmap_canvas(cells: pl.DataFrame, panels: int) -> Figure:
    """Make a figure with room for the whole of each label in `row` and `column`."""
    rows, columns = distinct(cells["row"]), distinct(cells["column"])
    down, across = (
        max(wrapped(label, width).count("\n") + 1 for label in labels)
        for labels, width in ((rows, ROW_LETTERS), (columns, 34))
    )
    width = max(2, max(0.42, 0.24 * across) * len(columns))
    return canvas(5 + width * panels, 2.6 + (0.08 + 0.13 * down) * len(rows))


def wrapped(text: str, width: int) -> str:
    return textwrap.fill(shorten(text, 10 * width), width)


def distinct(labels: pl.Series) -> list[str]:
    return labels.unique(maintain_order=True).to_list()


def shorten(text: str, width: int) -> str:
    """Control characters would make an SVG file unreadable."""
    text = "".join(character if character.isprintable() else " " for character in text)
    return text if len(text) <= width else text[: width - 1] + "…"
