"""Edge scores: score(u → v) = Σ over positions of (z_u − z'_u) · g_v.

For each batch of pairs:

1. Run every interpolation point that any method needs as one batch. The last is the clean run.
2. Write each source's clean − corrupted output into one [sources, T × d_model] matrix.
3. For each metric, take one backward pass to the q, k and v projections' outputs, the MLPs' inputs
   and the final stream. No head ever gets its own copy of the stream.
4. For each method, carry each head's gradient back through its weights and the norm in closed
   form, summing over the points first, and multiply by the matrix once per layer.

`secant` does the same with one run, through the linear maps of `secant.py`.
"""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from privacy_circuits.attribution import secant
from privacy_circuits.attribution.alignment import Pairs
from privacy_circuits.attribution.batches import Batch, prepare, run_opening
from privacy_circuits.attribution.forward import Plain, Trace, forward
from privacy_circuits.attribution.layers import Layer
from privacy_circuits.attribution.metrics import measure, simplest_equal
from privacy_circuits.attribution.network import Network
from privacy_circuits.circuits.variants import Variant
from privacy_circuits.errors import UserError
from privacy_circuits.models.workers import map_slices


class Scorer:
    """Scores any subset of a task's pairs; the pairs given here fix what they all share."""

    def __init__(
        self, network: Network, pairs: Pairs, variants: Sequence[Variant], steps: int = 5
    ) -> None:
        self.network = network
        self.opening = run_opening(network, pairs)
        equals = [Variant(method, simplest_equal(metric, pairs)) for method, metric in variants]
        self.variants = list(dict.fromkeys(equals))
        self.rows = [self.variants.index(variant) for variant in equals]
        self.teacher_forced = any(variant.metric == "logprob-diff" for variant in self.variants)
        paths = {v: path(steps) for v in self.variants if (path := v.traits.path)}
        points = sorted(set().union(*paths.values()))
        self.points = network.tensor(np.array(points, np.float32))
        self.weights = {  # of each point
            variant: network.tensor(np.array([path.get(point, 0) for point in points], np.float32))
            for variant, path in paths.items()
        }
        # A secant run saves about as much for its backward pass as two points do.
        self.has_secant = len(paths) < len(self.variants)
        held = max(len(points), 2 * self.has_secant)
        self.batcher = network.batcher(network.memory.scoring_per_token(held))

    def total(
        self, pairs: Pairs, advance: Callable[[int], object] = lambda pairs: None
    ) -> np.ndarray:
        """Return the scores summed over the pairs: [variants, edges]."""

        def run(chunk: Pairs) -> Tensor:
            scores = self.score_batch(chunk)
            advance(len(chunk))
            return scores

        pairs = sorted(pairs, key=lambda pair: pair.corrupted)  # neighbours share the most
        costs = [pair.unshared_tokens(self.teacher_forced) for pair in pairs]

        def of_lane(share: slice) -> Tensor:
            return reduce(Tensor.add_, self.batcher.map(run, pairs[share], costs[share]))

        total = reduce(Tensor.add_, map_slices(of_lane, len(pairs), self.network.device))
        summed = total.cpu().numpy()[:, self.network.graph.is_edge][self.rows]
        if not np.isfinite(summed).all():
            raise UserError("The model gave scores that are not finite. Try the dtype float32.")
        return summed

    def score_batch(self, pairs: Pairs) -> Tensor:
        """Score one batch, with no wait for the device: [distinct variants, targets, sources]."""
        network, graph = self.network, self.network.graph
        batch = prepare(network, self.opening, pairs, self.teacher_forced, self.has_secant)
        scores = batch.clean_input.new_zeros(len(self.variants), graph.n_targets, graph.n_sources)
        by_variant = dict(zip(self.variants, scores, strict=True))
        with network.fast_float32(), torch.enable_grad():
            if self.weights:
                self._along_paths(batch, {v: by_variant.pop(v) for v in self.weights})
            if by_variant:
                self._by_secant(batch, by_variant)
        return scores

    def _along_paths(self, batch: Batch, scores: dict[Variant, Tensor]) -> None:
        inputs = torch.lerp(batch.corrupted_input, batch.clean_input, self.points[:, None, None])
        run = _TappedRun(self.network, batch, inputs)
        metrics = list(dict.fromkeys(variant.metric for variant in scores))
        for metric in metrics:
            value = measure(self.network, metric, run.final, batch.labels, run.final[-1].detach())
            gradients = run.gradients(value.sum(), again=metric != metrics[-1])
            for variant in (variant for variant in scores if variant.metric == metric):
                weights = self.weights[variant]
                at_ports = partial(_port_gradients, weights=weights)
                run.fill(scores[variant], gradients, at_ports, partial(_mean, weights=weights))

    def _by_secant(self, batch: Batch, scores: dict[Variant, Tensor]) -> None:
        network = secant.linearised(self.network, batch)
        run = _TappedRun(network, batch, batch.clean_input[None].clone())
        for variant, matrix in scores.items():
            value = secant.objective(network, batch, run.final, variant)
            gradients = run.gradients(value, again=variant != list(scores)[-1])
            run.fill(matrix, gradients, secant.SecantLayer.at_ports, lambda only: only[0])
            for layer, at_layer in zip(network.layers, gradients.layers, strict=True):
                keys = network.graph.layer_targets(layer.index).start + layer.heads
                assert isinstance(layer, secant.SecantLayer)
                matrix[keys : keys + layer.heads, 0] += layer.from_positions(at_layer.outputs)


