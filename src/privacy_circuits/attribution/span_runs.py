"""Span circuits. A head's output at a token is a sum over the spans that it attends to.

A unit is one term of that sum at the tokens of one span: this head reads there and writes here. An
MLP reads where it writes. Arrays of units are [layers, heads + 1, read spans, written spans], with
each layer's MLP after its heads. Units outside a circuit carry their corrupted values.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from privacy_circuits.attribution import secant
from privacy_circuits.attribution.batches import Opening, prepare
from privacy_circuits.attribution.forward import Attended, Plain, forward
from privacy_circuits.attribution.layers import Frame, Layer
from privacy_circuits.attribution.metrics import measure
from privacy_circuits.attribution.network import Network
from privacy_circuits.attribution.spans import SpannedPair
from privacy_circuits.circuits.variants import Metric, Variant
from privacy_circuits.models.tree import TokenTree


class Sighting(NamedTuple):
    """What one pair shows of the units."""

    scores: np.ndarray  # [units]: each one's whole effect, by the secant
    attention: np.ndarray  # [layers, heads, written spans, prompt], averaged over a span's tokens
    changes: np.ndarray  # [layers, heads, written spans, d_head]: clean − corrupted, likewise
    mlp_changes: np.ndarray  # [layers, written spans, d_model]


class _BySpan(Plain):
    """A plain run that keeps each layer's pattern, its terms, and its nodes' outputs."""

    def __init__(self, network: Network, embedded: Tensor, frame: Frame, spans: Tensor) -> None:
        super().__init__(network, embedded)
        self.frame, self.spans = frame, spans  # [past + T, spans], one-hot
        self.patterns: list[Tensor] = []
        self.terms: list[Tensor] = []  # [B, heads, T, spans, d_head]
        self.outputs: list[Tensor] = []  # the heads', the MLP's, and so on

    def edit_heads(self, layer: Layer, attended: Attended) -> Tensor:
        q, k, v = (port.detach() for port in attended.ports)
        q, keys, values = layer.placed(*layer.normed(q, k), v, self.frame, attended.heads)
        self.patterns.append(pattern := layer.pattern(q, keys, self.frame))
        by_span = (self.spans[:, :, None] * values[:, :, :, None]).flatten(3)
        self.terms.append((pattern @ by_span).unflatten(3, (self.spans.shape[1], -1)))
        self.outputs.append(attended.outputs)
        return attended.outputs

    def write_mlp(self, layer: Layer, written: Tensor) -> None:
        self.outputs.append(written)
        super().write_mlp(layer, written)


class _SpanCircuits(_BySpan):
    def __init__(self, run: "SpanRun", circuits: Tensor) -> None:
        embedded = run.batch.clean_input.expand(len(circuits), -1, -1)
        super().__init__(run.network, embedded, run.batch.frame, run.spans)
        self.run, self.inside = run, circuits.float() @ run.written.T  # [B, …, read spans, T]

    def edit_heads(self, layer: Layer, attended: Attended) -> Tensor:
        super().edit_heads(layer, attended)
        inside = self.inside[:, layer.index, :-1].mT[..., None]
        terms = torch.lerp(self.run.corrupted_terms[layer.index], self.terms.pop(), inside)
        return terms.sum(3).to(attended.outputs.dtype)

    def write_mlp(self, layer: Layer, written: Tensor) -> None:
        inside = (self.inside[:, layer.index, -1].mT * self.run.written).sum(-1, keepdim=True)
        corrupted = self.run.batch.corrupted[layer.index].mlp_out
        super().write_mlp(layer, torch.where(inside > 0, written, corrupted))


class SpanRun:
    """One pair, with its corrupted terms at the positions that the clean tokens map to."""

    @torch.no_grad()
    def __init__(
        self, network: Network, opening: Opening, spanned: SpannedPair, spans: int, metric: Metric
    ) -> None:
        pair, forced = spanned.pair, metric == "logprob-diff"
        self.network, self.metric, self.pair = network, metric, pair
        self.batch = prepare(network, opening, [pair], forced, for_secant=True)
        tree = TokenTree()
        last = tree.add(pair.corrupted)[-1]
        labels = [pair.answer[:-1], pair.foil[:-1]] if forced else []
        more = [node for label in labels for node in tree.add(label, last, share=False)]

        def one_hot(of_prompt: list[int]) -> Tensor:  # a label's tokens count as the last
            return F.one_hot(network.tensor(of_prompt + of_prompt[-1:] * len(more)), spans).float()

        embedded, frame = network.place(tree, pair.shared, self.batch.frame.past)
        corrupted = _BySpan(network, embedded[None], frame, one_hot(spanned.corrupted))
        forward(network, frame, corrupted)
        aligned = network.tensor([*pair.position_map(), *more]) - pair.shared
        self.corrupted_terms = [terms[:, :, aligned] for terms in corrupted.terms]
        self.spans = one_hot(spanned.clean)
        self.written = self.spans[pair.shared :]  # [T, spans]

    @torch.no_grad()
    def values(self, circuits: np.ndarray) -> np.ndarray:
        """Return the clean metric, the corrupted one, and then each circuit's: [2 + circuits]."""
        every = self.network.tensor(np.stack([np.ones_like(circuits[0]), *circuits]))
        final = forward(self.network, self.batch.frame, _SpanCircuits(self, every))
        streams = torch.cat([final[:1], self.batch.corrupted_final[None], final[1:]])
        values = measure(self.network, self.metric, streams, self.batch.labels, final[0])
        return values[:, 0].cpu().double().numpy()

    @torch.enable_grad()
    def sighting(self) -> Sighting:
        network, batch = secant.linearised(self.network, self.batch), self.batch
        run = _BySpan(network, batch.clean_input[None].requires_grad_(), batch.frame, self.spans)
        final = forward(network, batch.frame, run)
        value = secant.objective(network, batch, final, Variant("secant", self.metric))
        layers = self._by_layer(run, torch.autograd.grad(value, run.outputs))
        return Sighting(*(torch.stack(parts).cpu().numpy() for parts in zip(*layers, strict=True)))

    @torch.no_grad()
    def _by_layer(self, run: _BySpan, gradients: tuple[Tensor, ...]) -> Iterator[list[Tensor]]:
        mean = self.written / self.written.sum(0).clamp(min=1)
        for n, corrupted in enumerate(self.batch.corrupted):
            change = (run.terms[n] - self.corrupted_terms[n])[0]
            heads = (
                torch.einsum("htse,hte->hst", change, gradients[2 * n][0].float()) @ self.written
            )
            at_mlp = run.outputs[2 * n + 1][0].float() - corrupted.mlp_out
            mlp = torch.diag((at_mlp * gradients[2 * n + 1][0]).sum(-1) @ self.written)
            attention = mean.T @ run.patterns[n][0, :, :, : len(self.pair.clean)]
            changes = mean.T @ change.sum(2), mean.T @ at_mlp
            yield [torch.cat([heads, mlp[None]]), attention, *changes]
