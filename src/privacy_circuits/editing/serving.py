"""A back end for a model with an edit or an adapter."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import polars as pl

from privacy_circuits.editing.edits import why_not_exportable
from privacy_circuits.editing.export import export
from privacy_circuits.elicitation.backend import Backend
from privacy_circuits.elicitation.choose import open_backend
from privacy_circuits.elicitation.transformers_backend import TransformersBackend
from privacy_circuits.models.compute import Compute
from privacy_circuits.models.hub import PinnedModel, as_pinned
from privacy_circuits.models.prompter import Prompter


@contextmanager
def open_changed(
    model: PinnedModel,
    edit: pl.DataFrame | None,
    adapter: str | None,
    scratch: Path,
    asked: str,
    prompter: Prompter,
    longest: int,
    compute: Compute,
) -> Iterator[Backend]:
    """It is exported to `scratch`. An edit that no weights can hold runs on our own engine."""
    edit = edit if edit is not None and len(edit) else None
    if edit is not None and why_not_exportable(edit, model.shape):
        from privacy_circuits.attribution.loading import load_network
        from privacy_circuits.editing.edited_model import EditedModel

        edited = EditedModel(load_network(model, device=compute.device), edit)
        yield TransformersBackend(edited, model.memory, prompter.stop_tokens, compute.batch_tokens)
        return
    if edit is not None or adapter:
        export(model, scratch, edit, Path(adapter) if adapter else None)
        model = as_pinned(scratch, model.memory.dtype)
    with open_backend(asked, model, prompter, longest, compute) as backend:
        yield backend
