"""Loads a model with a patch or an adapter, from the weights that an export of it would have."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from privacy_circuits.editing.edits import why_not_exportable
from privacy_circuits.editing.export import export, fold, weights_digest
from privacy_circuits.elicitation.local import LocalAssistant
from privacy_circuits.models.compute import Compute
from privacy_circuits.models.hub import PinnedModel, as_pinned
from privacy_circuits.models.loading import load_weights
from privacy_circuits.models.prompter import Prompter


def changed_assistant(
    model: PinnedModel,
    edit: pl.DataFrame,
    adapter: str | None,
    scratch: Path,
    backend: str,
    compute: Compute,
) -> LocalAssistant:
    """Return the changed model, exported to `scratch`. One that cannot be runs on transformers."""
    if len(edit) and why_not_exportable(edit, model.shape):
        weights, _ = changed_weights(model, edit, adapter, scratch, compute.device)
        prompter = Prompter.load(model)
        return LocalAssistant.of_weights(weights, prompter, model.memory, compute.batch_tokens)
    return LocalAssistant.load(_exported(model, edit, adapter, scratch), backend, compute)


def changed_weights(
    model: PinnedModel, edit: pl.DataFrame, adapter: str | None, scratch: Path, device: str
) -> tuple[Any, str | None]:
    """Return the changed model as it loads from an export in `scratch`, and the export's digest."""
    if len(edit) and why_not_exportable(edit, model.shape):
        fold(weights := load_weights(model, device), model.shape, edit)
        return weights, None
    changed = _exported(model, edit, adapter, scratch)
    return load_weights(changed, device), None if changed is model else weights_digest(scratch)


def _exported(
    model: PinnedModel, edit: pl.DataFrame, adapter: str | None, scratch: Path
) -> PinnedModel:
    if edit.is_empty() and not adapter:
        return model
    export(model, scratch, edit if len(edit) else None, Path(adapter) if adapter else None)
    return replace(as_pinned(scratch, model.memory.dtype), system=model.system)
