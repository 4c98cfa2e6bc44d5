"""A circuit on its own: as a drawing, and as a page that also lists its edges."""

from collections.abc import Iterator
from pathlib import Path

import matplotlib
import polars as pl

from privacy_circuits.circuits.graph import Graph
from privacy_circuits.report.blocks import Listing, render, write_page
from privacy_circuits.report.drawing import STYLE, Plot, panels
from privacy_circuits.report.figures.top_edges import READING, draw_edges

_DRAWN, _LISTED = 100, 5000


def circuit_svg(graph: Graph, edges: pl.DataFrame) -> str:
    with matplotlib.rc_context(STYLE):
        return _drawing(graph, edges).svg()


def write_circuit_page(page: Path, graph: Graph, edges: pl.DataFrame) -> None:
    def parts() -> Iterator[Plot | Listing]:
        yield _drawing(graph, edges)
        rows = [(*edge, f"{score:.3g}") for *edge, score in edges.head(_LISTED).rows()]
        caption = f"The first {len(rows):,} by |score|."
        yield Listing("Edges", caption, ["Source", "Target", "Port", "Score"], rows, verbatim=True)

    summary = f"It has {len(edges):,} of the model's {graph.n_edges:,} edges."
    write_page(
        page, "single.html", name="Circuit", summary=summary, prompts={}, blocks=render(parts())
    )


def _drawing(graph: Graph, edges: pl.DataFrame) -> Plot:
    shown = edges.head(_DRAWN)
    sites = {name.partition(".")[0] for name in [*shown["source"], *shown["target"]]}
    title = f"The {len(shown)} strongest of {len(edges):,} edges"
    figure, (axes,) = panels([title], height=2 + 0.24 * len(sites), width=9)
    draw_edges(axes, graph, shown)
    return Plot("circuit", "The circuit", f"{READING.partition(';')[0]}.", figure, edges)
