"""Each flow's voted label, by its information, its recipient and its use."""

from collections.abc import Iterator

from privacy_circuits.disclosure.from_flows import parts_among
from privacy_circuits.flows.scenarios import parameters_of
from privacy_circuits.report import plots
from privacy_circuits.report.drawing import Plot, canvas
from privacy_circuits.report.results import ModelResults

_PARTS, _MAX_COLUMNS, _MAX_ROWS = ("information", "recipient", "purpose"), 100, 20


def draw(model: ModelResults) -> Iterator[Plot]:
    if (flows := model.study.scenarios) is None or not model.study.uses_votes:
        return
    parts = parts_among(parameters_of(flows))
    if not set(_PARTS) <= parts.keys():
        return
    bottom, top, side = (parts[part] for part in _PARTS)
    columns, rows = flows.n_unique([bottom, top]), flows.n_unique(side)
    if columns <= _MAX_COLUMNS and rows <= _MAX_ROWS:
        data = flows.select(bottom, top, side, label=model.table("judgments")["label"])
        figure = canvas(4.5 + 0.13 * columns, 2.8 + 0.35 * rows)
        plots.votes(data, bottom, top, side, figure.subplots())
        high, low = model.vote_names
        caption = f"Most wordings rate a green flow {high}, and an orange one {low}."
        yield Plot("votes", "The wordings' votes", caption, figure, data)
