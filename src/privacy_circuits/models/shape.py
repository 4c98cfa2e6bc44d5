"""A model's dimensions, read from its `config.json` with no weights and no torch."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from privacy_circuits.errors import UserError
from privacy_circuits.models.families import FAMILIES, Family

_BFLOAT16_FROM = 2e9  # parameters
_NO_LIMIT = 10**6  # tokens, for a model whose config states no context
# The names that configs have for each size.
_KEYS = {
    "width": ("hidden_size", "n_embd", "d_model", "n_embed"),
    "heads": ("num_attention_heads", "n_head", "n_heads", "num_heads"),
    "layers": ("num_hidden_layers", "n_layer", "n_layers", "num_layers"),
    "d_mlp": ("moe_intermediate_size", "intermediate_size", "n_inner", "ffn_dim"),
    "experts": ("num_local_experts", "num_experts", "n_routed_experts"),
    "vocabulary": ("vocab_size",),
    "context": ("max_position_embeddings", "n_positions", "max_seq_len"),
}
# For a config that leaves a size to transformers' defaults. They only decide batches and the dtype.
_GUESSES = {"width": 2048, "heads": 16, "layers": 24, "vocabulary": 2**19}


@dataclass(frozen=True)
class Shape:
    family: str
    layers: int
    heads: int
    kv_heads: int
    d_model: int
    d_head: int
    d_mlp: int
    vocabulary: int
    context: int
    tied_embeddings: bool
    parallel: bool = False  # each MLP runs beside its layer's heads
    unsupported: str | None = None  # why the engine cannot open it. Its sizes are then rough.

    @classmethod
    def from_config(cls, config: Mapping[str, Any], model: str) -> "Shape":
        _check_causal(config, model)
        name, unsupported = config["model_type"], _why_unsupported(config, model)
        family = FAMILIES.get(name, Family(context_keys=()))
        config = {**family.defaults, **config, **(config.get("text_config") or {})}

        def size(what: str, default: int | None = None) -> int:
            default = default or (_GUESSES.get(what) if unsupported else None)
            given = (config[key] for key in _KEYS[what] if isinstance(config.get(key), int))
            return next(filter(None, given), default) or config[_KEYS[what][0]]

        width, heads = size("width"), size("heads")
        limits = [config[key] for key in family.context_keys] or [size("context", _NO_LIMIT)]
        return cls(
            family=name,
            layers=size("layers"),
            heads=heads,
            kv_heads=config.get("num_key_value_heads") or heads,
            d_model=width,
            d_head=config.get("head_dim") or width // heads,
            d_mlp=size("d_mlp", 4 * width) * size("experts", 1),
            vocabulary=size("vocabulary"),
            context=min(limits),
            tied_embeddings=config.get("tie_word_embeddings", False),
            parallel="use_parallel_residual" in family.defaults and config["use_parallel_residual"],
            unsupported=unsupported,
        )

    def require_engine(self) -> None:
        """Refuse a model that can be asked, but not opened for edges or patches."""
        if self.unsupported:
            raise UserError(
                f"{self.unsupported} Rating, auditing, disclosure and circuits of nodes work on "
                "it, but edges, queries and patches do not. In a study, set `patch` to null."
            )

    @property
    def traits(self) -> Family:
        return FAMILIES.get(self.family, Family())

    @property
    def layer_parameters(self) -> int:
        attention = 2 * (self.heads + self.kv_heads) * self.d_head
        return self.layers * self.d_model * (attention + (2 + self.traits.gated_mlp) * self.d_mlp)

    @property
    def parameters(self) -> int:
        embeddings = self.vocabulary * self.d_model * (1 if self.tied_embeddings else 2)
        return self.layer_parameters + embeddings

    def resolve_dtype(self, dtype: str) -> str:
        """`auto` follows the model's size alone, so that results do not depend on the device."""
        if dtype != "auto":
            return dtype
        return "bfloat16" if self.parameters > _BFLOAT16_FROM else "float32"


def _check_causal(config: Mapping[str, Any], model: str) -> None:
    for kind in config.get("architectures") or ():
        writes = kind.endswith(("ForCausalLM", "LMHeadModel", "ForConditionalGeneration"))
        if config.get("is_encoder_decoder") or not writes:
            raise UserError(
                f"{model} is a {kind}: a classifier or an encoder, whose head would be dropped. "
                "Use a causal language model."
            )
    if config.get("quantization") and "quant_method" not in config.get("quantization_config", {}):
        raise UserError(
            f"{model} is quantized for MLX, which transformers cannot read. Use its source."
        )


def _why_unsupported(config: Mapping[str, Any], model: str) -> str | None:
    if (name := config["model_type"]) not in FAMILIES:
        return f"{model} has the architecture '{name}', and the engine has {', '.join(FAMILIES)}."
    if config.get("quantization_config"):
        return f"{model} is quantized, and the engine needs float32 or bfloat16 weights."
    for key, usual in FAMILIES[name].required.items():
        if bool((config.get("text_config") or config).get(key, usual)) != usual:
            return f"The engine does not model {model}'s '{key}'."
    return None
