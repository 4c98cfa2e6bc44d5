"""Starts the back end that the config asks for."""

import sys
from contextlib import closing
from pkgutil import resolve_name

from privacy_circuits.elicitation.backend import BACKENDS, Backend
from privacy_circuits.elicitation.vllm_backend import has_vllm
from privacy_circuits.errors import UserError
from privacy_circuits.models.compute import Compute
from privacy_circuits.models.hub import PinnedModel
from privacy_circuits.models.loading import pick_device
from privacy_circuits.models.prompter import Prompter


def resolve_backend(asked: str, compute: Compute, model: PinnedModel) -> str:
    """`auto` is vLLM where it is installed and there is a GPU. Nothing else ever falls back."""
    python = (given := compute.vllm.python) or sys.executable
    on_gpu = asked == "auto" and pick_device(compute.device).type == "cuda"

    def suits(name: str) -> bool:
        if BACKENDS[name].is_vllm_engine and not (on_gpu and (given or has_vllm(python))):
            return False
        return BACKENDS[name].merges_adapters or not model.base

    name = next(filter(suits, BACKENDS)) if asked == "auto" else asked
    if model.base and not BACKENDS[name].merges_adapters:
        raise UserError(
            f"{model.source} is an adapter, which the {name} back end does not merge. Set "
            "`elicitation.backend: transformers`, or give a merged checkpoint."
        )
    if BACKENDS[name].is_vllm_engine and not has_vllm(python):
        raise UserError(
            f"vLLM was asked for, and {python} cannot import it. Set `compute.vllm.python` to an "
            "interpreter that can, pass `--sdm conda`, or set `elicitation.backend: transformers`."
        )
    return name


def open_backend(
    asked: str, model: PinnedModel, prompter: Prompter, longest: int, compute: Compute
) -> "closing[Backend]":
    """`longest` is the most tokens that a prompt and its reply can have."""
    start = resolve_name(BACKENDS[resolve_backend(asked, compute, model)].start)
    return closing(start(model, prompter.stop_tokens, longest, compute))
