"""Reads the engine's layers from a `TransformerBridge`, as the family's record describes them."""

from typing import Any

import torch
from torch import Tensor
from transformers.activations import ACT2FN
from transformers.pytorch_utils import Conv1D

from privacy_circuits.attribution.layers import Layer, Linear, Mlp, Norm, Projection
from privacy_circuits.models.shape import Shape
from privacy_circuits.models.windows import window_of

UNROTATED = "unrotated"  # a layer's kind of rotation, if it has no positions


def read_layer(index: int, block: Any, shape: Shape, config: Any) -> Layer:
    attention, mlp, traits = block.attn, block.mlp, shape.traits
    head_norms = None
    if traits.head_norms:
        head_norms = read_norm(attention.q_norm, shape), read_norm(attention.k_norm, shape)
    rotation = config.layer_types[index] if traits.rotation_by_layer_type else None
    if traits.some_layers_unrotated and not config.no_rope_layers[index]:  # where 1 means rotated
        rotation = UNROTATED
    return Layer(
        index=index,
        attention_norm=read_norm(block.ln1, shape),
        projections=tuple(_projection(attention, port, shape) for port in range(3)),
        head_norms=head_norms,
        rotation=rotation,
        window=window_of(config, index),
        score_scale=getattr(config, "query_pre_attn_scalar", shape.d_head) ** -0.5,
        score_cap=config.attn_logit_softcapping if traits.capped_scores else None,
        out=_linear(attention.o),
        out_norm=read_norm(block.ln1_post, shape) if traits.post_norms else None,
        mlp=Mlp(
            norm=read_norm(block.ln2, shape),
            up=_linear(getattr(mlp, "in")),
            gate=_linear(mlp.gate) if traits.gated_mlp else None,
            activation=ACT2FN[getattr(config, traits.activation_key)],
            down=_linear(mlp.out),
            out_norm=read_norm(block.ln2_post, shape) if traits.post_norms else None,
        ),
    )


def read_norm(bridge: Any, shape: Shape) -> Norm:
    norm = bridge.original_component
    gain = norm.weight.detach().float() + shape.traits.gains_less_one
    bias = norm.bias.detach().float() if isinstance(norm, torch.nn.LayerNorm) else None
    eps = norm.eps if hasattr(norm, "eps") else norm.variance_epsilon
    return Norm(gain, bias, eps, norm.weight.dtype)


def _projection(attention: Any, port: int, shape: Shape) -> Projection:
    def by_head(tensor: Tensor) -> Tensor:
        if shape.traits.interleaved_qkv:
            return tensor.unflatten(0, (-1, 3, shape.d_head))[:, port].contiguous()
        return tensor.unflatten(0, (-1, shape.d_head))

    name = "qkv" if shape.traits.interleaved_qkv else "qkv"[port]
    weight, bias = _linear(getattr(attention, name))
    return Projection(by_head(weight), None if bias is None else by_head(bias))


def _linear(bridge: Any) -> Linear:
    """Return a layer's weight and bias, as views of the model's own tensors."""
    module = bridge.original_component
    weight = module.weight.T if isinstance(module, Conv1D) else module.weight
    return Linear(weight.detach(), None if module.bias is None else module.bias.detach())
