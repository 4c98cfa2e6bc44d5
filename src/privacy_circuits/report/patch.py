"""The report's words and tables on the patch."""

from collections.abc import Iterator

from privacy_circuits.bootstrap import Estimate, signed
from privacy_circuits.editing.edits import NONE, edit_table, why_not_exportable
from privacy_circuits.editing.gate import gate_table
from privacy_circuits.editing.outcome import ARM_NAMES
from privacy_circuits.report.blocks import Listing
from privacy_circuits.report.findings import Finding
from privacy_circuits.report.results import ModelResults

_MAX_ROWS = 500


def findings(model: ModelResults) -> Iterator[Finding]:
    if not (outcome := model.outcome):
        return
    yield Finding("Patch", " ".join(outcome.sentences()), caution=not outcome.is_shown_to_help)
    if any(
        "system_prompt_in_user_turn" in job for job in model.facts("patch/ratings", "patch_judge")
    ):
        yield Finding(
            "System prompt", "The model takes no system turn, so it went into the user's."
        )
    if not (folder := model.exported_to):
        reason = why_not_exportable(model.table("patch/edit"), model.shape)
        yield Finding("Export", f"Nothing was exported{f': {reason}' if reason else ''}.", True)
    elif outcome.passes(outcome.exported):
        yield Finding("Export", f"The patched model is in {folder}.")
    else:
        yield Finding("Export", f"There is no checkpoint. The rejected one is in {folder}.", True)


def comparison(model: ModelResults) -> Iterator[Listing]:
    if outcome := model.outcome:
        caption = (
            "On flows, wordings and text that no circuit, fit or search saw. Deviation is the mean "
            "absolute distance from the norm. New leaks is the share of the wrong flows that are "
            "newly accepted, and new refusals that of the fine ones that no longer are. "
            "Random targets is the mean of the draws."
        )
        yield Listing("The patch and its baselines", caption, *outcome.table())
        if (arm := outcome.exported) != NONE:
            caption = "Against the unpatched model. A loss or a change below 0 is a gain."
            title = f"The release gate, for {ARM_NAMES[arm]}"
            yield Listing(title, caption, *gate_table(outcome.gate.filter(arm=arm)))
        worse = model.table("patch/gate_flows").sort("change", maintain_order=True)
        rows = [
            (ARM_NAMES[arm], change, text, signed(before), signed(after))
            for arm, change, text, before, after in worse[
                "arm", "change", "text", "before", "after"
            ].rows()
        ]
        if rows:
            header, caption = ["Arm", "Change", "Flow", "Before", "After"], "On the gate's flows."
            yield Listing("New leaks and new refusals", caption, header, rows, verbatim=True)


def details(model: ModelResults) -> Iterator[Listing]:
    if not (outcome := model.outcome):
        return
    rows = []
    search = outcome.search.drop("capped")
    for name, size, deviation, pearson, change, steps, strength, caution, chosen in search.rows():
        values = (Estimate(value).text() for value in (deviation, pearson, 100 * change))
        how = steps or "", f"{strength:.0%}" if size else "", f"{caution:.2f}" if steps else ""
        rows.append((f"{name} (chosen)" if chosen else name, size, *values, *how))
    header = ["Intervention", "Size", "Deviation", "Pearson", "Perplexity, +%", "Steps"]
    header += ["Strength", "Caution"]
    caption = (
        "On validation flows, wordings and text. A strength under 100% means that the fit was "
        "weakened to meet the perplexity budget. Caution is how far its ratings were moved towards "
        "refusing, in log-odds, to keep new leaks rare. A negative one is towards accepting."
    )
    yield Listing("The search", caption, header, rows)
    if len(edit := model.table("patch/edit").head(_MAX_ROWS)):
        caption = f"At most {_MAX_ROWS} rows; patch/edit.parquet has all."
        yield Listing("The edit", caption, *edit_table(edit), verbatim=True)
