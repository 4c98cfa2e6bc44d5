"""A back end for a model with an edit or an adapter."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import polars as pl

from privacy_circuits.editing.edits import why_not_exportable
from privacy_circuits.editing.export import export, weights_digest
from privacy_circuits.elicitation.backend import Backend
from privacy_circuits.elicitation.choose import open_backend
from privacy_circuits.elicitation.transformers_backend import TransformersBackend
from privacy_circuits.models.compute import Compute
from privacy_circuits.models.hub import PinnedModel, as_pinned
from privacy_circuits.models.loading import load_weights
from privacy_circuits.models.prompter import Prompter


@contextmanager
def open_changed(
    model: PinnedModel,
    edit: pl.DataFrame,
    adapter: str | None,
    scratch: Path,
    asked: str,
    prompter: Prompter,
    longest: int,
    compute: Compute,
) -> Iterator[Backend]:
    """It is exported to `scratch`. An edit that no weights can hold runs on our own engine."""
    if _needs_the_engine(model, edit):
        edited, _ = changed_weights(model, edit, adapter, scratch, compute.device)
        yield TransformersBackend(edited, model.memory, prompter.stop_tokens, compute.batch_tokens)
        return
    changed = _exported(model, edit, adapter, scratch)
    with open_backend(asked, changed, prompter, longest, compute) as backend:
        yield backend


def changed_weights(
    model: PinnedModel, edit: pl.DataFrame, adapter: str | None, scratch: Path, device: str
) -> tuple[Any, str | None]:
    """The changed model as it loads from an export in `scratch`, and that export's digest."""
    if _needs_the_engine(model, edit):
        from privacy_circuits.attribution.loading import load_network
        from privacy_circuits.editing.edited_model import EditedModel

        return EditedModel(load_network(model, device=device), edit), None
    changed = _exported(model, edit, adapter, scratch)
    return load_weights(changed, device), None if changed is model else weights_digest(scratch)


def _needs_the_engine(model: PinnedModel, edit: pl.DataFrame) -> bool:
    return bool(len(edit) and why_not_exportable(edit, model.shape))


def _exported(
    model: PinnedModel, edit: pl.DataFrame, adapter: str | None, scratch: Path
) -> PinnedModel:
    if edit.is_empty() and not adapter:
        return model
    export(model, scratch, edit if len(edit) else None, Path(adapter) if adapter else None)
    return as_pinned(scratch, model.memory.dtype)
