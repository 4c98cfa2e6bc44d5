"""Elicitation on transformers. Sorted prompts run as token trees, so each prefix is computed once.

Decoding is our own loop, so that a checkpoint's `generation_config.json` cannot change a rating.
"""

from collections.abc import Callable, Collection, Sequence
from copy import copy
from functools import partial
from itertools import chain
from typing import Any, TypeVar

import torch
import transformers
from torch import Tensor

from privacy_circuits.elicitation.backend import Backend, Request
from privacy_circuits.elicitation.long_replies import Begun, KeysAndValues, continued
from privacy_circuits.models.batching import Batcher, cache_budget, token_budget
from privacy_circuits.models.compute import Compute
from privacy_circuits.models.hub import PinnedModel
from privacy_circuits.models.lanes import in_lanes
from privacy_circuits.models.loading import load_weights
from privacy_circuits.models.memory import Memory
from privacy_circuits.models.tree import TokenTree, common_length
from privacy_circuits.models.windows import as_transformers_takes

Result = TypeVar("Result")
_SHORT_REPLY = 16  # tokens


class TreeRun:
    """A token tree that grows, and the keys and values of the nodes that have run."""

    def __init__(
        self, model: Any, known: Sequence[int] = (), cached: KeysAndValues | None = None
    ) -> None:
        self.model, self.tree = model, TokenTree()
        self.cache = transformers.DynamicCache()
        self.done = len(self.tree.add(known))
        for layer, (keys, values) in enumerate(cached or []):
            self.cache.update(keys[:, :, : self.done], values[:, :, : self.done], layer)

    def advance(self, read: Sequence[int]) -> Tensor:
        """Run the new nodes, and give the next-token logits [read, vocabulary] at some of them."""
        tensor = partial(torch.as_tensor, device=self.model.device)
        start, self.done = self.done, len(self.tree)
        mask = torch.where(tensor(self.tree.visibility(start)), 0.0, -torch.inf)
        masks: Any = mask.to(self.model.dtype)[None, None]
        if isinstance(self.model, transformers.PreTrainedModel):  # our engine has its own windows
            masks = as_transformers_takes(masks, self.model.config)
        output = self.model(
            input_ids=tensor([self.tree.tokens[start:]]),
            position_ids=tensor([self.tree.depths[start:]]),
            attention_mask=masks,
            past_key_values=self.cache,
            use_cache=True,
            logits_to_keep=tensor(read) - start,
        )
        return output.logits[0].float()

    def option_logprobs(self, requests: Sequence[Request]) -> Tensor:
        """[requests, options]"""
        reads, tokens, owners = [], [], []
        for row, request in enumerate(requests):
            last = self.tree.add(request.prompt)[-1]
            for column, option in enumerate(request.options):
                reads += [last, *self.tree.add(option[:-1], last)]
                tokens += option
                owners += [row * len(request.options) + column] * len(option)
        rows = {node: row for row, node in enumerate(dict.fromkeys(reads))}
        logprobs = self.advance(list(rows)).log_softmax(-1)[[rows[node] for node in reads], tokens]
        totals = logprobs.new_zeros(owners[-1] + 1)
        owner = torch.as_tensor(owners, device=totals.device)
        return totals.index_add(0, owner, logprobs).view(len(requests), -1)

    def cached_along(self, tokens: Sequence[int]) -> KeysAndValues:
        path = self.tree.add(tokens)
        return [(layer.keys[:, :, path], layer.values[:, :, path]) for layer in self.cache.layers]


def start(model: PinnedModel, stop: Collection[int], longest: int, compute: Compute) -> Backend:
    weights = load_weights(model, compute.device)
    return TransformersBackend(weights, model.memory, stop, compute.batch_tokens)


