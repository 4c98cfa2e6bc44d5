"""How the stable labels change with the majority that is asked for."""

from collections.abc import Iterator

import numpy as np

from privacy_circuits.flows.votes import APPROPRIATE, INAPPROPRIATE, UNSTABLE
from privacy_circuits.report.drawing import BLUE, ORANGE, Plot, canvas, shared_legend
from privacy_circuits.report.results import ModelResults


def draw(model: ModelResults) -> Iterator[Plot]:
    if not model.study.uses_votes:
        return
    data = model.table("vote_thresholds")
    figure = canvas(6, 2.8)
    axes, below = figure.subplots(), np.zeros(len(data))
    names = dict(zip((APPROPRIATE, INAPPROPRIATE), model.vote_names, strict=True))
    for label, colour in (APPROPRIATE, BLUE), (UNSTABLE, "#cccccc"), (INAPPROPRIATE, ORANGE):
        style: dict = {"bottom": below, "color": colour, "label": names.get(label, label)}
        bars = axes.bar(data["votes_needed"], data[label], **style)
        counts = [str(count or "") for count in data[label]]
        ink = "black" if label == UNSTABLE else "white"
        axes.bar_label(bars, counts, label_type="center", color=ink)
        below += data[label].to_numpy()
    axes.set(xlabel="Wordings that must agree", ylabel="Scenarios", xticks=data["votes_needed"])
    shared_legend(figure)
    threshold = model.study.config.vote.threshold
    caption = f"This study asks for more than {threshold:.0%} of the wordings."
    yield Plot("vote-thresholds", "Labels by vote threshold", caption, figure, data)
