"""A model that can be asked, from a name, a folder, or weights that are already loaded."""

from collections.abc import Callable
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from privacy_circuits.elicitation.backend import Backend
from privacy_circuits.elicitation.choose import open_backend
from privacy_circuits.elicitation.transformers_backend import TransformersBackend
from privacy_circuits.errors import UserError
from privacy_circuits.models.compute import Compute
from privacy_circuits.models.hub import PinnedModel, as_pinned
from privacy_circuits.models.loading import load_weights
from privacy_circuits.models.memory import Memory
from privacy_circuits.models.prompter import Prompter


@dataclass(frozen=True)
class AskedModel:
    prompter: Prompter
    memory: Memory
    weights: Callable[[], Any]  # loads them, so that the prompts can be checked first
    pinned: PinnedModel | None = None
    device: str = "auto"

    @classmethod
    def of(cls, model: Any, dtype: str = "auto", device: str = "auto") -> "AskedModel":
        if isinstance(model, AskedModel):
            return model
        if isinstance(model, str | Path | PinnedModel):
            pinned = as_pinned(model, dtype)
            weights = partial(load_weights, pinned, device)
            return cls(Prompter.load(pinned), pinned.memory, weights, pinned, device)
        from privacy_circuits.attribution.api import as_network  # which is slow to import
        from privacy_circuits.editing.edited_model import EditedModel
        from privacy_circuits.editing.edits import NO_EDIT

        if (dtype, device) != ("auto", "auto"):
            raise UserError("A loaded model is used as it is. Leave out `dtype` and `device`.")
        network = as_network(model)
        return cls(network.prompter, network.memory, partial(EditedModel, network, NO_EDIT))

    def open(self, backend: str, longest: int) -> AbstractContextManager[Backend]:
        """`longest` is the most tokens that a prompt and its reply can have."""
        if self.pinned:
            compute = Compute(device=self.device)
            return open_backend(backend, self.pinned, self.prompter, longest, compute)
        if backend == "vllm":
            raise UserError("vLLM cannot run a loaded model. Give the model's name or its folder.")
        return closing(TransformersBackend(self.weights(), self.memory, self.prompter.stop_tokens))
