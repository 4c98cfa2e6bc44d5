"""`secant`: the clean run, with each non-linear step linearised between it and the corrupted run.

One backward pass then gives gradients that carry every change exactly, so the scores of the edges
that leave `input` add up to the gap.

Where a pair's lengths differ, a head's corrupted output is not quite what it makes of its
corrupted inputs, since those have been moved to the clean prompt's positions. The remainder is the
effect of where the tokens sit. That belongs to `input`, and is added to its edge into the key.
"""

from copy import copy
from dataclasses import dataclass, field, replace

import torch
from torch import Tensor

from privacy_circuits.attribution import secant_rules as rules
from privacy_circuits.attribution.batches import Batch, CorruptedLayer
from privacy_circuits.attribution.forward import Trace
from privacy_circuits.attribution.layers import Frame, Layer, Mlp
from privacy_circuits.attribution.metrics import measure_normed
from privacy_circuits.attribution.network import Network
from privacy_circuits.circuits.variants import Variant


@dataclass(frozen=True)
class SecantMlp(Mlp):
    corrupted: CorruptedLayer

    def __call__(self, stream: Tensor) -> Tensor:
        wide0, dtype = self.corrupted.mlp_wide, self.norm.dtype
        wide = self.widen(rules.normalised(self.norm, stream, self.corrupted.mlp_in).to(dtype))
        hidden = rules.elementwise(self.activation, wide[0], wide0[0])
        if self.gate:
            hidden = rules.product(hidden, self.activation(wide0[0]), wide[1], wide0[1])
        written = self.down(hidden.to(dtype))
        if self.out_norm:
            written0 = self.down(self.hidden(wide0))
            return rules.normalised(self.out_norm, written, written0).to(dtype)
        return written


@dataclass(frozen=True)
class SecantLayer(Layer):
    corrupted: CorruptedLayer
    # What the heads make of their corrupted inputs, before `rescale`; `attend` leaves it here.
    outputs0: list[Tensor] = field(default_factory=list)

    def project(self, streams: Tensor, heads: Tensor) -> list[Tensor]:
        norm = self.attention_norm
        normed = rules.normalised(norm, streams, self.corrupted.attention_in)
        return self.ungrouped(normed.to(norm.dtype))

    def attend(self, q: Tensor, k: Tensor, v: Tensor, frame: Frame, heads: Tensor) -> list[Tensor]:
        q0, k0, v0 = (port[None] for port in self.corrupted.ports)
        if self.head_norms:
            q, k = map(rules.normalised, self.head_norms, (q, k), (q0, k0))
        q, keys, values = self.placed(q, k, v, frame, heads)
        q0, keys0, values0 = self.placed(*self.normed(q0, k0), v0, frame, heads)
        scores = rules.product(q, q0, keys.mT, keys0.mT, torch.matmul) * self.score_scale
        scores0 = q0 @ keys0.mT * self.score_scale
        if self.score_cap:
            scores, scores0 = rules.elementwise(self.capped, scores, scores0), self.capped(scores0)
        mask = frame.within(self.window)
        pattern, pattern0 = rules.softmax(scores, scores0, mask), (scores0 + mask).softmax(-1)
        self.outputs0[:] = [(pattern0 @ values0).to(self.out.weight.dtype)]
        outputs = rules.product(pattern, pattern0, values, values0, torch.matmul)
        return [outputs.to(self.out.weight.dtype), keys[:, :, -k.shape[2] :]]

    def rescale(self, outputs: Tensor) -> Tensor:
        if not (norm := self.out_norm):
            return outputs
        total, total0 = (self.project_out(x).float() for x in (outputs, *self.outputs0))
        scale, scale0 = rules.inverse_rms(norm, total, total0), norm.inverse_rms(total0)
        scaled = rules.product(outputs, self.outputs0[0], scale[:, None], scale0[:, None])
        return scaled.to(outputs.dtype)

    def at_ports(self, trace: Trace, gradients: list[Tensor]) -> list[Tensor]:
        """Return the gradient at each head's view of the stream: 3 × [heads, T, d_model]."""
        stream, results = trace.attention_in[0], []
        for projection, gradient in zip(self.projections, gradients, strict=True):
            weight = projection.weight.float()  # a group's heads go through it as more rows
            direct = gradient.float().reshape(len(weight), -1, weight.shape[1]) @ weight
            both = stream, self.corrupted.attention_in, direct.view(self.heads, *stream.shape)
            results.append(rules.normalised_transposed(self.attention_norm, *both))
        return results

    def from_positions(self, at_outputs: Tensor) -> Tensor:
        """Return the effect of what no edge accounts for: [heads]."""
        remainder = Layer.rescale(self, *self.outputs0).float() - self.corrupted.head_out
        return (at_outputs * remainder).sum((0, 2, 3))


def linearised(network: Network, batch: Batch) -> Network:
    """Linearise the model between the two runs of a batch that was prepared `for_secant`."""
    twin = copy(network)
    twin.layers = []
    for layer, corrupted in zip(network.layers, batch.corrupted, strict=True):
        mlp = SecantMlp(**vars(layer.mlp), corrupted=corrupted)
        fields = vars(replace(layer, mlp=mlp))
        twin.layers.append(SecantLayer(**fields, corrupted=corrupted))
    return twin


def objective(network: Network, batch: Batch, final: Tensor, variant: Variant) -> Tensor:
    """A number whose gradient starts the backward pass. `final` is [1, T, d_model].

    One that follows the stream starts along the change of the normalised last position, scaled to
    the pair's gap.
    """
    labels, norm = batch.labels, network.final_norm
    clean, corrupted = final[0, labels.read_at], batch.corrupted_final[labels.read_at]
    read, read0 = rules.normalised(norm, clean, corrupted), norm.in_float32(corrupted)

    def metric(points: Tensor) -> Tensor:
        return measure_normed(network, variant.metric, points, labels, read.detach())

    gradient, chord = rules.chord_gradient(metric, read, read0), read.detach() - read0
    if variant.traits.follows_stream:
        gap, last = (gradient * chord).flatten(1).sum(-1), chord[:, 0, 0]
        return ((read[:, 0, 0] * last).sum(-1) * gap / last.square().sum(-1).clamp(min=1e-12)).sum()
    return (gradient * read).sum()
