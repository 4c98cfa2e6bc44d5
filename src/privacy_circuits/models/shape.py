"""A model's dimensions, read from its `config.json` with no weights and no torch."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from privacy_circuits.errors import UserError
from privacy_circuits.models.families import FAMILIES, Family

_DIMENSIONS = ("hidden_size", "num_attention_heads", "num_hidden_layers", "intermediate_size")
_BFLOAT16_FROM = 2e9  # parameters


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

    @classmethod
    def from_config(cls, config: Mapping[str, Any], model: str) -> "Shape":
        family = _supported_family(config, model)
        config = {**family.defaults, **config}
        width, heads, layers, d_mlp = (config[family.renamed_keys.get(k, k)] for k in _DIMENSIONS)
        context = min(config[key] for key in family.context_keys)
        return cls(
            family=config["model_type"],
            layers=layers,
            heads=heads,
            kv_heads=config.get("num_key_value_heads") or heads,
            d_model=width,
            d_head=config.get("head_dim") or width // heads,
            d_mlp=d_mlp or 4 * width,
            vocabulary=config["vocab_size"],
            context=context,
            tied_embeddings=config.get("tie_word_embeddings", False),
            parallel="use_parallel_residual" in family.defaults and config["use_parallel_residual"],
        )

    @property
    def traits(self) -> Family:
        return FAMILIES[self.family]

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


def _supported_family(config: Mapping[str, Any], model: str) -> Family:
    if (name := str(config.get("model_type"))) not in FAMILIES:
        raise UserError(
            f"{model} has the architecture '{name}', whose edges the engine does not model. "
            f"Use a model of one of these families: {', '.join(FAMILIES)}."
        )
    for kind in config.get("architectures") or ():
        if not kind.endswith(("ForCausalLM", "LMHeadModel")):
            raise UserError(
                f"{model} is a {kind}: a classifier or an encoder, whose head would be dropped. "
                "Use a causal language model."
            )
    if config.get("quantization_config") or config.get("quantization"):
        raise UserError(f"{model} is quantized. Use its float32 or bfloat16 checkpoint.")
    for key, usual in FAMILIES[name].required.items():
        if bool(config.get(key, usual)) != usual:
            raise UserError(f"The engine does not model {model}'s '{key}'. Use a standard {name}.")
    return FAMILIES[name]
