"""Attention in bfloat16, for a fit. Its rounding is far below the noise of a step's gradient."""

from copy import copy

import torch
import torch.nn.functional as F
from torch import Tensor

from privacy_circuits.attribution.layers import Frame, Layer
from privacy_circuits.attribution.network import Network


class _QuickLayer(Layer):
    def attend(self, q: Tensor, k: Tensor, v: Tensor, frame: Frame, heads: Tensor) -> list[Tensor]:
        q, keys, values = self.placed(*self.normed(q, k), v, frame, heads)
        # What all keys share moves no attention, and a large bias would round the rest away.
        centred = keys - keys.detach().mean(2, keepdim=True)
        q, centred, values, mask = (
            x.bfloat16() for x in (q, centred, values, frame.within(self.window))
        )
        if q.is_cpu:  # where the fused kernel takes twice as long
            scores = torch.baddbmm(mask, q[0], centred[0].mT, alpha=self.score_scale)
            outputs = (scores.softmax(-1) @ values[0])[None]
        else:
            outputs = F.scaled_dot_product_attention(
                q, centred, values, mask, scale=self.score_scale
            )
        return [outputs, keys[:, :, -k.shape[2] :]]


def with_quick_attention(network: Network) -> Network:
    """Return a copy for one run at a time. A network in float32 stays exact."""
    twin = copy(network)
    if network.dtype == torch.bfloat16:
        twin.layers = [
            layer if layer.score_cap else _QuickLayer(**vars(layer)) for layer in network.layers
        ]
    return twin
