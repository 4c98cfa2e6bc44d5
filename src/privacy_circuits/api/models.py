"""A model that a Python function is given: a name, a folder, or weights that are already loaded."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from transformers import PreTrainedModel

from privacy_circuits.elicitation.local import LocalAssistant
from privacy_circuits.errors import UserError
from privacy_circuits.models.compute import Compute
from privacy_circuits.models.hub import PinnedModel, as_pinned
from privacy_circuits.models.loading import load_weights
from privacy_circuits.models.memory import Memory
from privacy_circuits.models.prompter import Prompter
from privacy_circuits.models.shape import Shape


@dataclass(frozen=True)
class GivenModel:
    prompter: Prompter
    memory: Memory
    weights: Callable[[], Any]  # loads them, so that the prompts can be checked first
    pinned: PinnedModel | None = None
    device: str = "auto"

    @classmethod
    def of(cls, model: Any, dtype: str = "auto", device: str = "auto") -> "GivenModel":
        if isinstance(model, GivenModel):
            return model
        if isinstance(model, str | Path | PinnedModel):
            pinned = as_pinned(model, dtype)
            weights = partial(load_weights, pinned, device)
            return cls(Prompter.load(pinned), pinned.memory, weights, pinned, device)
        if (dtype, device) != ("auto", "auto"):
            raise UserError("A loaded model is used as it is. Leave out `dtype` and `device`.")
        if isinstance(model, PreTrainedModel) and model.can_generate():
            shape = Shape.from_config(model.config.to_dict(), model.name_or_path or "The model")
            memory = Memory(shape, str(model.dtype).removeprefix("torch."))
            # A copy around the same tensors, so that the user's model keeps its training mode.
            shared = {id(tensor): tensor for tensor in chain(model.parameters(), model.buffers())}
            return cls(Prompter.of_model(model, shape), memory, deepcopy(model, shared).eval)
        from privacy_circuits.attribution.api import as_open_model  # which is slow to import
        from privacy_circuits.attribution.network import Network
        from privacy_circuits.editing.edited_model import unedited

        if not isinstance(network := as_open_model(model), Network):
            raise UserError("This network only runs circuits. Give the model, or its name.")
        return cls(network.prompter, network.memory, partial(unedited, network))

    def with_system(self, system: str | None) -> "GivenModel":
        pinned = self.pinned and replace(self.pinned, system=system or self.pinned.system)
        return replace(self, prompter=self.prompter.with_system(system), pinned=pinned)

    def assistant(self, backend: str = "transformers") -> LocalAssistant:
        if self.pinned:
            return LocalAssistant.load(self.pinned, backend, Compute(device=self.device))
        if backend == "vllm":
            raise UserError("vLLM cannot run a loaded model. Give the model's name or its folder.")
        return LocalAssistant.of_weights(self.weights(), self.prompter, self.memory)
