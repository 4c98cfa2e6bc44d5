"""One transformer layer as plain tensors, split where the edges attach.

The residual stream is float32 whatever the weights are, so that small differences between two runs
survive. So is attention, from the projections on: a large key bias would round them away.
Shapes are written with B for a batch of runs and T for packed tokens.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

from privacy_circuits.models.matmul import linear
from privacy_circuits.models.windows import windowed


class Cache(NamedTuple):
    keys: Tensor  # [kv_heads, tokens, d_head], rotated
    values: Tensor


@dataclass(frozen=True)
class Frame:
    """Where a run's tokens sit, and what they can see."""

    mask: Tensor  # [T, past + T], added to the attention scores
    rotations: dict[str | None, tuple[Tensor, Tensor]]  # cosines and signed sines, [T, rotated]
    past: list[Cache] | None  # one for each layer
    _masks: dict[int | None, Tensor] = field(default_factory=dict)

    def within(self, window: int | None) -> Tensor:
        """The mask of a layer with that sliding window."""
        if window not in self._masks:
            self._masks[window] = windowed(self.mask, window)
        return self._masks[window]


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


class Linear(NamedTuple):
    weight: Tensor  # [out, in]
    bias: Tensor | None

    def __call__(self, inputs: Tensor) -> Tensor:
        return linear(inputs, *self)


@dataclass(frozen=True)
class Mlp:
    norm: Norm
    up: Linear
    gate: Linear | None
    activation: Callable[[Tensor], Tensor]
    down: Linear
    out_norm: Norm | None

    def __call__(self, stream: Tensor) -> Tensor:
        return self.narrow(self.widen(self.norm(stream)))

    def widen(self, normed: Tensor) -> list[Tensor]:
        """What the activation gets, and in a gated MLP what its result is multiplied by."""
        return [each(normed) for each in (self.gate, self.up) if each]

    def hidden(self, wide: list[Tensor]) -> Tensor:
        return self.activation(wide[0]) * wide[1] if self.gate else self.activation(wide[0])

    def narrow(self, wide: list[Tensor]) -> Tensor:
        written = self.down(self.hidden(wide))
        return self.out_norm(written) if self.out_norm else written


class _RmsProjection(torch.autograd.Function):
    """An RMS norm, then fixed weights: [B, heads, T, d_model] → [B, heads, T, d_head].

    The streams are a patched run's largest tensors, and autograd would make five more of them.
    """

    @staticmethod
    def forward(ctx: Any, streams: Tensor, weight: Tensor, norm: Norm) -> Tensor:
        scale = norm.inverse_rms(streams)
        projected = torch.einsum("bhtd,hed->bhte", streams, weight) * scale
        ctx.save_for_backward(streams, weight, scale, projected)
        return projected

    @staticmethod
    def backward(ctx: Any, arriving: Tensor) -> tuple[Tensor, None, None]:
        streams, weight, scale, projected = ctx.saved_tensors
        along = (arriving * projected).sum(-1, keepdim=True) * scale.square() / streams.shape[-1]
        return ((arriving * scale) @ weight).addcmul_(streams, along, value=-1), None, None


@dataclass(frozen=True)
class Projection:
    """The q, k or v projection. Grouped key/value heads stay grouped: no weight is stored twice."""

    weight: Tensor  # [heads, d_head, d_model]
    bias: Tensor | None  # [heads, d_head]

    def __call__(self, normed: Tensor) -> Tensor:
        """[B, T, d_model] → [B, heads, T, d_head]"""
        projected = linear(normed, self.weight.flatten(0, 1)).float()
        projected = projected if self.bias is None else projected + self.bias.flatten()
        return projected.unflatten(-1, self.weight.shape[:2]).transpose(1, 2)

    def per_head(self, streams: Tensor, norm: Norm, heads: Tensor, every: bool) -> Tensor:
        """Project each head's own stream: [B, chosen, T, d_model] → [B, chosen, T, d_head]."""
        # With every head chosen, each group meets its weights where they are, with no copy.
        weight = self.weight if every else self.weight[heads]
        grouped = streams.unflatten(1, (len(weight), -1))
        if norm.bias is None and norm.dtype == streams.dtype:
            projected = _RmsProjection.apply(grouped.flatten(2, 3), weight * norm.gain, norm)
        else:
            projected = torch.einsum("bhgtd,hed->bhgte", norm(grouped), weight)
        projected = projected.reshape(*streams.shape[:3], -1).float()
        return projected if self.bias is None else projected + self.bias[heads, None]


