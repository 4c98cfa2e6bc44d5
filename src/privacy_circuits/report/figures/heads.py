"""Layer × head importance, for each task and averaged."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from matplotlib.ticker import MaxNLocator

from privacy_circuits.report.drawing import SEQUENTIAL, Plot, panels
from privacy_circuits.report.results import ModelResults


def draw(model: ModelResults) -> Iterator[Plot]:
    for threshold in model.study.thresholds if model.found else ():
        data = model.per_task("heads", threshold)
        if data.is_empty():
            continue
        # Metrics differ in scale, so each task's importances are shares of its own total.
        importance = pl.col("importance")
        data = data.with_columns(share=importance / importance.sum().over("task"))
        maps = {task: np.zeros((model.graph.layers, model.graph.heads)) for task in model.found}
        for task, layer, head, share in data.select("task", "layer", "head", "share").iter_rows():
            maps[task][layer, head] = 100 * share
        averaged = [maps[task] for task in maps if not model.study.tasks[task].control]
        if len(averaged) > 1:
            maps = {"Average, without controls": np.mean(averaged, axis=0), **maps}
        figure, axes = panels(list(maps), height=2.7, across=5, width=2.1)
        for panel, values in zip(axes, maps.values(), strict=True):
            image = panel.imshow(values, SEQUENTIAL, vmin=0, aspect="auto", origin="lower")
            image.set_interpolation("none")
            figure.colorbar(image, format="%g%%", aspect=30).ax.tick_params(labelsize=7)
            for axis in (panel.xaxis, panel.yaxis):
                axis.set_major_locator(MaxNLocator(6, integer=True))
        figure.supxlabel("Head")
        figure.supylabel("Layer")
        caption = (
            "A head's importance is the summed |score| (for refined, rank) of its incoming edges "
            "above the percentile, as a share of all heads'. It is not an attention weight."
        )
        method = model.ranked_by(model.found[0])
        title = f"Head importance in {method}'s edges above percentile {threshold}"
        yield Plot(f"heads-{threshold}", title, caption, figure, data)
