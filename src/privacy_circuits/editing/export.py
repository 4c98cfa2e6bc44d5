"""Folds an edit into a model's weights, so that it runs anywhere with none of our code."""

from pathlib import Path
from typing import Any

import polars as pl
import torch
from torch import Tensor
from torch.nn import Parameter
from transformers.pytorch_utils import Conv1D

from privacy_circuits.editing.edits import why_not_exportable
from privacy_circuits.errors import UserError
from privacy_circuits.models.shape import Shape

_PROJECTIONS = {  # the layers, then within one the projections after the heads and after the MLP
    "gpt2": ("h", "attn.c_proj", "mlp.c_proj"),
    "gpt_neox": ("layers", "attention.dense", "mlp.dense_4h_to_h"),
}
_USUAL = ("layers", "self_attn.o_proj", "mlp.down_proj")


def export(model: Any, tokenizer: Any, shape: Shape, edit: pl.DataFrame, folder: Path) -> None:
    fold(model, shape, edit)
    try:
        model.save_pretrained(folder)
        tokenizer.save_pretrained(folder)
    except Exception as error:  # safetensors and tokenizers raise their own kinds on a full disk
        raise UserError(
            f"Cannot write {folder}: {error}. Free some space, and run again."
        ) from error


@torch.no_grad()
def fold(model: Any, shape: Shape, edit: pl.DataFrame) -> None:
    """Tensors are replaced and never written to, since they may be mapped from the source file."""
    if reason := why_not_exportable(edit, shape):
        raise UserError(f"The patch cannot be exported: {reason}.")
    layers, after_heads, after_mlp = _PROJECTIONS.get(shape.family, _USUAL)
    blocks = getattr(model.base_model, layers)
    if shape.family == "llama" and edit["mean"].is_not_null().any():
        _give_llama_biases(model, blocks)
    for node, gain, mean in edit.select("source", "gain", "mean").rows():
        layer, _, head = node[1:].partition(".h")
        block, shift = blocks[int(layer)], None if mean is None else torch.tensor(mean)
        if head:
            columns = slice(int(head) * shape.d_head, (int(head) + 1) * shape.d_head)
            _edit_inputs(block.get_submodule(after_heads), columns, gain, shift)
        elif shape.post_norms:  # the norm would undo a gain before it; it stores its own less 1
            norm = block.post_feedforward_layernorm
            _replace(norm, "weight", (1 + norm.weight.float()) * gain - 1)
        else:
            projection = block.get_submodule(after_mlp)
            _replace(projection, "weight", projection.weight.float() * gain)
            if projection.bias is not None:
                _replace(
                    projection, "bias", projection.bias * gain + (0 if shift is None else shift)
                )


def _edit_inputs(projection: Any, columns: slice, gain: float, mean: Tensor | None) -> None:
    stored = projection.weight.float().clone()
    weight = stored.T if isinstance(projection, Conv1D) else stored  # [out, in]
    if mean is not None:
        _replace(projection, "bias", projection.bias + weight[:, columns] @ mean)
    weight[:, columns] *= gain
    _replace(projection, "weight", stored)


def _give_llama_biases(model: Any, blocks: torch.nn.Module) -> None:
    model.config.attention_bias = model.config.mlp_bias = True
    for module in blocks.modules():
        if isinstance(module, torch.nn.Linear) and module.bias is None:
            module.bias = Parameter(module.weight.new_zeros(module.out_features))


def _replace(module: Any, name: str, values: Tensor) -> None:
    setattr(module, name, Parameter(values.to(getattr(module, name).dtype), requires_grad=False))
