"""One HTML page that needs no network: the verdict, its evidence, and the detail folded away."""

from base64 import b64encode
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from pathlib import Path

import yaml

from privacy_circuits.circuits.graph import NodeGraph
from privacy_circuits.report import (
    ablation,
    audit,
    choice,
    disclosure,
    listings,
    patch,
    queries,
    rules,
    verdict,
    viewer,
)
from privacy_circuits.report.blocks import TABLE_SCRIPT, VIEWER_SCRIPT, Part, render, write_page
from privacy_circuits.report.figures import (
    agreement,
    before_after,
    bias_by_value,
    curves,
    exact,
    heads,
    judgments,
    leaks,
    methods,
    metrics,
    overlap,
    top_edges,
    trade_off,
    transfer,
    vote_thresholds,
    votes,
)
from privacy_circuits.report.findings import findings
from privacy_circuits.report.results import ModelResults, Results


def _viewers(model: ModelResults) -> Iterator[Part]:
    if model.found and isinstance(model.graph, NodeGraph):  # whose heads have their own map
        return
    for task in (task for task in model.found if not model.study.tasks[task].control):
        folder = model.path("scores", task).parent
        tables = [path.stem for path in model.study.inputs if path.parent == folder]
        if steps := viewer.tested_steps(folder, model.graph, tables):
            effects, about = (
                viewer.study_effects(folder / "scores.parquet"),
                viewer.about_nodes(folder, tables),
            )
            yield viewer.viewer(task, model.graph, effects, steps, about)


_SECTIONS: dict[str, Sequence[Callable[[ModelResults], Iterator[Part]]]] = {
    "Choice": [choice.tests],
    "Viewer": [_viewers],
    "Inside": [choice.readable, choice.tried],
    "Judgments": [
        judgments.draw,
        votes.draw,
        agreement.draw,
        bias_by_value.draw,
        vote_thresholds.draw,
    ],
    "Circuits": [
        listings.evidence,
        *(f.draw for f in (curves, methods, metrics, exact, top_edges)),
    ],
    "Overlap": [overlap.of_the_chosen, overlap.draw, transfer.draw],
    "Heads": [heads.draw],
    "Ablations": [ablation.overview],
    "Patch": [patch.comparison, trade_off.draw, before_after.draw, patch.details],
    "Disclosure": [disclosure.arms, leaks.draw, disclosure.replies],
    "Queries": [queries.overview],
    "Attrition": [listings.attrition],
    "Prompts": [listings.prompts],
    "Provenance": [listings.provenance],
}
_LEADING = {"Choice": "The circuits", "Viewer": "What is in them"}  # of a study of circuits
_FINDINGS = (
    findings,
    patch.findings,
    disclosure.findings,
    disclosure.shared_circuits,
    queries.findings,
)


def write_report(
    results: Results, page: Path, figures: Path, query_pages: Path, attached: Sequence[Path]
) -> None:
    """The `attached` files go inside the page, so that it can be sent on alone."""
    for folder in figures, query_pages:
        folder.mkdir(parents=True, exist_ok=True)
    for model in results.models:
        queries.write_pages(model, query_pages)
    sections: dict[str, dict[str, list]] = defaultdict(dict)
    for (title, parts), model in product(_SECTIONS.items(), results.models):
        if blocks := render((b for part in parts for b in part(model)), figures / model.name):
            sections[title][model.name] = blocks
    config = results.config.model_dump(mode="json", exclude={"compute"})
    found = {m.name: [one for part in _FINDINGS for one in part(m)] for m in results.models}
    content: dict = {"findings": found, "comparison": render(listings.thread_map(results))}
    content["side_by_side"] = render(audit.side_by_side(results))
    content["attached"] = {file.name: b64encode(file.read_bytes()).decode() for file in attached}
    content["config"] = yaml.safe_dump(config, sort_keys=False, allow_unicode=True)
    content["verdicts"] = [
        {
            "name": model.name,
            "suffix": f"-{number}" if number else "",  # of its parts' ids
            "sentences": verdict.verdict(model),
            "flows": rules.table(model) if model.standing else None,
            "record": audit.record(model)._asdict() if results.config.audit else None,
            "evidence": [(name, listing._asdict()) for name, listing in verdict.evidence(model)],
        }
        for number, model in enumerate(results.models)
        if model.standing or results.is_about_circuits
    ]
    content["leading"] = _LEADING if results.is_about_circuits else {}
    scripts = [TABLE_SCRIPT, VIEWER_SCRIPT]
    write_page(page, "report.html", scripts, study=results, sections=sections, **content)
