"""Starts the back end that the config asks for."""

import json
import sys
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from privacy_circuits.elicitation.backend import Backend
from privacy_circuits.elicitation.transformers_backend import TransformersBackend
from privacy_circuits.elicitation.vllm_backend import VllmBackend, has_vllm, require_vllm
from privacy_circuits.errors import UserError
from privacy_circuits.models.hub import PinnedModel
from privacy_circuits.models.loading import load_weights, pick_device
from privacy_circuits.models.memory import Memory
from privacy_circuits.models.prompter import Prompter


def resolve_backend(asked: str, compute: Mapping[str, Any], model: PinnedModel) -> str:
    """`auto` is vLLM where it is installed and there is a GPU. Nothing else ever falls back."""
    python = compute["vllm"]["python"]
    if asked == "auto":
        on_gpu = pick_device(compute["device"]).type == "cuda"
        usable = on_gpu and not model.base and (python or has_vllm(sys.executable))
        asked = "vllm" if usable else "transformers"
    if asked == "vllm":
        if model.base:
            raise UserError(
                f"{model.source} is an adapter, which only the transformers back end merges. Set "
                "`elicitation.backend: transformers`, or give a merged checkpoint."
            )
        require_vllm(python or sys.executable)
    return asked


@contextmanager
def open_backend(
    name: str,
    model: PinnedModel,
    memory: Memory,
    prompter: Prompter,
    longest: int,
    compute: Mapping[str, Any],
) -> Iterator[Backend]:
    """`longest` is the most tokens that a prompt and its reply can have."""
    stop = stop_tokens(model.folder(), prompter)
    if name == "transformers":
        weights = load_weights(model, memory.dtype, compute["device"])
        yield TransformersBackend(weights, memory, stop, compute["batch_tokens"])
        return
    vllm = compute["vllm"]
    engine = {
        "model": str(model.folder()),
        "dtype": memory.dtype,
        # A context of 128k would leave no room for a cache.
        "max_model_len": min(longest, memory.shape.context),
        "tensor_parallel_size": vllm["tensor_parallel"] or memory.gpus(compute["gpu_memory_gb"]),
        **vllm["engine"],
    }
    with closing(VllmBackend(vllm["python"] or sys.executable, engine, stop)) as backend:
        yield backend


def stop_tokens(folder: Path, prompter: Prompter) -> set[int]:
    """A chat model's end of turn is often named only in its generation config."""
    path = folder / "generation_config.json"
    listed = json.loads(path.read_text()).get("eos_token_id") if path.exists() else None
    tokens = [prompter.tokenizer.eos_token_id, *(listed if isinstance(listed, list) else [listed])]
    return {token for token in tokens if token is not None}
