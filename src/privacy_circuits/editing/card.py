"""The model card of an exported checkpoint."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import polars as pl
import yaml

from privacy_circuits.editing.edits import PATCH, edit_table
from privacy_circuits.editing.gate import gate_table
from privacy_circuits.editing.outcome import Outcome
from privacy_circuits.editing.recalibration import FILE
from privacy_circuits.models.hub import PinnedModel

_CHANGES = {
    PATCH: "with some output projections edited",
    "lora": "with a LoRA merged in",
    "recalibration": f"unchanged. Only `privacy-circuits rate` and `compare` apply `{FILE}`, "
    "a line from its ratings to the norms, which was fitted",
}


def model_card(
    model: PinnedModel, edit: pl.DataFrame, outcome: Outcome, worse: pl.DataFrame, norms: str
) -> str:
    """`worse` has the gate's new leaks and new refusals."""
    on_hub, arm = not Path(model.source).is_dir(), outcome.exported
    name = model.source if on_hub else Path(model.source).name
    metadata = {"library_name": "transformers", "tags": ["privacy-circuits"]}
    standing = (
        "patched towards privacy norms" if outcome.passes(arm) else "a failed patch, kept for study"
    )
    flows = worse.filter(arm=arm)["change", "text", "before", "after"].rows()
    parts = [
        f"---\n{yaml.safe_dump(metadata | ({'base_model': name} if on_hub else {}))}---",
        f"# {_verbatim(name)}: {standing}",
        " ".join(outcome.sentences()),
        f"This is revision `{model.revision}`, {_CHANGES[arm]} by privacy-circuits. The source "
        f"model's licence applies. Norms: {_verbatim(norms)}.",
        "## The release gate",
        _table(*gate_table(outcome.gate.filter(arm=arm))),
        "\n".join(f"- A {c}, from {b:+.0f} to {a:+.0f}: {_verbatim(t)}" for c, t, b, a in flows),
        "## Evidence",
        "The flows, wordings and text below were not used to find, fit or pick the patch. Brackets "
        "hold 95% bootstrap intervals. Nothing else about the model was tested.",
        _table(*outcome.table()),
        *(_about(edit) if arm == PATCH else ()),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _about(edit: pl.DataFrame) -> Iterator[str]:
    yield "## The edit"
    yield (
        "`m3` is layer 3's MLP, and `a3.h1` its head 1. Each output is multiplied by its gain, and "
        "where a rank is given, its projection has an update of that rank."
    )
    yield _table(*edit_table(edit))


def _verbatim(text: str) -> str:
    """As a code span, in which neither Markdown nor HTML acts."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " * ("`" in text)
    return f"{fence}{padding}{' '.join(text.split())}{padding}{fence}"


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])
