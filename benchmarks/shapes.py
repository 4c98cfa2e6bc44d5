"""Random-weight models with the shapes of the paper's two, which need no download."""

import numpy as np
import torch
import transformers

from privacy_circuits.attribution.alignment import TokenPair

CONFIGS = {
    "llama-8b": {
        "model_type": "llama",
        "hidden_size": 4096,
        "intermediate_size": 14336,
        "num_hidden_layers": 32,
        "num_attention_heads": 32,
        "num_key_value_heads": 8,
        "vocab_size": 128256,
        "max_position_embeddings": 131072,
    },
    "qwen-7b": {
        "model_type": "qwen2",
        "hidden_size": 3584,
        "intermediate_size": 18944,
        "num_hidden_layers": 28,
        "num_attention_heads": 28,
        "num_key_value_heads": 4,
        "vocab_size": 152064,
        "max_position_embeddings": 32768,
    },
}
_TINY = {"model_type": "llama", "hidden_size": 128, "intermediate_size": 256}  # to try a script


def random_model(name: str, dtype: str, device: torch.device, layers: int | None = None):
    fields = (CONFIGS | {"tiny": _TINY})[name] | ({"num_hidden_layers": layers} if layers else {})
    with device:
        model = transformers.AutoModelForCausalLM.from_config(
            transformers.AutoConfig.for_model(**fields), dtype=getattr(torch, dtype)
        )
    return model.eval().requires_grad_(False)


def random_pairs(count: int, tokens: int) -> list[TokenPair]:
    """The worst case: the prompts differ from their first token on."""
    ids = np.random.default_rng(0).integers(3, 1000, (count, 2, tokens)).tolist()
    return [TokenPair([1, *clean[1:]], [2, *corrupted[1:]], [5], [6]) for clean, corrupted in ids]
