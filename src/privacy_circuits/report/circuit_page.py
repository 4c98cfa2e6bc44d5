"""A circuit on its own: as a drawing, and as a page with the viewer."""

from pathlib import Path
from typing import Any

import matplotlib
import polars as pl

from privacy_circuits.circuits.graph import Graph
from privacy_circuits.report.blocks import VIEWER_SCRIPT, Listing, render, write_page
from privacy_circuits.report.drawing import STYLE, Plot, panels
from privacy_circuits.report.figures.top_edges import READING, draw_edges

_DRAWN, _LISTED = 100, 5000


def circuit_svg(graph: Graph, edges: pl.DataFrame) -> str:
    with matplotlib.rc_context(STYLE):
        return _drawing(graph, edges).svg()


def write_circuit_page(page: Path, edges: pl.DataFrame, shown: dict[str, Any]) -> None:
    """`shown` is the viewer's data."""
    rows = [(*edge, f"{score:.3g}") for *edge, score in edges.head(_LISTED).rows()]
    caption = f"The first {len(rows):,} of {len(edges):,}, by |score|."
    listed = Listing("Edges", caption, ["Source", "Target", "Port", "Score"], rows, verbatim=True)
    write_page(page, "single.html", [VIEWER_SCRIPT], blocks=render([shown, listed]), name="Circuit")


def _drawing(graph: Graph, edges: pl.DataFrame) -> Plot:
    shown = edges.head(_DRAWN)
    sites = {name.partition(".")[0] for name in [*shown["source"], *shown["target"]]}
    title = f"The {len(shown)} strongest of {len(edges):,} edges"
    figure, (axes,) = panels([title], height=2 + 0.24 * len(sites), width=9)
    draw_edges(axes, graph, shown)
    return Plot("circuit", "The circuit", f"{READING.partition(';')[0]}.", figure, edges)