class _AtLayer(NamedTuple):
    q: Tensor
    k: Tensor
    v: Tensor
    outputs: Tensor
    mlp_in: Tensor


class _Gradients(NamedTuple):
    layers: list[_AtLayer]
    final: Tensor


class _TappedRun:
    """A forward pass from [points, T, d_model], of which the last is the clean run."""

    def __init__(self, network: Network, batch: Batch, inputs: Tensor) -> None:
        self.network, graph = network, network.graph
        self.traces: list[Trace] = []
        differences = batch.clean_input.new_empty(graph.n_sources, *batch.clean_input.shape)
        differences[0] = batch.clean_input - batch.corrupted_input

        def tap(layer: Layer, trace: Trace) -> None:
            self.traces.append(trace)
            first, mlp = graph.first_head(layer.index), graph.mlp(layer.index)
            corrupted = batch.corrupted[layer.index]
            in_head_space = trace.attended.outputs.detach()[-1:] - corrupted.head_out
            differences[first:mlp] = layer.write_per_head(in_head_space)[0]
            differences[mlp] = trace.mlp_out.detach()[-1].float() - corrupted.mlp_out

        self.final = forward(network, batch.frame, Plain(network, inputs.requires_grad_(), tap))
        self.differences = differences.flatten(1)

    def gradients(self, value: Tensor, again: bool) -> _Gradients:
        taps = [x for t in self.traces for x in (*t.attended.ports, t.attended.outputs, t.mlp_in)]
        *found, final = torch.autograd.grad(value, [*taps, self.final], retain_graph=again)
        return _Gradients([_AtLayer(*found[n : n + 5]) for n in range(0, len(found), 5)], final)

    @torch.no_grad()
    def fill(
        self, scores: Tensor, gradients: _Gradients, at_ports: Callable, mean: Callable
    ) -> None:
        """`at_ports` carries gradients back to the stream, and `mean` takes one over the points."""
        graph = self.network.graph
        for layer, trace, at in zip(
            self.network.layers, self.traces, gradients.layers, strict=True
        ):
            rows, reach = graph.layer_targets(layer.index), graph.mlp(layer.index)
            at_targets = torch.cat([*at_ports(layer, trace, at[:3]), mean(at.mlp_in)[None]])
            # This also pairs the ports with their own layer's heads; those are not edges.
            scores[rows, :reach] = at_targets.flatten(1) @ self.differences[:reach].T
        scores[-1] = self.differences @ mean(gradients.final).flatten()


def _mean(per_point: Tensor, weights: Tensor) -> Tensor:
    return torch.tensordot(weights, per_point, dims=1)


def _port_gradients(
    layer: Layer, tap: Trace, gradients: Sequence[Tensor], weights: Tensor
) -> list[Tensor]:
    """Return the gradient at each head's view of the stream: 3 × [heads, T, d_model].

    With x the (centred) stream, s its inverse RMS, γ the gain, W a head's weights, g its gradient
    and y = s·W(γ ⊙ x) its output without biases: ∂/∂x = s·centre(γ ⊙ Wᵀg) − x·s²(g·y)/d.
    """
    norm = layer.attention_norm
    stream = norm.centre(tap.attention_in)  # [points, T, d_model]
    scale = norm.inverse_rms(stream)  # [points, T, 1]
    weighted_scale = (weights[:, None, None] * scale)[:, None]  # [points, 1, T, 1]
    results = []
    for projection, output, gradient in zip(
        layer.projections, tap.attended.ports, gradients, strict=True
    ):
        weight = projection.weight.float()  # [stored heads, d_head, d_model]
        offset = weight.new_zeros(weight.shape[:2]) if norm.bias is None else weight @ norm.bias
        if projection.bias is not None:
            offset = offset + projection.bias
        offset = offset.repeat_interleave(layer.heads // len(weight), dim=0)[:, None]
        scaled = gradient * weighted_scale  # [points, heads, T, d_head], float32
        # The query heads of one group share weights, so they go through them as more rows.
        direct = scaled.sum(0).reshape(len(weight), -1, weight.shape[1]) @ weight
        direct = norm.centre(direct.view(layer.heads, *stream.shape[1:]).mul_(norm.gain))
        along = (scaled * (output - offset)).sum(-1) * scale.transpose(1, 2) / stream.shape[-1]
        results.append(direct.sub_(torch.einsum("kht,ktd->htd", along, stream)))
    return results
