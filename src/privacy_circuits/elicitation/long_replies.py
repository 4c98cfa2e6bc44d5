"""Greedy decoding of many long replies at once, each in its own row of a cache that never moves.

In a token tree every reply would attend over all the others' tokens, and transformers' own cache
is copied whole at each step.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import torch
import torch.nn.functional as F
import transformers
from torch import Tensor

from privacy_circuits.models.windows import as_transformers_takes

KeysAndValues = list[tuple[Tensor, Tensor]]  # for each layer, [1, kv_heads, tokens, d_head]
_GROUPED = "privacy_circuits_grouped"


class Begun(NamedTuple):
    first: int  # the reply's first token
    cached: KeysAndValues  # of the prompt


class _Rows(transformers.DynamicCache):
    """Prompts end in the same column, with room for the replies after it."""

    def __init__(self, prompts: Sequence[KeysAndValues], room: int) -> None:
        super().__init__()
        self.end = max(cached[0][0].shape[2] for cached in prompts)

        def padded(part: Tensor) -> Tensor:
            return F.pad(part, (0, 0, self.end - part.shape[2], room))

        self.held = [
            [torch.cat([*map(padded, parts)]) for parts in zip(*layer, strict=True)]
            for layer in zip(*prompts, strict=True)
        ]

    def update(self, keys: Tensor, values: Tensor, layer: int, *_: Any, **__: Any) -> Any:  # type: ignore[override]
        for held, new in zip(self.held[layer], (keys, values), strict=True):
            held[:, :, self.end : self.end + 1] = new
        return tuple(held[:, :, : self.end + 1] for held in self.held[layer])

    def keep(self, rows: list[int]) -> None:
        for layer in self.held:
            layer[:] = [held[rows] for held in layer]


def continued(
    model: Any, begun: Sequence[Begun], max_new_tokens: int, stop: Collection[int]
) -> list[list[int]]:
    cache = _Rows([one.cached for one in begun], max_new_tokens)
    lengths = torch.tensor([one.cached[0][0].shape[2] for one in begun], device=model.device)
    replies, rows = [[one.first] for one in begun], list(range(len(begun)))
    with _attending_by_group(model):
        for _ in range(max_new_tokens - 1):
            if not (going := [n for n, row in enumerate(rows) if replies[row][-1] not in stop]):
                break
            if len(going) < len(rows):
                rows, lengths = [rows[n] for n in going], lengths[going]
                cache.keep(going)
            padding = (
                torch.arange(cache.end + 1, device=model.device) < cache.end - lengths[:, None]
            )
            mask = torch.where(padding, -torch.inf, 0.0).to(model.dtype)[:, None, None]
            logits = model(
                input_ids=lengths.new_tensor([replies[row][-1:] for row in rows]),
                position_ids=lengths[:, None],
                attention_mask=as_transformers_takes(mask, model.config),
                past_key_values=cache,
                use_cache=True,
            ).logits
            cache.end, lengths = cache.end + 1, lengths + 1
            for row, token in zip(rows, logits[:, 0].argmax(-1).tolist(), strict=True):
                replies[row].append(token)
    return [[token for token in reply if token not in stop] for reply in replies]


def _grouped(
    module: Any, q: Tensor, k: Tensor, v: Tensor, mask: Tensor, **given: Any
) -> tuple[Tensor, None]:
    """A group's queries stand in for tokens, so that its keys and values are not repeated."""
    by_group = q.reshape(len(q), k.shape[1], -1, q.shape[-1])
    outputs = F.scaled_dot_product_attention(by_group, k, v, mask, scale=given.get("scaling"))
    return outputs.reshape(len(q), 1, -1, q.shape[-1]), None


@contextmanager
def _attending_by_group(model: Any) -> Iterator[None]:
    transformers.AttentionInterface.register(_GROUPED, _grouped)
    own = model.config._attn_implementation
    model.config._attn_implementation = _GROUPED if own == "sdpa" else own
    try:
        yield
    finally:
        model.config._attn_implementation = own
