"""Writes a trained edit as a LoRA adapter, in the form that peft and vLLM load."""

import json
import shutil
from collections import defaultdict
from pathlib import Path
from typing import Any

import peft
import polars as pl
import torch
from peft.utils import CONFIG_NAME, SAFETENSORS_WEIGHTS_NAME
from safetensors.torch import save_file
from torch import Tensor
from transformers import AutoConfig, AutoModelForCausalLM
from transformers.pytorch_utils import Conv1D

from privacy_circuits.editing.edits import site_of
from privacy_circuits.models.families import Family
from privacy_circuits.models.hub import PinnedModel
from privacy_circuits.models.shape import Shape
from privacy_circuits.tables import atomic_folder


def export_adapter(
    source: PinnedModel, folder: Path, edit: pl.DataFrame | None, trained: Path | None
) -> None:
    """Write an edit, or an adapter that peft has `trained`. All appears, or nothing.

    Nothing is written for an ablation, nor for a source that is itself an adapter, since no
    loader would put one adapter on another.
    """
    if source.base or (edit is not None and edit["reads"].is_null().any()):
        return
    with atomic_folder(folder) as scratch:
        if edit is not None:
            config = AutoConfig.from_pretrained(source.folder())
            with torch.device("meta"):  # only the modules' names are needed
                model = AutoModelForCausalLM.from_config(config)
            _save_edit(model, source.shape, edit, scratch)
        for name in (CONFIG_NAME, SAFETENSORS_WEIGHTS_NAME) if trained else ():
            shutil.copyfile(f"{trained}/{name}", scratch / name)
        _name_base(scratch / CONFIG_NAME, source)
        shutil.copymode(scratch / CONFIG_NAME, scratch / SAFETENSORS_WEIGHTS_NAME)


def _save_edit(model: Any, shape: Shape, edit: pl.DataFrame, folder: Path) -> None:
    """Write an edit's low-rank updates under the names of the model's projections.

    A layer's heads share one projection, so their updates stand side by side in it. vLLM takes one
    rank for all projections, so the smaller updates are padded with zeros.
    """
    traits, names = shape.traits, {module: name for name, module in model.named_modules()}
    blocks = model.base_model.get_submodule(traits.blocks)
    mlp_out = Family.mlp_out if traits.post_norms else traits.mlp_out
    reads: dict[Any, list[Tensor]] = defaultdict(list)  # each [rank, the projection's inputs]
    writes: dict[Any, list[Tensor]] = defaultdict(list)  # each [rank, d_model]
    for node, own_reads, own_writes in edit["source", "reads", "writes"].rows():
        (site, head), read = site_of(node), torch.tensor(own_reads)
        is_head = site[0] == "a"
        projection = blocks[int(site[1:])].get_submodule(traits.heads_out if is_head else mlp_out)
        others = (head, shape.heads - 1 - head) if is_head else (0, 0)
        reads[projection].append(torch.nn.functional.pad(read, [n * shape.d_head for n in others]))
        writes[projection].append(torch.tensor(own_writes))
    rank, tensors = max(sum(map(len, parts)) for parts in reads.values()), {}
    for projection in reads:
        name = f"base_model.model.{names[projection]}"
        tensors[f"{name}.lora_A.weight"] = _padded(reads[projection], rank)
        tensors[f"{name}.lora_B.weight"] = _padded(writes[projection], rank).T.contiguous()
    config = peft.LoraConfig(
        task_type="CAUSAL_LM",
        r=rank,
        lora_alpha=rank,  # which scales the update by 1
        target_modules=[names[projection] for projection in reads],
        fan_in_fan_out=any(isinstance(projection, Conv1D) for projection in reads),
        inference_mode=True,
    )
    config.save_pretrained(str(folder))
    save_file(tensors, folder / SAFETENSORS_WEIGHTS_NAME, {"format": "pt"})


def _name_base(path: Path, source: PinnedModel) -> None:
    """Name the adapter's base, in place of a path on this machine. A local one has no name."""
    config, on_hub = json.loads(path.read_text("utf-8")), not Path(source.source).is_dir()
    config["base_model_name_or_path"] = source.source if on_hub else None
    config["revision"] = source.revision if on_hub else None
    config["target_modules"] = sorted(config["target_modules"])  # which peft keeps in a set
    path.write_text(json.dumps(config, indent=2), encoding="utf-8")


def _padded(parts: list[Tensor], rank: int) -> Tensor:
    rows = torch.cat(parts)
    return torch.nn.functional.pad(rows, [0, 0, 0, rank - len(rows)])
