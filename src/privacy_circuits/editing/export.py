"""Folds an edit into a model's weights, so that it runs anywhere with none of our code."""

import json
import shutil
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl
import torch
from safetensors import SafetensorError
from torch import Tensor
from torch.nn import Parameter
from transformers import AutoConfig
from transformers.pytorch_utils import Conv1D

from privacy_circuits.digests import digest, file_sha256
from privacy_circuits.editing.edits import site_of, why_not_exportable
from privacy_circuits.errors import UserError
from privacy_circuits.models.families import Family
from privacy_circuits.models.hub import LICENCE_FILES, PinnedModel
from privacy_circuits.models.loading import load_weights
from privacy_circuits.models.shape import Shape
from privacy_circuits.tables import atomic_folder

# What belongs to a model besides its weights. A user's folder may also hold private files.
_TOKENIZER_FILES = [
    *("tokenizer*", "vocab.*", "merges.txt", "special_tokens_map.json", "added_tokens.json"),
    *("chat_template.*", "additional_chat_templates/*.jinja", "spiece.model", "*.tiktoken"),
]
_EDITED_KEYS = ("vocab_size", "tie_word_embeddings", "attention_bias", "mlp_bias")


def export(
    source: PinnedModel,
    folder: Path,
    edit: pl.DataFrame | None = None,
    adapter: Path | None = None,
    card: str | None = None,
) -> None:
    """Write the source with other weights, in the source's own dtype. All appears, or nothing.

    The config, the tokenizer's files and the licence are copied, since a newer transformers would
    write keys that older ones silently ignore.
    """
    if edit is not None and (reason := why_not_exportable(edit, source.shape)):
        raise UserError(f"The patch cannot be exported: {reason}.")
    model = load_weights(source, "cpu", adapter, as_stored=True)
    if edit is not None:
        fold(model, source.shape, edit)
    with atomic_folder(folder) as scratch:
        try:
            model.save_pretrained(scratch)
        except SafetensorError as error:  # which is how it reports a full disk
            raise OSError(str(error)) from error
        (scratch / "generation_config.json").unlink(missing_ok=True)
        own = ["config.json", "generation_config.json", *LICENCE_FILES]
        _copy(source.folder(), own, scratch)
        _copy(source.tokenizer_folder(), _TOKENIZER_FILES, scratch)
        _update_config(scratch, model.config)
        if card:
            (scratch / "README.md").write_text(card, encoding="utf-8")
        for weights in scratch.glob("*.safetensors"):  # which are written for their owner alone
            shutil.copymode(scratch / "config.json", weights)


def weights_digest(folder: Path) -> str:
    return digest([file_sha256(file) for file in sorted(folder.glob("*.safetensors"))])


def _copy(source: Path, patterns: list[str], target: Path) -> None:
    for file in (file for pattern in patterns for file in source.glob(pattern) if file.is_file()):
        (copy := target / file.relative_to(source)).parent.mkdir(exist_ok=True)
        shutil.copyfile(file, copy)


def _update_config(folder: Path, edited: Any) -> None:
    """Changes only those keys of the source's config that the edit did."""
    original, path = AutoConfig.from_pretrained(folder), folder / "config.json"
    changed = [k for k in _EDITED_KEYS if getattr(edited, k, None) != getattr(original, k, None)]
    if changed:
        config = json.loads(path.read_text("utf-8")) | {
            key: getattr(edited, key) for key in changed
        }
        path.write_text(json.dumps(config, indent=2), encoding="utf-8")


@torch.no_grad()
def fold(model: Any, shape: Shape, edit: pl.DataFrame) -> None:
    """Apply an edit to a transformers model. A mean for which it has no bias becomes a hook.

    Tensors are replaced and never written to, since they may be mapped from the source file.
    """
    traits, tensor = shape.traits, partial(torch.tensor, device=model.device)
    blocks = model.base_model.get_submodule(traits.blocks)
    if traits.bias_switches and edit["mean"].is_not_null().any():
        model.config.update(dict.fromkeys(traits.bias_switches, True))
        for module in blocks.modules():
            if isinstance(module, torch.nn.Linear) and module.bias is None:
                module.bias = Parameter(module.weight.new_zeros(module.out_features))
    for node, gain, mean, reads, writes in edit["source", "gain", "mean", "reads", "writes"].rows():
        site, head = site_of(node)
        block, shift = blocks[int(site[1:])], None if mean is None else tensor(mean)
        update = tensor(writes).T @ tensor(reads) if reads else 0.0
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
            _replace(last, "bias", last.bias * gain)
        if shift is not None:
            _add_to_output(last, shift)


def _edit_inputs(
    projection: Any, columns: slice, gain: float, mean: Tensor | None, update: Tensor | float
) -> None:
    stored = projection.weight.float().clone()
    weight = stored.T if isinstance(projection, Conv1D) else stored  # [out, in]
    if mean is not None:
        _add_to_output(projection, weight[:, columns] @ mean)
    weight[:, columns] = gain * weight[:, columns] + update
    _replace(projection, "weight", stored)


def _add_to_output(module: Any, shift: Tensor) -> None:
    if getattr(module, "bias", None) is not None:
        _replace(module, "bias", module.bias.float() + shift)
    else:
        module.register_forward_hook(lambda _, inputs, output: output + shift.to(output.dtype))


def _replace(module: Any, name: str, values: Tensor) -> None:
    setattr(module, name, Parameter(values.to(getattr(module, name).dtype), requires_grad=False))
