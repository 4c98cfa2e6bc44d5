"""Reads the engine's layers from a `TransformerBridge`. Here the model families differ."""

from typing import Any

import torch
from torch import Tensor
from transformers.pytorch_utils import Conv1D

from privacy_circuits.attribution.layers import Layer, Norm, Projection
from privacy_circuits.models.shape import Shape


def read_layer(index: int, block: Any, shape: Shape, config: Any) -> Layer:
    attention, post_norms = block.attn, shape.post_norms
    out_weight, out_bias = _linear_weights(attention.o)
    head_norms, mlp = None, block.mlp
    if shape.family in ("qwen3", "gemma3_text"):
        head_norms = read_norm(attention.q_norm, shape), read_norm(attention.k_norm, shape)
    if post_norms:
        mlp = torch.nn.Sequential(block.mlp, block.ln2_post.original_component)
    capped = shape.family == "gemma2"
    return Layer(
        index=index,
        attention_norm=read_norm(block.ln1, shape),
        projections=_projections(attention, shape),
        head_norms=head_norms,
        rotation=config.layer_types[index] if shape.family == "gemma3_text" else None,
        score_scale=getattr(config, "query_pre_attn_scalar", shape.d_head) ** -0.5,
        score_cap=config.attn_logit_softcapping if capped else None,
        out_weight=out_weight,
        out_bias=out_bias,
        out_norm=read_norm(block.ln1_post, shape) if post_norms else None,
        mlp_norm=read_norm(block.ln2, shape),
        mlp=mlp,
    )


def read_norm(bridge: Any, shape: Shape) -> Norm:
    norm = bridge.original_component
    gain, dtype = norm.weight.detach().float(), norm.weight.dtype
    if isinstance(norm, torch.nn.LayerNorm):
        return Norm(gain, norm.bias.detach().float(), norm.eps, dtype)
    if shape.family.startswith("gemma"):  # which stores its gains less 1
        return Norm(1 + gain, None, norm.eps, dtype)
    return Norm(gain, None, norm.variance_epsilon, dtype)


def _projections(attention: Any, shape: Shape) -> tuple[Projection, ...]:
    def by_head(tensor: Tensor, port: int) -> Tensor:
        if shape.family == "gpt_neox":  # one matrix holds each head's q, k and v in turn
            return tensor.unflatten(0, (-1, 3, shape.d_head))[:, port].contiguous()
        return tensor.unflatten(0, (-1, shape.d_head))

    names = ["qkv"] * 3 if shape.family == "gpt_neox" else "qkv"
    stored = [_linear_weights(getattr(attention, name)) for name in names]
    return tuple(
        Projection(by_head(weight, port), None if bias is None else by_head(bias, port))
        for port, (weight, bias) in enumerate(stored)
    )


def _linear_weights(bridge: Any) -> tuple[Tensor, Tensor | None]:
    """[out, in] and [out], as views of the model's own tensors."""
    module = bridge.original_component
    weight = module.weight.T if isinstance(module, Conv1D) else module.weight
    return weight.detach(), None if module.bias is None else module.bias.detach()
