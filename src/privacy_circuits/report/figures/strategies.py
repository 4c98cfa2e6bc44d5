"""NDF by size for each way to find a query's circuit."""

import polars as pl

from privacy_circuits.circuits.graph import Graph
from privacy_circuits.queries.strategies import STRATEGIES, WORST
from privacy_circuits.report.drawing import Plot, panels, series_style, shared_legend, size_curve

_LEADING = 2  # strategies, which get solid lines


def plot(name: str, title: str, graph: Graph, table: pl.DataFrame) -> Plot:
    """Draw NDF on unseen corruptions. Only where there are none is the first one drawn."""
    data = table.with_columns(percent=100 * pl.col("requested_edges") / graph.n_edges)
    is_tested = data["other_ndf"].count() > 0
    where = "On corruptions that no circuit saw" if is_tested else "Untested: on the one corruption"
    figure, (panel,) = panels([where], 3.2, width=6.5)
    for index, strategy in enumerate(STRATEGIES):
        if strategy != WORST and len(curve := data.filter(strategy=strategy)):
            line = {"linestyle": "-" if index < _LEADING else "--", "label": strategy}
            measure = "other_ndf" if is_tested else "ndf"
            size_curve(panel, curve, measure, False, **line, **series_style(index))
    panel.set(ylim=(-0.03, 1.03), xlabel="Share of the edges, before pruning", ylabel="NDF")
    shared_legend(figure)
    caption = (
        "Best-of-N is the method of Wu and Barez. Dashed lines are its variants and baselines."
    )
    return Plot(name, title, caption, figure, data)
