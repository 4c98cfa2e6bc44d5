"""What every model that is opened for circuits has, whether our engine runs it or its own code."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor
from transformer_lens.model_bridge import TransformerBridge
from transformer_lens.model_bridge.sources import build_bridge_from_module

from privacy_circuits.circuits.graph import Graph
from privacy_circuits.models.hub import PinnedModel
from privacy_circuits.models.memory import Memory
from privacy_circuits.models.precision import Precision
from privacy_circuits.models.prompter import Prompter
from privacy_circuits.models.shape import Shape


class OpenModel:
    graph: Graph

    def __init__(self, model: Any, prompter: Prompter, pinned: PinnedModel | None = None) -> None:
        """Read a bridge, or take over a transformers model, which a bridge rewires in place."""
        self.prompter, self.pinned = prompter, pinned
        self.reload: Callable[..., Any] | None = None  # with another `dtype` and `device`
        self.precision: Precision | None = None
        if not isinstance(model, TransformerBridge):
            bridge = build_bridge_from_module(model, type(model).__name__, hf_config=model.config)
            model = bridge.eval().requires_grad_(False)
        self.bridge, model = model, model.original_model
        self.batch_tokens: int | None = None  # by default, what the memory model allows
        # Loading may drop what the stored config says, such as that the weights are quantized.
        config = model.config.to_dict()
        self.shape = pinned.shape if pinned else Shape.from_config(config, model.name_or_path)
        self.device, self.dtype = model.device, model.dtype
        self.memory = Memory(self.shape, str(self.dtype).removeprefix("torch."))

    def tensor(self, values: Sequence[int] | np.ndarray) -> Tensor:
        values = values if isinstance(values, np.ndarray) else np.array(values, np.int64)
        return torch.from_numpy(values).to(self.device)
