"""Matrix multiplication with a model's weights, through oneDNN on the CPUs where that is quicker.

PyTorch gives float32 products to MKL, which has half of oneDNN's speed on AMD's Zen 5. On Zen 4
there is little to gain. PyTorch's own switch is for the whole process, and slows attention.
Edge scores' products are left alone: each layer's has another shape, and so needs another kernel.
"""

from functools import cache
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

_LEAST_ROWS, _LEAST_WEIGHTS = 8, 2**16  # smaller products do not repay the making of a kernel


@cache
def prefers_onednn() -> bool:
    cpu = torch.cpu.get_capabilities()
    is_zen_5 = "AMD" in cpu.get("cpu_name", "") and bool(cpu.get("avx512_vp2intersect"))
    return is_zen_5 and torch.backends.mkldnn.is_available()


def has_bfloat16(device: torch.device) -> bool:
    """Tell whether a device has bfloat16 instructions. A CPU without them is far slower in it."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    cpu = torch.cpu.get_capabilities()
    return device.type == "cpu" and bool(cpu.get("avx512_bf16") or cpu.get("amx_bf16"))


def linear(inputs: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`F.linear`, to within rounding."""
    if not (
        prefers_onednn()
        and inputs.is_cpu
        and inputs.dtype == weight.dtype == torch.float32
        and inputs.shape[:-1].numel() >= _LEAST_ROWS
        and weight.numel() >= _LEAST_WEIGHTS
        # With gaps, as in a slice of a fused projection, oneDNN is a thousand times slower.
        and (weight.is_contiguous() or weight.T.is_contiguous())
        and not (weight.requires_grad or torch.is_autocast_enabled("cpu"))
    ):
        return F.linear(inputs, weight, bias)
    product = _FixedWeight.apply(inputs, weight)
    return product if bias is None else product + bias


class _FixedWeight(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, inputs: Tensor, weight: Tensor) -> Tensor:
        ctx.save_for_backward(weight)
        return torch.ops.mkldnn._linear_pointwise(inputs, weight, None, "none", [], "")

    @staticmethod
    def backward(ctx: Any, arriving: Tensor) -> tuple[Tensor, None]:
        return linear(arriving, ctx.saved_tensors[0].T), None


class _QuickLinear(torch.nn.Linear):
    def forward(self, input: Tensor) -> Tensor:
        return linear(input, self.weight, self.bias)


def use_fast_matmul(model: torch.nn.Module) -> None:
    """Use oneDNN in each plain linear layer, which keeps its weights, its name and its hooks."""
    for module in model.modules():
        if type(module) is torch.nn.Linear and prefers_onednn():
            module.__class__ = _QuickLinear
