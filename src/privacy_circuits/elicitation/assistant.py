"""A model that can be asked: messages go in, and the options' scores or a reply come out.

Any causal language model can be asked. Only circuits and patches need one that the engine can open.
"""

import sys
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any, Self, get_args

from privacy_circuits.elicitation import vllm_backend
from privacy_circuits.elicitation.backend import Backend, BackendName
from privacy_circuits.elicitation.transformers_backend import TransformersBackend
from privacy_circuits.elicitation.tree_backend import TreeBackend
from privacy_circuits.errors import UserError, check_choice
from privacy_circuits.models.compute import Compute
from privacy_circuits.models.hub import PinnedModel
from privacy_circuits.models.loading import load_weights, pick_device
from privacy_circuits.models.memory import Memory
from privacy_circuits.models.prompter import Prompter
from privacy_circuits.models.prompts import Prompt
from privacy_circuits.models.thinking import Reply


class Assistant:
    """A model to ask. Its weights load at the first question, so prompts can be checked before."""

    def __init__(self, prompter: Prompter, start: Callable[[int], Backend]) -> None:
        """`start` takes the most tokens that a prompt and its reply can have."""
        self.prompter, self._start, self._longest = prompter, start, 0

    @classmethod
    def load(cls, model: PinnedModel, backend: str, compute: Compute) -> Self:
        prompter = Prompter.load(model)

        def start(longest: int) -> Backend:
            if resolve_backend(backend, compute, model) == "vllm":
                return vllm_backend.start(model, prompter.stop_tokens, longest, compute)
            weights = load_weights(model, compute.device)
            return _in_process(weights, prompter, model.memory, compute.batch_tokens)

        return cls(prompter, start)

    @classmethod
    def of_weights(
        cls, weights: Any, prompter: Prompter, memory: Memory, batch_tokens: int | None = None
    ) -> Self:
        """Wrap a transformers model that is already loaded, or an `EditedModel`."""
        return cls(prompter, lambda longest: _in_process(weights, prompter, memory, batch_tokens))

    @cached_property
    def backend(self) -> Backend:
        return self._start(self._longest or self.prompter.context)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if backend := vars(self).pop("backend", None):
            backend.close()

    def check(self, prompts: Iterable[Prompt], max_new_tokens: int = 0) -> None:
        """Refuse a prompt that this model cannot take, and have the back end make room for all."""
        for prompt in prompts:
            self.prompter.request(prompt, max_new_tokens)
            # A token has at least one byte, so this also bounds any prompt with fewer bytes.
            reply = max([max_new_tokens, *(len(option.encode()) for option in prompt.options)])
            self._longest = max(self._longest, len(self.prompter.text(prompt).encode()) + reply + 2)

    def score(self, prompts: Sequence[Prompt]) -> list[list[float]]:
        """Return the log-probability of each of each prompt's options."""
        return self.backend.score([self.prompter.request(prompt) for prompt in prompts])

    def generate(
        self, prompts: Sequence[Prompt], max_new_tokens: int, constrained: bool = False
    ) -> list[Reply]:
        """Return greedy replies. A `constrained` one is one of the options, which all share."""
        requests = [self.prompter.request(prompt, max_new_tokens) for prompt in prompts]
        choices = prompts[0].options if constrained else None
        return [
            *map(self.prompter.decode, self.backend.generate(requests, max_new_tokens, choices))
        ]


def resolve_backend(asked: str, compute: Compute, model: PinnedModel) -> str:
    """Turn `auto` into vLLM where it and a GPU are, or else transformers. No other falls back."""
    check_choice("back end", asked, get_args(BackendName))
    python = compute.vllm.python or sys.executable
    if asked == "auto":
        suits_vllm = pick_device(compute.device).type == "cuda" and not model.base
        is_there = suits_vllm and (compute.vllm.python or vllm_backend.has_vllm(python))
        asked = "vllm" if is_there else "transformers"
    if asked == "vllm" and model.base:
        raise UserError(
            f"{model.source} is an adapter, which the vllm back end does not merge. Set "
            "`elicitation.backend: transformers`, or give a merged checkpoint."
        )
    if asked == "vllm" and not vllm_backend.has_vllm(python):
        raise UserError(
            f"vLLM was asked for, and {python} cannot import it. Set `compute.vllm.python` to an "
            "interpreter that can, pass `--sdm conda`, or set `elicitation.backend: transformers`."
        )
    return asked


def _in_process(
    weights: Any, prompter: Prompter, memory: Memory, batch_tokens: int | None
) -> Backend:
    kind = TreeBackend if TreeBackend.suits(weights, memory.shape) else TransformersBackend
    return kind(weights, memory, prompter.stop_tokens, batch_tokens)
