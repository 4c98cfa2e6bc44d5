"""Runs any causal language model through transformers' own forward pass and `generate`."""

from collections.abc import Callable, Collection, Sequence
from copy import copy
from functools import partial
from itertools import chain
from typing import Any, TypeVar

import torch
import transformers
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from privacy_circuits.models.batching import Batcher, cache_budget, token_budget
from privacy_circuits.models.memory import Memory
from privacy_circuits.models.prompts import Request

Result = TypeVar("Result")


class TransformersBackend:
    def __init__(
        self, model: Any, memory: Memory, stop: Collection[int], batch_tokens: int | None = None
    ) -> None:
        self.model, self.stop_tokens, device = model, sorted(stop), model.device
        self.batcher = Batcher(batch_tokens or token_budget(device, memory.elicitation_per_token()))
        self.rows = Batcher(batch_tokens or cache_budget(device, memory.decoding_per_token()))

    @property
    def description(self) -> dict[str, Any]:
        device = self.model.device.type
        return {"name": "transformers", "version": transformers.__version__, "device": device}

    def close(self) -> None:
        del self.model

    def score(self, requests: Sequence[Request]) -> list[list[float]]:
        costs = [len(request.prompt) * len(_contexts(request)) for request in requests]
        return _shortest_first(self.batcher, self._score_batch, requests, costs)

    def generate(
        self, requests: Sequence[Request], max_new_tokens: int, choices: Sequence[str] | None
    ) -> list[list[int]]:
        if choices:  # so that no option is cut off
            max_new_tokens = max(len(option) for r in requests for option in r.options)
        costs = [len(request.prompt) + max_new_tokens for request in requests]
        write = partial(self._generate_batch, max_new_tokens, bool(choices))
        return _shortest_first(self.rows, write, requests, costs)

    @torch.no_grad()
    def _score_batch(self, batch: Sequence[Request]) -> list[list[float]]:
        contexts = list(dict.fromkeys(chain.from_iterable(map(_contexts, batch))))
        logits = self.model(**self._padded(contexts, "right"), use_cache=False).logits  # [B, T, V]

        def logprob(prompt: list[int], option: list[int]) -> float:
            row = logits[contexts.index((*prompt, *option[:-1])), len(prompt) - 1 :][: len(option)]
            return row.float().log_softmax(-1)[range(len(option)), option].sum().item()

        return [[logprob(prompt, option) for option in options] for prompt, options in batch]

    def _generate_batch(
        self, max_new_tokens: int, constrained: bool, batch: Sequence[Request]
    ) -> list[list[int]]:
        inputs, stop = self._padded([request.prompt for request in batch], "left"), self.stop_tokens
        start = inputs["input_ids"].shape[1]

        def allowed(row: int, ids: Tensor) -> list[int]:
            reply = ids[start:].tolist()
            fitting = [option for option in batch[row].options if option[: len(reply)] == reply]
            tokens = [option[len(reply)] for option in fitting if option != reply]
            return tokens + stop if reply in fitting or not tokens else tokens

        # An `EditedModel` has no `generate`, and names the transformers model that writes for it.
        writer = copy(getattr(self.model, "writer", self.model))
        # A checkpoint's own penalties and temperature must not change a reply.
        writer.generation_config = transformers.GenerationConfig(
            max_new_tokens=max_new_tokens, eos_token_id=stop or None, pad_token_id=[*stop, 0][0]
        )
        whole = writer.generate(**inputs, prefix_allowed_tokens_fn=allowed if constrained else None)
        return [[token for token in row if token not in stop] for row in whole[:, start:].tolist()]

    def _padded(self, rows: Sequence[Sequence[int]], side: str) -> dict[str, Tensor]:
        ids = [torch.tensor(row, device=self.model.device) for row in rows]
        pad = partial(pad_sequence, batch_first=True, padding_side=side)
        return {"input_ids": pad(ids), "attention_mask": pad([*map(torch.ones_like, ids)])}


def _contexts(request: Request) -> list[tuple[int, ...]]:
    """Return the distinct sequences whose passes give every option's log-probability."""
    return list(dict.fromkeys((*request.prompt, *option[:-1]) for option in request.options))


def _shortest_first(
    batcher: Batcher,
    answer: Callable[[Sequence[Request]], list[Result]],
    requests: Sequence[Request],
    costs: Sequence[int],
) -> list[Result]:
    """Answer requests in batches of like length, which need little padding."""
    order = sorted(range(len(requests)), key=lambda index: len(requests[index].prompt))
    batches = batcher.map(answer, [requests[n] for n in order], [costs[n] for n in order])
    answers = dict(zip(order, chain.from_iterable(batches), strict=True))
    return [answers[index] for index in range(len(requests))]
