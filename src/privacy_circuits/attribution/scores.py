"""Edge scores: score(u → v) = Σ over positions of (z_u − z'_u) · g_v.

For each batch of pairs:

1. Run every interpolation point that any method needs as one batch. The last is the clean run.
2. Write each source's clean − corrupted output into one [sources, T × d_model] matrix.
3. For each metric, take one backward pass to the q, k and v projections' outputs, the MLPs' inputs
   and the final stream. No head ever gets its own copy of the stream.
4. For each method, carry each head's gradient back through its weights and the norm in closed
   form, summing over the points first, and multiply by the matrix once per layer.
"""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor

from privacy_circuits.attribution.alignment import Pairs
from privacy_circuits.attribution.batches import Batch, prepare, run_opening
from privacy_circuits.attribution.forward import Plain, Trace, forward
from privacy_circuits.attribution.layers import Layer
from privacy_circuits.attribution.metrics import measure, simplest_equal
from privacy_circuits.attribution.network import Network
from privacy_circuits.circuits.variants import Variant
from privacy_circuits.errors import UserError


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
        self.metrics = list(dict.fromkeys(variant.metric for variant in self.variants))
        self.teacher_forced = "logprob-diff" in self.metrics
        paths = [variant.traits.path(steps) for variant in self.variants]
        points = sorted(set().union(*paths))
        self.points = network.tensor(np.array(points, np.float32))
        self.weights = network.tensor(  # [variants, points]
            np.array([[path.get(point, 0) for point in points] for path in paths], np.float32)
        )
        self.batcher = network.batcher(network.memory.scoring_per_token(len(points)))

    def total(
        self, pairs: Pairs, advance: Callable[[int], object] = lambda pairs: None
    ) -> np.ndarray:
        """[variants, edges]: the scores summed over the pairs."""

        def run(chunk: Pairs) -> Tensor:
            scores = self.score_batch(chunk)
            advance(len(chunk))
            return scores

        pairs = sorted(pairs, key=lambda pair: pair.corrupted)  # neighbours share the most
        costs = [pair.unshared_tokens(self.teacher_forced) for pair in pairs]
        batches = self.batcher.map(run, pairs, costs)
        total = next(batches)
        for scores in batches:
            total += scores
        summed = total.cpu().numpy()[:, self.network.graph.is_edge][self.rows]
        if not np.isfinite(summed).all():
            raise UserError("The model gave scores that are not finite. Try the dtype float32.")
        return summed

    def score_batch(self, pairs: Pairs) -> Tensor:
        """[distinct variants, targets, sources]. Nothing here waits for the device."""
        network, graph = self.network, self.network.graph
        batch = prepare(network, self.opening, pairs, self.teacher_forced)
        scores = batch.clean_input.new_zeros(len(self.variants), graph.n_targets, graph.n_sources)
        with network.fast_float32(), torch.enable_grad():
            taps, final, differences = self._forward(batch)
            tensors = [tensor for tap in taps for tensor in (*tap.attended.ports, tap.mlp_in)]
            for metric in self.metrics:
                value = measure(network, metric, final, batch.labels, final[-1].detach())
                again = metric != self.metrics[-1]
                gradients = torch.autograd.grad(value.sum(), [*tensors, final], retain_graph=again)
                for row, variant in enumerate(self.variants):
                    if variant.metric == metric:
                        self._fill(scores[row], self.weights[row], taps, gradients, differences)
        return scores

    def _forward(self, batch: Batch) -> tuple[list[Trace], Tensor, Tensor]:
        network, graph = self.network, self.network.graph
        differences = batch.clean_input.new_empty(graph.n_sources, *batch.clean_input.shape)
        differences[0] = batch.clean_input - batch.corrupted_input
        inputs = torch.lerp(batch.corrupted_input, batch.clean_input, self.points[:, None, None])
        taps = []

        def tap(layer: Layer, trace: Trace) -> None:
            taps.append(trace)
            first, mlp = graph.first_head(layer.index), graph.mlp(layer.index)
            corrupted = batch.corrupted[layer.index]
            in_head_space = trace.attended.outputs.detach()[-1:] - corrupted.head_out
            differences[first:mlp] = layer.write_per_head(in_head_space)[0]
            differences[mlp] = trace.mlp_out.detach()[-1].float() - corrupted.mlp_out

        final = forward(network, batch.frame, Plain(network, inputs.requires_grad_(), tap))
        return taps, final, differences.flatten(1)

    @torch.no_grad()
    def _fill(
        self,
        scores: Tensor,
        weights: Tensor,
        taps: Sequence[Trace],
        gradients: Sequence[Tensor],
        differences: Tensor,
    ) -> None:
        graph = self.network.graph
        for layer, tap in zip(self.network.layers, taps, strict=True):
            *at_ports, at_mlp = gradients[4 * layer.index : 4 * layer.index + 4]
            rows, reach = graph.layer_targets(layer.index), graph.mlp(layer.index)
            at_heads = _port_gradients(layer, tap, at_ports, weights)
            at_targets = torch.cat([*at_heads, _mean(at_mlp, weights)[None]])
            # This also pairs the ports with their own layer's heads; those are not edges.
            scores[rows, :reach] = at_targets.flatten(1) @ differences[:reach].T
        scores[-1] = differences @ _mean(gradients[-1], weights).flatten()


def _mean(per_point: Tensor, weights: Tensor) -> Tensor:
    return torch.tensordot(weights, per_point, dims=1)


def _port_gradients(
    layer: Layer, tap: Trace, gradients: Sequence[Tensor], weights: Tensor
) -> list[Tensor]:
    """For q, k and v, [heads, T, d_model]: the gradient at each head's own view of the stream.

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
