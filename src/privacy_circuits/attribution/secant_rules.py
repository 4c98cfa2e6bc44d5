"""For each non-linear step, the linear map that takes its input's change to its output's change.

Every rule gets an input of the clean run and, named with a 0, the same of the corrupted run. It
returns the clean output, in float32, with that linear map as its gradient.
"""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from privacy_circuits.attribution.layers import Norm

_POINTS = 8  # of the quadrature
_SHORTEST = 0.01  # half a chord; a shorter one's slope would be rounding error


def with_gradient(value: Tensor, linear: Tensor) -> Tensor:
    return value.detach() + (linear - linear.detach())


def midpoint(x: Tensor, x0: Tensor) -> Tensor:
    return (x.detach().float() + x0.float()) / 2


def product(a: Tensor, a0: Tensor, b: Tensor, b0: Tensor, times: Callable = torch.mul) -> Tensor:
    """Δ(ab) = ā Δb + b̄ Δa, for any `times` that is linear in both."""
    a, b = a.float(), b.float()
    linear = times(a, midpoint(b, b0)) + times(midpoint(a, a0), b)
    return with_gradient(times(a.detach(), b.detach()), linear)


def elementwise(function: Callable[[Tensor], Tensor], x: Tensor, x0: Tensor) -> Tensor:
    fixed, middle = x.detach().float(), midpoint(x, x0)
    half = (fixed - middle).abs().clamp(min=_SHORTEST)
    slope = (function(middle + half) - function(middle - half)) / (2 * half)
    return with_gradient(function(fixed), slope * x)


def inverse_rms(norm: Norm, x: Tensor, x0: Tensor) -> Tensor:
    """Linearise s = 1/RMS of centred inputs, of mean square m: Δs/Δm = −s² s₀² / (s + s₀)."""
    s, s0 = norm.inverse_rms(x.detach()), norm.inverse_rms(x0)
    mean_square = 2 * (midpoint(x, x0) * x).mean(-1, keepdim=True)
    return with_gradient(s, -((s * s0) ** 2) / (s + s0) * mean_square)


def normalised(norm: Norm, x: Tensor, x0: Tensor) -> Tensor:
    x, x0 = norm.centre(x.float()), norm.centre(x0.float())
    scaled = product(x, x0, inverse_rms(norm, x, x0), norm.inverse_rms(x0)) * norm.gain
    return scaled if norm.bias is None else scaled + norm.bias


def normalised_transposed(norm: Norm, x: Tensor, x0: Tensor, gradients: Tensor) -> Tensor:
    """Carry each head's gradient back through `normalised` at once: [heads, T, d_model]."""
    x, x0 = norm.centre(x), norm.centre(x0)
    s, s0, middle = norm.inverse_rms(x), norm.inverse_rms(x0), midpoint(x, x0)
    gradients = norm.centre(gradients * norm.gain)
    along = torch.einsum("htd,td->ht", gradients, middle)[..., None] * (2 / x.shape[-1])
    return gradients.mul_((s + s0) / 2).addcmul_(along * (s * s0) ** 2 / (s + s0), -middle)


def softmax(scores: Tensor, scores0: Tensor, mask: Tensor) -> Tensor:
    """Δp = L ⊙ (ΔS − ΣLΔS / ΣL), where L is the logarithmic mean of p and p₀."""
    log, log0 = ((s.detach() + mask).log_softmax(-1) for s in (scores, scores0))
    apart = (log - log0).nan_to_num(0).abs().clamp(min=1e-12)
    mean = torch.maximum(log, log0).exp() * -torch.expm1(-apart) / apart
    shift = (mean * scores).sum(-1, keepdim=True) / mean.sum(-1, keepdim=True)
    return with_gradient(log.exp(), mean * (scores - shift))


@torch.enable_grad()
def chord_gradient(function: Callable[[Tensor], Tensor], x: Tensor, x0: Tensor) -> Tensor:
    """Return the mean gradient along the chord, of a function from [B, pairs, ...] to [B, pairs].

    What that still misses of a pair's change, as at a maximum's kink, is added along the chord.
    """
    places, weights = (x.new_tensor(part) / 2 for part in np.polynomial.legendre.leggauss(_POINTS))
    between = torch.lerp(x0, x.detach(), (places + 0.5).view(-1, *[1] * x.ndim))
    points = torch.cat([x.detach()[None], x0[None], between]).requires_grad_()
    values = function(points)
    gradient = torch.autograd.grad((weights @ values[2:]).sum(), points)[0].sum(0).flatten(1)
    chord = (x.detach() - x0).flatten(1)
    missed = (values[0] - values[1]).detach() - (gradient * chord).sum(-1)
    along = missed / chord.square().sum(-1).clamp(min=1e-12)
    return (gradient + along[:, None] * chord).view_as(x)
