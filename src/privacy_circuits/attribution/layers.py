"""One transformer layer as plain tensors, split where the edges attach.

The residual stream is float32 whatever the weights are, so that small differences between two runs
survive. Shapes are written with B for a batch of runs and T for packed tokens.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor
from transformers.pytorch_utils import Conv1D


class Cache(NamedTuple):
    keys: Tensor  # [kv_heads, tokens, d_head], rotated
    values: Tensor


@dataclass(frozen=True)
class Frame:
    """Where a run's tokens sit, and what they can see."""

    mask: Tensor  # [T, past + T], added to the attention scores
    rotation: tuple[Tensor, Tensor] | None  # cosines and signed sines, [T, d_head]
    past: list[Cache] | None  # one for each layer


@dataclass(frozen=True)
class Norm:
    gain: Tensor  # [d_model]
    bias: Tensor | None  # LayerNorm has one, and centres; RMSNorm does neither
    eps: float
    dtype: torch.dtype

    @classmethod
    def from_bridge(cls, bridge: Any) -> "Norm":
        norm = bridge.original_component
        if isinstance(norm, torch.nn.LayerNorm):
            return cls(norm.weight.float(), norm.bias.float(), norm.eps, norm.weight.dtype)
        return cls(norm.weight.float(), None, norm.variance_epsilon, norm.weight.dtype)

    def __call__(self, stream: Tensor) -> Tensor:
        return self.in_float32(stream).to(self.dtype)

    def in_float32(self, stream: Tensor) -> Tensor:
        if self.bias is not None:
            return F.layer_norm(stream, self.gain.shape, self.gain, self.bias, self.eps)
        return stream * self.inverse_rms(stream) * self.gain

    def centre(self, stream: Tensor) -> Tensor:
        return stream if self.bias is None else stream - stream.mean(-1, keepdim=True)

    def inverse_rms(self, centred: Tensor) -> Tensor:
        length = torch.linalg.vector_norm(centred, dim=-1, keepdim=True)
        return torch.rsqrt(length.square() / centred.shape[-1] + self.eps)


@dataclass(frozen=True)
class Projection:
    """The q, k or v projection. Grouped key/value heads stay grouped here: weights are not copied."""

    weight: Tensor  # [heads, d_head, d_model]
    bias: Tensor | None  # [heads, d_head]

    @classmethod
    def from_bridge(cls, bridge: Any, d_head: int) -> "Projection":
        weight, bias = _linear_weights(bridge)
        return cls(
            weight.unflatten(0, (-1, d_head)), None if bias is None else bias.view(-1, d_head)
        )

    def __call__(self, normed: Tensor) -> Tensor:
        """[B, T, d_model] → [B, heads, T, d_head]"""
        bias = None if self.bias is None else self.bias.flatten()
        projected = F.linear(normed, self.weight.flatten(0, 1), bias)
        return projected.unflatten(-1, self.weight.shape[:2]).transpose(1, 2)

    def per_head(self, normed: Tensor, heads: Tensor) -> Tensor:
        """[B, chosen, T, d_model] → [B, chosen, T, d_head], each head with its own input."""
        projected = torch.einsum("bhtd,hed->bhte", normed, self.weight[heads])
        return projected if self.bias is None else projected + self.bias[heads, None]


@dataclass(frozen=True)
class Layer:
    index: int
    attention_norm: Norm
    projections: tuple[Projection, ...]  # q, k, v
    out_weight: Tensor  # [d_model, heads * d_head]
    out_bias: Tensor | None
    mlp_norm: Norm
    mlp: Callable[[Tensor], Tensor]

    @classmethod
    def from_bridge(cls, index: int, block: Any, d_head: int) -> "Layer":
        attention = block.attn
        return cls(
            index,
            Norm.from_bridge(block.ln1),
            tuple(Projection.from_bridge(getattr(attention, port), d_head) for port in "qkv"),
            *_linear_weights(attention.o),
            Norm.from_bridge(block.ln2),
            block.mlp,
        )

    @property
    def heads(self) -> int:
        return len(self.projections[0].weight)

    @property
    def group(self) -> int:
        """How many query heads share a key/value head."""
        return self.heads // len(self.projections[1].weight)

    def attend(
        self, q: Tensor, k: Tensor, v: Tensor, frame: Frame, kv_heads: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The heads' outputs and their rotated keys. All are [B, chosen, T, d_head].

        `kv_heads` [chosen] is the head of the past that each one reads.
        """
        if frame.rotation is not None:
            q, k = _rotate(q, *frame.rotation), _rotate(k, *frame.rotation)
        keys, values = k, v
        if frame.past is not None:
            keys, values = (
                torch.cat([past[kv_heads].expand(len(q), -1, -1, -1), own], dim=2)
                for past, own in zip(frame.past[self.index], (k, v), strict=True)
            )
        return F.scaled_dot_product_attention(q, keys, values, frame.mask), k

    def write(self, outputs: Tensor) -> Tensor:
        """[B, heads, T, d_head] → [B, T, d_model]: what all heads add to the stream."""
        return F.linear(outputs.transpose(1, 2).flatten(2), self.out_weight, self.out_bias)

    def write_per_head(self, outputs: Tensor, heads: Tensor | slice = slice(None)) -> Tensor:
        """[B, chosen, T, d_head] → [B, chosen, T, d_model], without the shared bias."""
        weight = self.out_weight.T.unflatten(0, (self.heads, -1))[heads]
        return torch.einsum("bhte,hed->bhtd", outputs, weight)


def _rotate(heads: Tensor, cosines: Tensor, signed_sines: Tensor) -> Tensor:
    return heads * cosines + heads.roll(heads.shape[-1] // 2, dims=-1) * signed_sines


def _linear_weights(bridge: Any) -> tuple[Tensor, Tensor | None]:
    """[out, in] and [out], as views of the model's own tensors."""
    module = bridge.original_component
    weight = module.weight.T if isinstance(module, Conv1D) else module.weight
    return weight.detach(), None if module.bias is None else module.bias.detach()