@dataclass(frozen=True)
class Layer:
    index: int
    attention_norm: Norm
    projections: tuple[Projection, ...]  # q, k, v
    head_norms: tuple[Norm, Norm] | None  # of each query and each key
    rotation: str | None  # which of a frame's rotations applies
    window: int | None
    score_scale: float
    score_cap: float | None
    out: Linear
    out_norm: Norm | None  # of the heads' sum, before it joins the stream
    mlp: Mlp

    @property
    def heads(self) -> int:
        return len(self.projections[0].weight)

    @property
    def group(self) -> int:
        """How many query heads share a key/value head."""
        return self.heads // len(self.projections[1].weight)

    def project(self, streams: Tensor, heads: Tensor) -> list[Tensor]:
        """q, k and v, each [B, chosen, T, d_head], from the streams of `HeadInputs`."""
        norm = self.attention_norm
        if streams.ndim == 4:
            stored = heads, *[heads // self.group] * 2
            ports = zip(self.projections, streams.chunk(3, dim=1), stored, strict=True)
            every = len(heads) == self.heads
            return [each.per_head(own, norm, rows, every) for each, own, rows in ports]
        return self.ungrouped(norm(streams))

    def ungrouped(self, normed: Tensor) -> list[Tensor]:
        """Project with shared heads repeated, so each query head has its own k and v gradient."""
        q, *grouped = (projection(normed) for projection in self.projections)
        return [q, *(x.repeat_interleave(self.group, 1) if self.group > 1 else x for x in grouped)]

    def attend(self, q: Tensor, k: Tensor, v: Tensor, frame: Frame, heads: Tensor) -> list[Tensor]:
        """The chosen heads' outputs and their rotated keys. All are [B, chosen, T, d_head]."""
        q, keys, values = self.placed(*self.normed(q, k), v, frame, heads)
        if self.score_cap:
            outputs = self.pattern(q, keys, frame) @ values
        else:
            mask = frame.within(self.window)
            outputs = F.scaled_dot_product_attention(q, keys, values, mask, scale=self.score_scale)
        return [outputs.to(self.out.weight.dtype), keys[:, :, -k.shape[2] :]]

    def normed(self, q: Tensor, k: Tensor) -> tuple[Tensor, Tensor]:
        norms = self.head_norms
        return (norms[0].in_float32(q), norms[1].in_float32(k)) if norms else (q, k)

    def placed(self, q: Tensor, k: Tensor, v: Tensor, frame: Frame, heads: Tensor) -> list[Tensor]:
        """Rotated, and with the past's keys and values before their own."""
        if rotation := frame.rotations.get(self.rotation):
            q, k = _rotate(q, *rotation), _rotate(k, *rotation)
        if frame.past is None:
            return [q, k, v]
        past = frame.past[self.index]
        stored = heads // (self.heads // len(past.keys))  # the past may be grouped or not
        keys, values = (tensor[stored].expand(len(q), -1, -1, -1) for tensor in past)
        return [q, torch.cat([keys, k], dim=2), torch.cat([values, v], dim=2)]

    def capped(self, scores: Tensor) -> Tensor:
        return self.score_cap * torch.tanh(scores / self.score_cap) if self.score_cap else scores

    def pattern(self, q: Tensor, keys: Tensor, frame: Frame) -> Tensor:
        """Return the attention weights, from what `placed` gives: [B, chosen, T, past + T]."""
        scores = self.capped(q @ keys.mT * self.score_scale)
        return (scores + frame.within(self.window)).softmax(-1)

    def rescale(self, outputs: Tensor) -> Tensor:
        """Scale each head's output as an `out_norm` scales the sum of all of them."""
        if not self.out_norm:
            return outputs
        scale = self.out_norm.inverse_rms(self.project_out(outputs).float())
        return (outputs * scale[:, None]).to(outputs.dtype)

    def write(self, outputs: Tensor) -> Tensor:
        """Return what all heads add to the stream: [B, heads, T, d_head] → [B, T, d_model]."""
        return self._with_gain(self.project_out(outputs))

    def write_per_head(self, outputs: Tensor, heads: Tensor | slice = slice(None)) -> Tensor:
        """Return each head's own write, with no bias: [B, chosen, T, d_head] → [..., d_model]."""
        weight = self.out.weight.unflatten(1, (self.heads, -1))
        weight = weight if outputs.shape[1] == self.heads else weight[:, heads]
        return self._with_gain(torch.einsum("bhte,dhe->bhtd", outputs, weight))

    def project_out(self, outputs: Tensor) -> Tensor:
        return self.out(outputs.transpose(1, 2).flatten(2))

    def _with_gain(self, written: Tensor) -> Tensor:
        return written * self.out_norm.gain if self.out_norm else written


def _rotate(heads: Tensor, cosines: Tensor, signed_sines: Tensor) -> Tensor:
    width = cosines.shape[-1]
    if width < heads.shape[-1]:  # Pythia turns only the first dimensions
        turned = _rotate(heads[..., :width], cosines, signed_sines)
        return torch.cat([turned, heads[..., width:]], dim=-1)
    return heads * cosines + heads.roll(width // 2, dims=-1) * signed_sines
