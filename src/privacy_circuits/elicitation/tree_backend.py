"""Scores options on a token tree, in which each prefix that prompts share is computed once.

A tree needs an attention mask of its own shape, so it runs only on the engine's families.
"""

from collections.abc import Sequence
from copy import copy
from functools import partial
from itertools import chain
from typing import Any

import torch
import transformers
from torch import Tensor

from privacy_circuits.elicitation.transformers_backend import TransformersBackend
from privacy_circuits.models.prompts import Request
from privacy_circuits.models.shape import Shape
from privacy_circuits.models.tree import TokenTree, common_length
from privacy_circuits.models.windows import as_transformers_takes
from privacy_circuits.models.workers import map_slices

KeysAndValues = list[tuple[Tensor, Tensor]]  # for each layer, [1, kv_heads, tokens, d_head]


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
        """Add requests to the tree, and return their log-probabilities: [requests, options]."""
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


class TreeBackend(TransformersBackend):
    @staticmethod
    def suits(model: Any, shape: Shape) -> bool:
        if not isinstance(model, transformers.PreTrainedModel):  # it is our engine
            return True
        return not shape.unsupported and model.config._attn_implementation in ("sdpa", "eager")

    @torch.no_grad()
    def score(self, requests: Sequence[Request]) -> list[list[float]]:
        order = sorted(range(len(requests)), key=lambda index: requests[index].prompt)

        def score_slice(part: slice) -> list[list[float]]:
            return self._score_sorted([requests[index] for index in order[part]])

        scores = chain.from_iterable(map_slices(score_slice, len(order), self.model.device))
        by_request = dict(zip(order, scores, strict=True))
        return [by_request[index] for index in range(len(requests))]

    def _score_sorted(self, ordered: Sequence[Request]) -> list[list[float]]:
        def new_tokens(request: Request, previous: list[int]) -> int:
            branches = {tuple(o[:n]) for o in request.options for n in range(1, len(o))}
            return len(request.prompt) - common_length(previous, request.prompt) + len(branches)

        costs = [*map(new_tokens, ordered, [[], *(request.prompt for request in ordered)])]
        # The last prompt of one batch shares the most with the first of the next.
        carried: tuple[list[int], KeysAndValues] = ([], [])

        def run_batch(batch: Sequence[Request]) -> list[list[float]]:
            nonlocal carried
            shared = common_length(carried[0], batch[0].prompt[:-1])
            run = TreeRun(copy(self.model), carried[0][:shared], carried[1])
            scores = run.option_logprobs(batch).tolist()
            carried = batch[-1].prompt, run.cached_along(batch[-1].prompt)
            return scores

        return list(chain.from_iterable(self.batcher.map(run_batch, ordered, costs)))
