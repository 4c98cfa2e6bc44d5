"""The report's words and tables on the patch."""

from collections.abc import Iterator

from privacy_circuits.bootstrap import Estimate
from privacy_circuits.editing.edits import why_not_exportable
from privacy_circuits.report.blocks import Listing
from privacy_circuits.report.findings import Finding
from privacy_circuits.report.results import ModelResults

_MAX_ROWS = 500


def findings(model: ModelResults) -> Iterator[Finding]:
    if not (verdict := model.verdict):
        return
    yield Finding("Patch", " ".join(verdict.sentences()), caution=not verdict.is_shown_to_help)
    if model.study.config.patch and model.study.config.patch.export:
        reason = why_not_exportable(model.table("patch/edit"), model.pinned.shape)
        saved = f"The patched model is in models/{model.name}/patch/checkpoint."
        text = f"Nothing was exported: {reason}." if reason else saved
        yield Finding("Export", text, caution=bool(reason))


def comparison(model: ModelResults) -> Iterator[Listing]:
    if verdict := model.verdict:
        caption = (
            "On flows, wordings and text that no circuit, fit or search saw. Deviation is the mean "
            "absolute distance from the norm. New refusals is the share of the flows that the "
            "norms accept whose rating has fallen below 0; it is n/a if the norms accept none."
        )
        yield Listing("The patch and its baselines", caption, *verdict.table())


def details(model: ModelResults) -> Iterator[Listing]:
    if not (verdict := model.verdict):
        return
    rows = []
    for name, size, deviation, pearson, change, chosen in verdict.search.rows():
        values = (Estimate(value).text() for value in (deviation, pearson, 100 * change))
        rows.append((f"{name}{' (chosen)' * chosen}", size, *values))
    header = ["Intervention", "Size", "Deviation", "Pearson", "Perplexity, +%"]
    yield Listing("The search", "On validation flows, wordings and text.", header, rows)
    edit = model.table("patch/edit").head(_MAX_ROWS)
    changes = [
        (source, f"{target or ''} {port or ''}", f"{gain:.3f}", "" if mean is None else "added")
        for source, target, port, gain, mean in edit.rows()
    ]
    if changes:
        caption = f"At most {_MAX_ROWS} rows; patch/edit.parquet has all."
        yield Listing("The edit", caption, ["Node", "Into", "Gain", "Mean"], changes, verbatim=True)
