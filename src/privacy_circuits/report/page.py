"""One HTML page that needs no network and runs no script."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import yaml

from privacy_circuits.report import listings, patching, queries
from privacy_circuits.report.blocks import Listing, render, write_page
from privacy_circuits.report.drawing import Plot
from privacy_circuits.report.figures import (
    agreement,
    before_after,
    bias_by_value,
    curves,
    exact,
    heads,
    judgments,
    methods,
    metrics,
    overlap,
    top_edges,
    trade_off,
    transfer,
    vote_thresholds,
)
from privacy_circuits.report.findings import findings
from privacy_circuits.report.results import ModelResults, Results

Part = Callable[[ModelResults], Iterator[Plot | Listing]]
_SECTIONS: dict[str, Sequence[Part]] = {
    "Judgments": [judgments.draw, agreement.draw, bias_by_value.draw, vote_thresholds.draw],
    "Circuits": [
        listings.evidence,
        curves.draw,
        methods.draw,
        metrics.draw,
        exact.draw,
        top_edges.draw,
    ],
    "Overlap": [overlap.draw, transfer.draw],
    "Heads": [heads.draw],
    "Patch": [patching.comparison, trade_off.draw, before_after.draw, patching.details],
    "Queries": [queries.overview],
    "Attrition": [listings.attrition],
    "Prompts": [listings.prompts],
    "Provenance": [listings.provenance],
}


def write_report(results: Results, page: Path, figures: Path, query_pages: Path) -> None:
    for folder in figures, query_pages:
        folder.mkdir(parents=True, exist_ok=True)
    for model in results.models:
        queries.write_pages(model, query_pages)
    sections = {
        title: {
            model.name: blocks
            for model in results.models
            if (
                blocks := render(
                    (block for part in parts for block in part(model)), figures / model.name
                )
            )
        }
        for title, parts in _SECTIONS.items()
    }
    write_page(
        page,
        "report.html",
        study=results,
        comparison=render(listings.side_by_side(results)),
        findings={
            model.name: [*findings(model), *patching.findings(model), *queries.findings(model)]
            for model in results.models
        },
        sections={title: models for title, models in sections.items() if models},
        config=yaml.safe_dump(results.config, sort_keys=False, allow_unicode=True),
    )
