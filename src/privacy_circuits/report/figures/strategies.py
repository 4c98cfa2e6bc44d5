"""NDF by size for each way to find a query's circuit."""

import polars as pl

from privacy_circuits.circuits.graph import Graph
from privacy_circuits.queries.strategies import STRATEGIES, WORST
from privacy_circuits.report.drawing import Plot, panels, series_style, shared_legend, size_curve

_PANELS = {"ndf": "The corruption it was picked on", "other_ndf": "Another corruption"}


def plot(name: str, title: str, graph: Graph, table: pl.DataFrame) -> Plot:
    data = table.with_columns(percent=100 * pl.col("requested_edges") / graph.n_edges)
    measures = [measure for measure in _PANELS if data[measure].count()]
    figure, axes = panels([_PANELS[m] for m in measures], 3, width=4.2, sharey=True)
    for panel, measure in zip(axes, measures, strict=True):
        for index, strategy in enumerate(STRATEGIES):
            if strategy != WORST and len(curve := data.filter(strategy=strategy)):
                line = {"linestyle": "-" if index < 3 else "--", "label": strategy}
                size_curve(panel, curve, measure, False, **line, **series_style(index))
        panel.set(ylim=(-0.03, 1.03), xlabel="Share of the edges, before pruning")
    axes[0].set_ylabel("NDF")
    shared_legend(figure)
    caption = "Dashed lines are baselines; noise and random also keep the best of N. "
    caption += "Best-of-N cannot lose to single on the corruption that it was picked on. "
    caption += "The right panel is the fair test." if len(measures) > 1 else "There was no other."
    return Plot(name, title, caption, figure, data)
