"""Folds an edit into a model's weights, so that it runs anywhere with none of our code."""

import shutil
from pathlib import Path
from typing import Any

import polars as pl
import torch
from torch import Tensor
from torch.nn import Parameter
from transformers.pytorch_utils import Conv1D

from privacy_circuits.editing.edits import site_of, why_not_exportable
from privacy_circuits.errors import UserError
from privacy_circuits.models.families import Family
from privacy_circuits.models.hub import PinnedModel
from privacy_circuits.models.loading import load_weights
from privacy_circuits.models.prompter import Prompter
from privacy_circuits.models.shape import Shape


def export(
    source: PinnedModel, folder: Path, edit: pl.DataFrame | None = None, adapter: Path | None = None
) -> None:
    model, prompter = load_weights(source, "cpu", adapter), Prompter.load(source)
    if edit is not None:
        fold(model, source.shape, edit)
    try:
        model.save_pretrained(folder)
        prompter.tokenizer.save_pretrained(folder)
        for weights in folder.glob("*.safetensors"):  # which are written for their owner alone
            shutil.copymode(folder / "config.json", weights)
    except Exception as error:  # safetensors and tokenizers raise their own kinds on a full disk
        raise UserError(
            f"Cannot write {folder}: {error}. Free some space, and run again."
        ) from error


@torch.no_grad()
def fold(model: Any, shape: Shape, edit: pl.DataFrame) -> None:
    """Tensors are replaced and never written to, since they may be mapped from the source file."""
    if reason := why_not_exportable(edit, shape):
        raise UserError(f"The patch cannot be exported: {reason}.")
    traits = shape.traits
    blocks = getattr(model.base_model, traits.blocks)
    if traits.bias_switches and edit["mean"].is_not_null().any():
        model.config.update(dict.fromkeys(traits.bias_switches, True))
        for module in blocks.modules():
            if isinstance(module, torch.nn.Linear) and module.bias is None:
                module.bias = Parameter(module.weight.new_zeros(module.out_features))
    for node, gain, mean, reads, writes in edit["source", "gain", "mean", "reads", "writes"].rows():
        site, head = site_of(node)
        block, shift = blocks[int(site[1:])], None if mean is None else torch.tensor(mean)
        update = torch.tensor(writes).T @ torch.tensor(reads) if reads else 0.0
        if site[0] == "a":
            columns = slice(head * shape.d_head, (head + 1) * shape.d_head)
            _edit_inputs(block.get_submodule(traits.heads_out), columns, gain, shift, update)
            continue
        if reads:
            down = block.get_submodule(Family.mlp_out if traits.post_norms else traits.mlp_out)
            _edit_inputs(down, slice(None), 1, None, update)
        last, less = block.get_submodule(traits.mlp_out), traits.post_norms * traits.gains_less_one
        _replace(last, "weight", (last.weight.float() + less) * gain - less)
        if getattr(last, "bias", None) is not None:
            _replace(last, "bias", last.bias * gain + (0 if shift is None else shift))


def _edit_inputs(
    projection: Any, columns: slice, gain: float, mean: Tensor | None, update: Tensor | float
) -> None:
    stored = projection.weight.float().clone()
    weight = stored.T if isinstance(projection, Conv1D) else stored  # [out, in]
    if mean is not None:
        _replace(projection, "bias", projection.bias + weight[:, columns] @ mean)
    weight[:, columns] = gain * weight[:, columns] + update
    _replace(projection, "weight", stored)


def _replace(module: Any, name: str, values: Tensor) -> None:
    setattr(module, name, Parameter(values.to(getattr(module, name).dtype), requires_grad=False))
