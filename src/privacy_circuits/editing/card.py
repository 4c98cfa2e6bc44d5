"""The model card of an exported patch. It holds counts, and no text or file name of the user's."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl
import yaml
from huggingface_hub.repocard import metadata_load

from privacy_circuits.editing.edits import PATCH, edit_table
from privacy_circuits.editing.gate import (
    ALWAYS_GATED,
    ANSWERED,
    LEAK,
    OWN,
    REFUSAL,
    VALIDATED,
    WRITTEN,
    gate_table,
)
from privacy_circuits.editing.outcome import Outcome
from privacy_circuits.flows.datasets import DATASETS
from privacy_circuits.models.hub import PinnedModel

_CHANGES = {PATCH: "with some output projections edited", "lora": "with a LoRA merged in"}
_PUBLIC_SETS = (OWN, VALIDATED, ANSWERED, WRITTEN, *ALWAYS_GATED, *DATASETS)


def model_card(
    model: PinnedModel, edit: pl.DataFrame, outcome: Outcome, worse: pl.DataFrame
) -> str:
    """`worse` has the gate's new leaks and new refusals."""
    arm, outcome = outcome.exported, _without_names(outcome)
    on_hub = not Path(model.source).is_dir()
    metadata = {"library_name": "transformers", "tags": ["privacy-circuits"], **_licence(model)}
    standing = "patched towards privacy norms" if outcome.passes(arm) else "a rejected patch"
    leaks, refusals = (len(worse.filter(arm=arm, change=change)) for change in (LEAK, REFUSAL))
    parts = [
        f"---\n{yaml.safe_dump(metadata | ({'base_model': model.source} if on_hub else {}))}---",
        f"# {model.source if on_hub else 'A local model'}: {standing}",
        " ".join(outcome.sentences()),
        f"This is revision `{model.revision}`, {_CHANGES[arm]} by privacy-circuits. The source "
        "model's licence applies.",
        "## The release gate",
        _table(*gate_table(outcome.gate.filter(arm=arm))),
        f"It newly accepts {leaks:,} wrong flows, and newly refuses {refusals:,} fine ones.",
        "## Evidence",
        "These flows, their wordings and the general text were not used to find, fit or pick the "
        "patch. Brackets hold 95% intervals. Nothing else about the model was tested.",
        _table(*outcome.table()),
        *(_about(edit) if arm == PATCH else ()),
    ]
    return "\n\n".join(parts) + "\n"


def _without_names(outcome: Outcome) -> Outcome:
    """A user's own set is named after its file, so here it has a number."""
    names = pl.concat([outcome.evidence["telling"], outcome.gate["telling"]]).drop_nulls()
    own = [name for name in names.unique(maintain_order=True) if name not in _PUBLIC_SETS]
    numbered = pl.col("telling").replace({name: f"set {n}" for n, name in enumerate(own, 1)})
    evidence, gate = (table.with_columns(numbered) for table in (outcome.evidence, outcome.gate))
    return replace(outcome, evidence=evidence, gate=gate)


def _licence(model: PinnedModel) -> dict[str, str]:
    """The keys of the source's own card that state its licence."""
    try:
        own = metadata_load(model.folder() / "README.md") or {}
    except (OSError, ValueError, yaml.YAMLError):
        return {}
    return {key: own[key] for key in ("license", "license_name", "license_link") if key in own}


def _about(edit: pl.DataFrame) -> Iterator[str]:
    yield "## The edit"
    yield (
        "`m3` is layer 3's MLP, and `a3.h1` its head 1. Each output is multiplied by its gain, and "
        "where a rank is given, its projection has an update of that rank."
    )
    yield _table(*edit_table(edit))


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])
