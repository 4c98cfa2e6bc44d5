"""The report's part on ablations."""

from collections.abc import Iterator

from privacy_circuits.bootstrap import Estimate
from privacy_circuits.report.blocks import Listing
from privacy_circuits.report.results import ModelResults

_TITLES = {"drop": "Drop", "drop_share": "As a share of the gap", "random_drop": "Random nodes"}
_TITLES |= {"lead": "Difference"}


def overview(model: ModelResults) -> Iterator[Listing]:
    for name in (entry.name for entry in model.study.config.ablations):
        nodes, summary = (
            model.table(f"ablations/{name}/{table}") for table in ("nodes", "summary")
        )
        rows = []
        for (task, by), own in summary.group_by("task", "by", maintain_order=True):
            found = {row[2]: Estimate(*row[3:]) for row in own.rows()}
            rows.append([task, by, *(found[statistic].text() for statistic in _TITLES)])
        caption = (
            f"How far the metric falls on the clean prompts of {model.study.evaluated_on}, when "
            f"these {len(nodes)} nodes are ablated: {', '.join(nodes['node']) or 'none'}. Random "
            "nodes are as many others of the same kinds, from the same layers or the nearest."
        )
        yield Listing(name, caption, ["Task", "Ablation", *_TITLES.values()], rows)
