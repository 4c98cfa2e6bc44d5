"""A circuit on its own: as a drawing, and as a page with the viewer."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Protocol

import matplotlib
import numpy as np
import polars as pl

from privacy_circuits.circuits import selection
from privacy_circuits.circuits.graph import Graph, NodeGraph
from privacy_circuits.report import viewer
from privacy_circuits.report.blocks import VIEWER_SCRIPT, Listing, Part, render, write_page
from privacy_circuits.report.drawing import STYLE, Plot, panels
from privacy_circuits.report.figures.top_edges import READING, draw_edges
from privacy_circuits.tables import read_provenance

_DRAWN, _LISTED = 100, 5000


class Drawable(Protocol):
    """What is drawn of a `Circuit`."""

    @property
    def graph(self) -> Graph: ...
    @property
    def scores(self) -> np.ndarray: ...
    @property
    def effects(self) -> np.ndarray: ...
    @property
    def mask(self) -> np.ndarray: ...
    @property
    def source(self) -> Path | None: ...
    @property
    def edges(self) -> pl.DataFrame: ...


def circuit_svg(graph: Graph, edges: pl.DataFrame) -> str:
    with matplotlib.rc_context(STYLE):
        return _drawing(graph, edges).svg()


def write_circuit_page(page: Path, circuit: Drawable, runs: str | Path | None) -> None:
    """`runs`, a file from `evaluate`, gives the viewer's slider its sizes."""
    graph, edges = circuit.graph, circuit.edges
    rows = [(*edge, f"{score:.3g}") for *edge, score in edges.head(_LISTED).rows()]
    caption = f"The first {len(rows):,} of {len(edges):,}, by |score|."
    header = ["Source", "Target", "Port", "Score"]

    def parts() -> Iterator[Part]:
        yield _drawing(graph, edges) if isinstance(graph, NodeGraph) else _viewer(circuit, runs)
        yield Listing(graph.units.capitalize(), caption, header, rows, verbatim=True)

    write_page(page, "single.html", [VIEWER_SCRIPT], blocks=render(parts()), name="Circuit")


def _viewer(circuit: Drawable, runs: str | Path | None) -> dict[str, Any]:
    folder, tables = Path(), []
    if circuit.source and "steps" in read_provenance(circuit.source):
        folder = circuit.source.parent
        tables = [path.stem for path in folder.glob("*.parquet")] * (
            folder / "pairs.parquet"
        ).exists()
    steps = viewer.tested_steps(folder, circuit.graph, tables)
    steps += viewer.evaluated_steps(Path(runs), circuit.graph, circuit.scores) if runs else []
    if not steps:
        counts = sorted({int(circuit.mask.sum()) // part for part in (2, 4, 8)} - {0})
        smaller = selection.select(circuit.graph, circuit.scores * circuit.mask, counts)
        steps = [viewer.Step(mask) for mask in smaller if mask.any()]
    steps = [step._replace(is_first=(step.mask == circuit.mask).all().item()) for step in steps]
    if not any(step.is_first for step in steps):
        steps.append(viewer.Step(circuit.mask, is_first=True))
    return viewer.viewer(
        "", circuit.graph, circuit.effects, steps, viewer.about_nodes(folder, tables)
    )


def _drawing(graph: Graph, edges: pl.DataFrame) -> Plot:
    shown = edges.head(_DRAWN)
    sites = {name.partition(".")[0] for name in [*shown["source"], *shown["target"]]}
    title = f"The {len(shown)} strongest of {len(edges):,} {graph.units}"
    figure, (axes,) = panels([title], height=2 + 0.24 * len(sites), width=9)
    draw_edges(axes, graph, shown)
    return Plot("circuit", "The circuit", f"{READING.partition(';')[0]}.", figure, edges)
