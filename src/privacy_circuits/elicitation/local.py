"""An `Assistant` whose weights are on this machine. It may be any causal language model."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Self, get_args

import polars as pl

from privacy_circuits.elicitation import vllm_backend
from privacy_circuits.elicitation.assistant import Assistant
from privacy_circuits.elicitation.backend import Backend, BackendName
from privacy_circuits.elicitation.transformers_backend import TransformersBackend
from privacy_circuits.elicitation.tree_backend import TreeBackend
from privacy_circuits.errors import UserError, check_choice
from privacy_circuits.models.compute import Compute
from privacy_circuits.models.hub import PinnedModel
from privacy_circuits.models.loading import load_weights, pick_device
from privacy_circuits.models.memory import Memory
from privacy_circuits.models.prompter import Prompter
from privacy_circuits.models.prompts import Prompt, Reply

_REPLY_TOKENS, _SHORTEST_REPLY = 160, 16


class LocalAssistant(Assistant):
    """Its weights load at the first question, so prompts can be checked before."""

    scores_any_text = True

    def __init__(
        self, prompter: Prompter, start: Callable[[int], Backend], model: PinnedModel | None = None
    ) -> None:
        """`start` takes the most tokens that a prompt and its reply can have."""
        self.prompter, self.model, self._start, self._longest = prompter, model, start, 0
        self.is_chat = prompter.is_chat

    @classmethod
    def load(cls, model: PinnedModel, backend: str, compute: Compute) -> Self:
        prompter = Prompter.load(model)

        def start(longest: int) -> Backend:
            if resolve_backend(backend, compute, model) == "vllm":
                return vllm_backend.start(model, prompter.stop_tokens, longest, compute)
            weights = load_weights(model, compute.device)
            return _in_process(weights, prompter, model.memory, compute.batch_tokens)

        return cls(prompter, start, model)

    @classmethod
    def of_weights(
        cls, weights: Any, prompter: Prompter, memory: Memory, batch_tokens: int | None = None
    ) -> Self:
        """Wrap a transformers model that is already loaded, or an `EditedModel`."""
        return cls(prompter, lambda longest: _in_process(weights, prompter, memory, batch_tokens))

    @cached_property
    def backend(self) -> Backend:
        return self._start(self._longest or self.prompter.context)

    @property
    def description(self) -> dict[str, Any]:
        return self.backend.description

    def close(self) -> None:
        if backend := vars(self).pop("backend", None):
            backend.close()

    def check(self, prompts: Iterable[Prompt], max_new_tokens: int = 0) -> None:
        """Refuse a prompt that this model cannot take, and have the back end make room for all."""
        for prompt in prompts:
            self.prompter.request(prompt, max_new_tokens)
            # A token has at least one byte, so this also bounds any prompt with fewer bytes.
            reply = max([max_new_tokens, *(len(option.encode()) for option in prompt.options)])
            self._longest = max(self._longest, len(self.prompter.text(prompt).encode()) + reply + 2)

    def hardest(self, origins: Mapping[str, str]) -> Sequence[str]:
        if not origins:
            return []
        for text, origin in origins.items():
            self.prompter.check_text(text, origin)
        tokens = dict(zip(origins, map(len, self.prompter.plain(list(origins))), strict=True))
        return max(tokens, key=tokens.__getitem__), max(tokens, key=lambda t: len(t.encode()))

    def tokens_in(self, text: str) -> int:
        return len(self.prompter.plain([text])[0])

    def score(self, prompts: Sequence[Prompt]) -> list[list[float]]:
        return self.backend.score([self.prompter.request(prompt) for prompt in prompts])

    def generate(
        self, prompts: Sequence[Prompt], max_new_tokens: int, constrained: bool = False
    ) -> list[Reply]:
        requests = [self.prompter.request(prompt, max_new_tokens) for prompt in prompts]
        choices = prompts[0].options if constrained else None
        written = self.backend.generate(requests, max_new_tokens, choices)
        return [self.prompter.decode(ids, len(ids) >= max_new_tokens) for ids in written]

    def reply_length(self, prompts: Sequence[Prompt]) -> int:
        longest = max((len(self.prompter.request(prompt).prompt) for prompt in prompts), default=0)
        return max(_SHORTEST_REPLY, min(_REPLY_TOKENS, self.prompter.context - longest))

    def transcript(self, prompts: Sequence[Prompt]) -> pl.DataFrame:
        texts = [*map(self.prompter.text, prompts)]
        columns = {"prompt": texts, "token_ids": self.prompter.ids(texts)}
        return pl.DataFrame(columns, {"prompt": pl.String, "token_ids": pl.List(pl.Int32)})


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
