"""A drawing of a circuit's strongest edges."""

from collections.abc import Iterator

import polars as pl
from matplotlib.axes import Axes
from matplotlib.patches import FancyArrowPatch

from privacy_circuits.circuits.graph import EDGE_COLUMNS, Graph, NodeGraph
from privacy_circuits.circuits.variants import EFFECT
from privacy_circuits.report.drawing import BLUE, GREY, ORANGE, Plot, panels
from privacy_circuits.report.results import ModelResults

SHOWN = 25
READING = (
    "Information flows upwards. Solid blue edges support the answer, dashed orange ones oppose it, "
    "and width follows the effect. m3 is layer 3's MLP and a3.h1 its head 1; the data file gives "
    "each edge's q, k or v port."
)


def draw(model: ModelResults) -> Iterator[Plot]:
    if not model.found or isinstance(model.graph, NodeGraph):
        return
    data = pl.concat(_strongest(model, task) for task in model.found)
    figure, axes = panels(model.found, height=4.4, across=4)
    for panel, task in zip(axes, model.found, strict=True):
        draw_edges(panel, model.graph, data.filter(task=task))
    among = "in each task's chosen circuit" if model.study.config.choice else "for each task"
    caption = f"The {SHOWN} edges with the largest effects {among}, connected or not. {READING}"
    yield Plot("top-edges", "Top edges", caption, figure, data)


def _strongest(model: ModelResults, task: str) -> pl.DataFrame:
    is_chosen = model.has("circuit", task)
    edges = (
        model.table("circuit", task).filter("in_circuit")
        if is_chosen
        else model.table("scores", task)
    )
    edges = edges.select(pl.lit(task).alias("task"), *EDGE_COLUMNS, score=EFFECT)
    return edges.sort(pl.col("score").abs(), descending=True, maintain_order=True).head(SHOWN)


def draw_edges(axes: Axes, graph: Graph, edges: pl.DataFrame) -> None:
    """MLPs, `input` and `logits` stand in the middle, and heads to either side."""
    shown = {*edges["source"], *edges["target"]}
    levels: dict[str, list[str]] = {}
    for name in graph.node_names:
        if name in shown:
            levels.setdefault(name.partition(".")[0], []).append(name)
    places = {}
    for height, names in enumerate(levels.values()):
        side = 1 if height % 2 else -1
        for index, name in enumerate(names):
            offset = side * (-1) ** index * (1 + index // 2)
            places[name] = (offset if "." in name else 0, height)
    strongest = max(map(abs, edges["score"]), default=0) or 1
    joined = edges.filter(pl.col("target") != "")  # a circuit of nodes has no lines
    for source, target, score in joined["source", "target", "score"].reverse().iter_rows():
        (x, y), (to_x, to_y) = places[source], places[target]
        bend = 0.25 * (-1) ** to_y if x == to_x and to_y - y > 1 else 0.05
        arrow = FancyArrowPatch((x, y), (to_x, to_y), arrowstyle="-", alpha=0.7)
        arrow.set(color=BLUE if score > 0 else ORANGE, linestyle="-" if score > 0 else "--")
        arrow.set(connectionstyle=f"arc3,rad={bend}", lw=0.5 + 3 * (abs(score) / strongest) ** 0.5)
        axes.add_patch(arrow)
    box = {"boxstyle": "round,pad=0.2", "facecolor": "white", "edgecolor": GREY, "linewidth": 0.5}
    for name, place in places.items():
        axes.text(*place, name, ha="center", va="center", size=7, bbox=box)
    reach = max((abs(x) for x, _ in places.values()), default=0) + 0.6
    axes.set(xlim=(-reach, reach), ylim=(-0.7, len(levels) - 0.3))
    axes.set_axis_off()
