"""One transformer layer as plain tensors, split where the edges attach.

The residual stream is float32 whatever the weights are, so that small differences between two runs
survive. Shapes are written with B for a batch of runs and T for packed tokens.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor


class Cache(NamedTuple):
    keys: Tensor  # [kv_heads, tokens, d_head], rotated
    values: Tensor


@dataclass(frozen=True)
class Frame:
    """Where a run's tokens sit, and what they can see."""

    mask: Tensor  # [T, past + T], added to the attention scores
    rotations: dict[str | None, tuple[Tensor, Tensor]]  # cosines and signed sines, [T, rotated]
    past: list[Cache] | None  # one for each layer


@dataclass(frozen=True)
class Norm:
    gain: Tensor  # [width]
    bias: Tensor | None  # LayerNorm has one, and centres; RMSNorm does neither
    eps: float
    dtype: torch.dtype

    def __call__(self, stream: Tensor) -> Tensor:
        return self.in_float32(stream).to(self.dtype)

    def in_float32(self, stream: Tensor) -> Tensor:
        stream = stream.float()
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
    """The q, k or v projection. Grouped key/value heads stay grouped: no weight is stored twice."""

    weight: Tensor  # [heads, d_head, d_model]
    bias: Tensor | None  # [heads, d_head]

    def __call__(self, normed: Tensor) -> Tensor:
        """[B, T, d_model] → [B, heads, T, d_head]"""
        bias = None if self.bias is None else self.bias.flatten()
        projected = F.linear(normed, self.weight.flatten(0, 1), bias)
        return projected.unflatten(-1, self.weight.shape[:2]).transpose(1, 2)

    def per_head(self, streams: Tensor, norm: Norm, heads: Tensor) -> Tensor:
        """[B, chosen, T, d_model] → [B, chosen, T, d_head], each head with its own stream."""
        weight = self.weight[heads]
        if norm.bias is None and norm.dtype == streams.dtype:
            # The streams are the largest tensors of a patched run, so scale the small ones instead.
            projected = torch.einsum("bhtd,hed->bhte", streams, weight.mul_(norm.gain))
            projected = projected * norm.inverse_rms(streams)
        else:
            projected = torch.einsum("bhtd,hed->bhte", norm(streams), weight)
        return projected if self.bias is None else projected + self.bias[heads, None]


@dataclass(frozen=True)
class Layer:
    index: int
    attention_norm: Norm
    projections: tuple[Projection, ...]  # q, k, v
    head_norms: tuple[Norm, Norm] | None  # of each query and each key
    rotation: str | None  # which of a frame's rotations applies
    score_scale: float
    score_cap: float | None
    out_weight: Tensor  # [d_model, heads * d_head]
    out_bias: Tensor | None
    out_norm: Norm | None  # of the heads' sum, before it joins the stream
    mlp_norm: Norm
    mlp: Callable[[Tensor], Tensor]

    @property
    def heads(self) -> int:
        return len(self.projections[0].weight)

    @property
    def group(self) -> int:
        """How many query heads share a key/value head."""
        return self.heads // len(self.projections[1].weight)

    def attend(
        self,
        q: Tensor,
        k: Tensor,
        v: Tensor,
        frame: Frame,
        kv_heads: Tensor,
        edit: Callable[[Tensor], Tensor] = lambda outputs: outputs,
    ) -> tuple[Tensor, Tensor]:
        """The heads' outputs and their rotated keys. All are [B, chosen, T, d_head].

        `kv_heads` [chosen] is the head of the past that each one reads. With an `out_norm`, every
        head must be chosen: each output then carries the scale that the norm gives their sum.
        """
        if self.head_norms:
            q, k = self.head_norms[0](q), self.head_norms[1](k)
        if rotation := frame.rotations.get(self.rotation):
            q, k = _rotate(q, *rotation), _rotate(k, *rotation)
        keys, values = k, v
        if frame.past is not None:
            keys, values = (
                torch.cat([past[kv_heads].expand(len(q), -1, -1, -1), own], dim=2)
                for past, own in zip(frame.past[self.index], (k, v), strict=True)
            )
        if cap := self.score_cap:
            scores = cap * torch.tanh(q @ keys.mT * (self.score_scale / cap)) + frame.mask
            outputs = scores.float().softmax(-1).to(q.dtype) @ values
        else:
            outputs = F.scaled_dot_product_attention(
                q, keys, values, frame.mask, scale=self.score_scale
            )
        outputs = edit(outputs)
        if self.out_norm:
            scale = self.out_norm.inverse_rms(self._project_out(outputs).float())
            outputs = (outputs * scale[:, None]).to(q.dtype)
        return outputs, k

    def write(self, outputs: Tensor) -> Tensor:
        """[B, heads, T, d_head] → [B, T, d_model]: what all heads add to the stream."""
        return self._with_gain(self._project_out(outputs))

    def write_per_head(self, outputs: Tensor, heads: Tensor | slice = slice(None)) -> Tensor:
        """[B, chosen, T, d_head] → [B, chosen, T, d_model], without the shared bias."""
        weight = self.out_weight.unflatten(1, (self.heads, -1))[:, heads]
        return self._with_gain(torch.einsum("bhte,dhe->bhtd", outputs, weight))

    def _project_out(self, outputs: Tensor) -> Tensor:
        return F.linear(outputs.transpose(1, 2).flatten(2), self.out_weight, self.out_bias)

    def _with_gain(self, written: Tensor) -> Tensor:
        return written * self.out_norm.gain if self.out_norm else written


def _rotate(heads: Tensor, cosines: Tensor, signed_sines: Tensor) -> Tensor:
    width = cosines.shape[-1]
    if width < heads.shape[-1]:  # Pythia turns only the first dimensions
        turned = _rotate(heads[..., :width], cosines, signed_sines)
        return torch.cat([turned, heads[..., width:]], dim=-1)
    return heads * cosines + heads.roll(width // 2, dims=-1) * signed_sines