class TransformersBackend:
    def __init__(
        self, model: Any, memory: Memory, stop: Collection[int], batch_tokens: int | None = None
    ) -> None:
        self.model, self.stop_tokens = model, stop
        budget = batch_tokens or token_budget(model.device, memory.elicitation_per_token())
        self.batcher = Batcher(budget)
        self.rows = Batcher(batch_tokens or cache_budget(model.device, memory.cache_per_token()))

    @property
    def description(self) -> dict[str, Any]:
        device = self.model.device.type
        return {"name": "transformers", "version": transformers.__version__, "device": device}

    def close(self) -> None:
        del self.model

    def score(self, requests: Sequence[Request]) -> list[list[float]]:
        def extra(request: Request) -> int:
            return len({tuple(o[:n]) for o in request.options for n in range(1, len(o))})

        return self._in_batches(requests, extra, lambda run, b: run.option_logprobs(b).tolist())

    def generate(
        self, requests: Sequence[Request], max_new_tokens: int, choices: Sequence[str] | None
    ) -> list[list[int]]:
        is_long = choices is None and max_new_tokens > _SHORT_REPLY
        if is_long and isinstance(self.model, transformers.PreTrainedModel):
            return self._long_replies(requests, max_new_tokens)
        decode = partial(self._decode, max_new_tokens, choices is not None)
        return self._in_batches(requests, lambda request: max_new_tokens, decode)

    @torch.no_grad()
    def _long_replies(self, requests: Sequence[Request], max_new_tokens: int) -> list[list[int]]:
        """Prompts of like length go together. They run as trees, and their replies in rows."""

        def begin(run: TreeRun, batch: Sequence[Request]) -> list[Begun]:
            firsts = run.advance([run.tree.add(r.prompt)[-1] for r in batch]).argmax(-1).tolist()
            return [
                Begun(n, run.cached_along(r.prompt)) for n, r in zip(firsts, batch, strict=True)
            ]

        def answer(batch: Sequence[Request]) -> list[list[int]]:
            begun = self._in_batches(batch, lambda request: 0, begin)
            return continued(self.model, begun, max_new_tokens, self.stop_tokens)

        order = sorted(range(len(requests)), key=lambda index: len(requests[index].prompt))
        ordered = [requests[index] for index in order]
        costs = [len(request.prompt) + max_new_tokens for request in ordered]
        replies = chain.from_iterable(self.rows.map(answer, ordered, costs))
        return [reply for _, reply in sorted(zip(order, replies, strict=True))]

    def _decode(
        self, max_new_tokens: int, constrained: bool, run: TreeRun, batch: Sequence[Request]
    ) -> list[list[int]]:
        replies: list[list[int]] = [[] for _ in batch]
        ends = {row: run.tree.add(request.prompt)[-1] for row, request in enumerate(batch)}
        while ends:
            logits = run.advance(list(ends.values()))
            if constrained:
                allowed = torch.zeros(logits.shape, dtype=torch.bool)
                for place, row in enumerate(ends):
                    allowed[place, self._next_tokens(batch[row], replies[row])] = True
                logits = logits.masked_fill(~allowed.to(logits.device), -torch.inf)
            for row, token in zip(list(ends), logits.argmax(-1).tolist(), strict=True):
                end = ends.pop(row)
                if token in self.stop_tokens:
                    continue
                replies[row].append(token)
                goes_on = len(replies[row]) < max_new_tokens
                if constrained:
                    following = self._next_tokens(batch[row], replies[row])
                    goes_on = not set(following) <= set(self.stop_tokens)
                if goes_on:
                    ends[row] = run.tree.add([token], end, share=False)[0]
        return replies

    def _next_tokens(self, request: Request, reply: list[int]) -> list[int]:
        """The tokens that keep a reply on one of the options."""
        fitting = [option for option in request.options if option[: len(reply)] == reply]
        tokens = [option[len(reply)] for option in fitting if option != reply]
        return tokens + (list(self.stop_tokens) if reply in fitting else [])

    @torch.no_grad()
    def _in_batches(
        self,
        requests: Sequence[Request],
        extra_tokens: Callable[[Request], int],
        answer: Callable[[TreeRun, Sequence[Request]], list[Result]],
    ) -> list[Result]:
        order = sorted(range(len(requests)), key=lambda index: requests[index].prompt)

        def of_lane(share: slice) -> list[Result]:
            return self._in_turn([requests[index] for index in order[share]], extra_tokens, answer)

        results = chain.from_iterable(in_lanes(of_lane, len(order), self.model.device))
        by_request = dict(zip(order, results, strict=True))
        return [by_request[index] for index in range(len(requests))]

    def _in_turn(
        self,
        ordered: Sequence[Request],
        extra_tokens: Callable[[Request], int],
        answer: Callable[[TreeRun, Sequence[Request]], list[Result]],
    ) -> list[Result]:
        before = [[], *(request.prompt for request in ordered)]
        shared = map(common_length, before, before[1:])
        costs = [len(r.prompt) - n + extra_tokens(r) for r, n in zip(ordered, shared, strict=True)]
        # The last prompt of one batch shares the most with the first of the next.
        carried: tuple[list[int], KeysAndValues] = ([], [])

        def run_batch(batch: Sequence[Request]) -> list[Result]:
            nonlocal carried
            shared = common_length(carried[0], batch[0].prompt[:-1])
            run = TreeRun(copy(self.model), carried[0][:shared], carried[1])
            results = answer(run, batch)
            carried = batch[-1].prompt, run.cached_along(batch[-1].prompt)
            return results

        return list(chain.from_iterable(self.batcher.map(run_batch, ordered, costs)))
