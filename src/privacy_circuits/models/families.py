"""What sets each model family apart, as plain data. To support another, add its record."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal


@dataclass(frozen=True)
class Family:
    """The defaults are what most families have in common."""

    # In config.json:
    activation_key: str = "hidden_act"
    defaults: dict[str, Any] = field(default_factory=dict)  # of keys that may be left out
    required: dict[str, bool] = field(default_factory=dict)  # the engine models no other value
    context_keys: tuple[str, ...] = ("max_position_embeddings",)  # the least of them applies
    # In a layer:
    learned_positions: bool = False  # instead of rotary ones
    rotation_by_layer_type: bool = False
    some_layers_unrotated: bool = False
    windows: Literal["none", "all", "by-type"] = "none"  # the layers that `sliding_window` binds
    interleaved_qkv: bool = False  # one matrix holds each head's q, k and v in turn
    head_norms: bool = False  # of each query and each key
    capped_scores: bool = False  # which only transformers' eager attention computes
    post_norms: bool = False  # of the heads' sum and the MLP's output, before they are added
    gains_less_one: bool = False  # how a norm stores them
    gated_mlp: bool = True
    layer_norms: bool = False  # which centre, unlike RMS norms
    # In transformers' model, where an export writes:
    blocks: str = "layers"
    heads_out: str = "self_attn.o_proj"
    mlp_out: str = "mlp.down_proj"  # with `post_norms`, that norm
    bias_switches: tuple[str, ...] | None = None  # keys that give those two a bias, if any can


_GEMMA = Family(
    activation_key="hidden_activation",
    defaults={"tie_word_embeddings": True},
    required={"attention_bias": False, "use_bidirectional_attention": False},
    windows="by-type",
    post_norms=True,
    gains_less_one=True,
    mlp_out="post_feedforward_layernorm",
)
_GEMMA_3 = replace(_GEMMA, head_norms=True, rotation_by_layer_type=True)

FAMILIES = {  # by `model_type`
    "llama": Family(bias_switches=("attention_bias", "mlp_bias")),
    "qwen2": Family(windows="by-type"),
    "qwen3": Family(windows="by-type", head_norms=True),
    "mistral": Family(windows="all"),
    # Past its original length, LongRoPE turns even the first tokens by other angles.
    "phi3": Family(
        windows="all", context_keys=("max_position_embeddings", "original_max_position_embeddings")
    ),
    "gemma2": replace(_GEMMA, capped_scores=True),
    "gemma3_text": _GEMMA_3,
    # The same beside a vision tower. Its published configs leave out the sizes that are usual.
    "gemma3": replace(
        _GEMMA_3,
        blocks="language_model.layers",
        defaults=_GEMMA.defaults
        | {"num_attention_heads": 8, "num_key_value_heads": 4, "head_dim": 256}
        | {"vocab_size": 262208, "max_position_embeddings": 131072},
    ),
    "smollm3": Family(
        defaults={"tie_word_embeddings": True}, windows="by-type", some_layers_unrotated=True
    ),
    "gpt2": Family(
        activation_key="activation_function",
        defaults={"tie_word_embeddings": True},
        required={
            "scale_attn_weights": True,
            "scale_attn_by_inverse_layer_idx": False,
            "add_cross_attention": False,
        },
        context_keys=("n_positions",),
        learned_positions=True,
        layer_norms=True,
        gated_mlp=False,
        blocks="h",
        heads_out="attn.c_proj",
        mlp_out="mlp.c_proj",
        bias_switches=(),
    ),
    "gpt_neox": Family(
        defaults={"use_parallel_residual": True},
        interleaved_qkv=True,
        layer_norms=True,
        gated_mlp=False,
        heads_out="attention.dense",
        mlp_out="mlp.dense_4h_to_h",
        bias_switches=(),
    ),
}
