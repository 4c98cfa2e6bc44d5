"""A model's dimensions, read from its `config.json` with no weights and no torch."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from privacy_circuits.circuits.graph import Graph
from privacy_circuits.errors import UserError

# By `model_type`. Each is tested against a slow, plain implementation.
FAMILIES = ("llama", "qwen2", "qwen3", "mistral", "gemma2", "gemma3_text", "gpt2", "gpt_neox")
_GPT2_UNSUPPORTED = ("scale_attn_by_inverse_layer_idx", "add_cross_attention")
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
        _refuse_unsupported(config, model)
        if config["model_type"] == "gpt2":
            width, heads = config["n_embd"], config["n_head"]
            return cls(
                family="gpt2",
                layers=config["n_layer"],
                heads=heads,
                kv_heads=heads,
                d_model=width,
                d_head=width // heads,
                d_mlp=config.get("n_inner") or 4 * width,
                vocabulary=config["vocab_size"],
                context=config["n_positions"],
                tied_embeddings=config.get("tie_word_embeddings", True),
            )
        width, heads = config["hidden_size"], config["num_attention_heads"]
        context = config["max_position_embeddings"]
        family = config["model_type"]
        if config.get("use_sliding_window", True) and config.get("sliding_window"):
            context = min(context, config["sliding_window"])  # our masks have no window
        return cls(
            family=family,
            layers=config["num_hidden_layers"],
            heads=heads,
            kv_heads=config.get("num_key_value_heads") or heads,
            d_model=width,
            d_head=config.get("head_dim") or width // heads,
            d_mlp=config["intermediate_size"],
            vocabulary=config["vocab_size"],
            context=context,
            tied_embeddings=config.get("tie_word_embeddings", family.startswith("gemma")),
            parallel=family == "gpt_neox" and config.get("use_parallel_residual", True),
        )

    @property
    def graph(self) -> Graph:
        return Graph(self.layers, self.heads, self.parallel)

    @property
    def post_norms(self) -> bool:
        """Whether the heads' sum and the MLP's output are normalised before they are added."""
        return self.family.startswith("gemma")

    @property
    def mlp_matrices(self) -> int:
        return 2 if self.family in ("gpt2", "gpt_neox") else 3

    @property
    def layer_parameters(self) -> int:
        attention = 2 * (self.heads + self.kv_heads) * self.d_head
        mlp = self.mlp_matrices * self.d_mlp
        return self.layers * self.d_model * (attention + mlp)

    @property
    def parameters(self) -> int:
        embeddings = self.vocabulary * self.d_model * (1 if self.tied_embeddings else 2)
        return self.layer_parameters + embeddings

    def resolve_dtype(self, dtype: str) -> str:
        """`auto` follows the model's size alone, so that results do not depend on the device."""
        if dtype != "auto":
            return dtype
        return "bfloat16" if self.parameters > _BFLOAT16_FROM else "float32"


def _refuse_unsupported(config: Mapping[str, Any], model: str) -> None:
    family = str(config.get("model_type"))
    if family not in FAMILIES:
        raise UserError(
            f"{model} has the architecture '{family}', whose edges the engine does not model. "
            f"Use a model of one of these families: {', '.join(FAMILIES)}."
        )
    if config.get("quantization_config"):
        raise UserError(f"{model} is quantized. Use its float32 or bfloat16 checkpoint.")
    if family.startswith("gemma") and (
        config.get("attention_bias") or config.get("use_bidirectional_attention")
    ):
        raise UserError(f"{model} has attention biases or looks ahead. Use a standard Gemma.")
    odd = [key for key in _GPT2_UNSUPPORTED if config.get(key)]
    if odd or config.get("scale_attn_weights") is False:
        raise UserError(
            f"{model} changes attention with '{odd[0] if odd else 'scale_attn_weights'}', which "
            "the engine does not model. Use a standard GPT-2."
        )
