"""One HTML page that needs no network and runs no script."""

import base64
import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import jinja2
import matplotlib
import yaml

from privacy_circuits.report import listings
from privacy_circuits.report.drawing import STYLE, Plot
from privacy_circuits.report.figures import (
    agreement,
    bias_by_value,
    curves,
    exact,
    heads,
    judgments,
    methods,
    metrics,
    overlap,
    top_edges,
    transfer,
    vote_thresholds,
)
from privacy_circuits.report.findings import findings
from privacy_circuits.report.results import ModelResults, Results
from privacy_circuits.tables import atomic

Part = Callable[[ModelResults], Iterator[Plot | listings.Listing]]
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
    "Attrition": [listings.attrition],
    "Prompts": [listings.prompts],
    "Provenance": [listings.provenance],
}


def write_report(results: Results, page: Path, figures: Path) -> None:
    figures.mkdir(parents=True, exist_ok=True)
    sections = {
        title: {
            model.name: blocks
            for model in results.models
            if (blocks := render_parts(parts, model, figures))
        }
        for title, parts in _SECTIONS.items()
    }
    write_page(
        page,
        "report.html",
        study=results,
        findings={model.name: findings(model) for model in results.models},
        sections={title: models for title, models in sections.items() if models},
        config=yaml.safe_dump(results.config, sort_keys=False, allow_unicode=True),
    )


def render_parts(parts: Sequence[Part], model: ModelResults, figures: Path) -> list[dict[str, Any]]:
    blocks: list[dict[str, Any]] = []
    with matplotlib.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the reader's fonts draw SVG text
        for block in (block for part in parts for block in part(model)):
            if isinstance(block, Plot):
                stem = figures / f"{model.name}.{block.name}"
                picture = base64.b64encode(block.save(stem)).decode()
                words = {"title": block.title, "caption": block.caption}
                blocks.append({**words, "picture": picture, "file": f"{figures.name}/{stem.name}"})
            else:
                blocks.append(block._asdict())
    return blocks


def write_page(page: Path, template: str, **content: Any) -> None:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    with atomic(page) as scratch:
        scratch.write_text(templates.get_template(template).render(content), encoding="utf-8")
