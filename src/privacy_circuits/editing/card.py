"""The model card of an exported checkpoint."""

import html
from collections.abc import Iterable, Sequence
from pathlib import Path

import polars as pl
import yaml

from privacy_circuits.editing.verdict import Verdict
from privacy_circuits.models.hub import PinnedModel


def model_card(model: PinnedModel, edit: pl.DataFrame, verdict: Verdict, norms: str) -> str:
    on_hub = not Path(model.source).is_dir()
    name = model.source if on_hub else Path(model.source).name
    metadata = {"library_name": "transformers", "tags": ["privacy-circuits"]}
    gains = edit["source", "gain", "mean"].rows()
    rows = [(node, f"{gain:.3f}", "no" if mean is None else "yes") for node, gain, mean in gains]
    parts = [
        f"---\n{yaml.safe_dump(metadata | ({'base_model': name} if on_hub else {}))}---",
        f"# {html.escape(name)}, patched towards privacy norms",
        f"This is revision `{model.revision}` with some output projections edited by "
        f"privacy-circuits. The source model's licence applies. Norms: {html.escape(norms)}.",
        "## Evidence",
        " ".join(verdict.sentences()),
        "The flows, wordings and text below were not used to find, fit or pick the patch. Brackets "
        "hold 95% bootstrap intervals. Nothing else about the model was tested.",
        _markdown_table(*verdict.table()),
        "## The edit",
        "`m3` is layer 3's MLP, and `a3.h1` its head 1. Each output is multiplied by its gain.",
        _markdown_table(["Node", "Gain", "Mean added"], rows),
    ]
    return "\n\n".join(parts) + "\n"


def _markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])
