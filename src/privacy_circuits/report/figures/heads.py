"""Layer × head importance, for each task and averaged, on one colour scale."""

from collections.abc import Iterator
from itertools import product

import polars as pl

from privacy_circuits.report import plots
from privacy_circuits.report.drawing import Plot, panels
from privacy_circuits.report.results import ModelResults


def draw(model: ModelResults) -> Iterator[Plot]:
    for threshold in model.study.thresholds if model.found else ():
        data = model.per_task("heads", threshold)
        if data.is_empty():
            continue
        # Metrics differ in scale, so each task's importances are shares of its own total.
        importance = pl.col("importance")
        data = data.with_columns(share=importance / importance.sum().over("task"))
        places = product(model.found, range(model.graph.layers), range(model.graph.heads))
        every = pl.DataFrame(list(places), ["task", "layer", "head"], orient="row")
        shares = every.join(data, every.columns, "left").with_columns(
            importance=100 * pl.col("share").fill_null(0)
        )
        maps = {task: shares.filter(task=task) for task in model.found}
        averaged = [maps[task] for task in maps if not model.study.tasks[task].control]
        if len(averaged) > 1:
            maps = {"Average, without controls": pl.concat(averaged), **maps}
        figure, axes = panels(list(maps), height=2.7, across=5, width=2.1, sharey=True)
        for panel, values in zip(axes, maps.values(), strict=True):
            plots.heads(values, shares["importance"].to_numpy().max(), panel).label_outer()
        figure.colorbar(axes[0].images[0], ax=axes, format="%g%%", label="Share of importance")
        caption = (
            "A head's importance is the summed |score| (for refined, rank) of its incoming edges "
            "above the percentile, as a share of all heads'. Where nodes are scored, it is the "
            "head's own |score|. It is not an attention weight."
        )
        method, units = model.ranked_by(model.found[0]), model.graph.units
        title = f"Head importance in {method}'s {units} above percentile {threshold}"
        yield Plot(f"heads-{threshold}", title, caption, figure, data)
