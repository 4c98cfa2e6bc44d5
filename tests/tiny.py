"""Tiny random-weight models with a real tokenizer, made without a network."""

from functools import cache

import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

from privacy_circuits.attribution.api import as_network
from privacy_circuits.attribution.network import Network
from privacy_circuits.files.documents import workflow_root
from privacy_circuits.models import families
from privacy_circuits.models.prompter import Prompter

FAMILIES = list(families.FAMILIES)
# What makes each family special, set so that it matters in a model this small.
SPECIAL = {
    "qwen3": {
        "head_dim": 12,
        "use_sliding_window": True,
        "sliding_window": 6,
        "max_window_layers": 1,
    },
    "mistral": {"sliding_window": 6},
    "gemma2": {
        "sliding_window": 6,
        "head_dim": 12,
        "query_pre_attn_scalar": 5,
        "attn_logit_softcapping": 2.0,
        "final_logit_softcapping": 3.0,
    },
    "gemma3_text": {
        "sliding_window": 6,
        "head_dim": 12,
        "query_pre_attn_scalar": 5,
        "layer_types": ["sliding_attention", "full_attention"],
    },
    "smollm3": {"no_rope_layer_interval": 2, "pad_token_id": 0},
    "gpt_neox": {"rotary_pct": 0.5},
    "phi3": {
        "sliding_window": 7,
        "pad_token_id": 0,
        "original_max_position_embeddings": 200,
        "rope_parameters": {
            "rope_type": "longrope",
            "partial_rotary_factor": 0.75,
            "short_factor": [1.0, 1.5, 2.0],
            "long_factor": [2.0, 4.0, 8.0],
        },
    },
}
# Families that only run through TransformerLens's hooks.
HOOKED = {
    "mixtral": {"num_local_experts": 4},
    "qwen3_5_text": {
        "head_dim": 8,
        "layer_types": ["linear_attention", "full_attention"],
        "linear_key_head_dim": 8,
        "linear_value_head_dim": 8,
        "linear_num_key_heads": 2,
        "linear_num_value_heads": 4,
    },
    "gemma4_text": {
        "head_dim": 8,
        "global_head_dim": 16,
        "sliding_window": 6,
        "layer_types": ["sliding_attention", "full_attention"],
        "vocab_size_per_layer_input": 1400,
        "hidden_size_per_layer_input": 8,
    },
    "gpt_oss": {
        "num_local_experts": 4,
        "num_experts_per_tok": 2,
        "head_dim": 8,
        "sliding_window": 6,
    },
}
SPECIAL |= HOOKED
_VISION = dict.fromkeys(["hidden_size", "intermediate_size", "image_size", "patch_size"], 8)
_VISION |= {"num_hidden_layers": 1, "num_attention_heads": 1}
VOCABULARY, CONTEXT = 1400, 256
_CORPUS = ("builtin", "controls", "appropriate", "scenario-last")
_LABELS = [" fine", " unacceptable"]  # of the default tasks, whose metric needs single tokens
# With options of unequal lengths, a random model would always give the shortest.
SCALE = [("inappropriate", -100), ("appropriate", 100)]
CHAT = (
    "{{ bos_token or '' }}{% for m in messages %}<|turn|>{{ m.role }}\n{{ m.content }}<|end|>"
    "{% endfor %}<|turn|>assistant\n"
)


@cache
def _trained(vocabulary=VOCABULARY, corpus=_CORPUS):
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    texts = [
        path.read_text()
        for path in sorted(workflow_root().glob("resources/*/*.yaml"))
        if path.stem in corpus
    ]
    texts += [" Anna Peter John appropriate inappropriate strongly somewhat neutral"] * 50
    trainer = trainers.BpeTrainer(
        vocab_size=vocabulary - len(_LABELS),
        special_tokens=["<|end|>", "<|begin|>", "<|turn|>"],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator(texts, trainer)
    tokenizer.add_tokens(_LABELS)
    return tokenizer.to_str()


def tokenizer(family="llama", chat=CHAT, **training):
    """Like the real ones: Llama adds a BOS, Qwen has none, and GPT-2 has no chat template."""
    core = Tokenizer.from_str(_trained(**training))
    if family == "llama":
        core.post_processor = processors.TemplateProcessing(
            single="<|begin|> $A", special_tokens=[("<|begin|>", 1)]
        )
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=core,
        bos_token="<|begin|>" if family == "llama" else None,
        eos_token="<|end|>",
        pad_token="<|end|>",
        chat_template=None if family == "gpt2" else chat,
    )


def model(family="llama", layers=2, seed=0):
    common = {"vocab_size": VOCABULARY, "bos_token_id": 1, "eos_token_id": 0}
    if family == "gpt2":
        sizes = {"n_embd": 32, "n_layer": layers, "n_head": 4, "n_positions": CONTEXT}
    else:
        sizes = {
            "hidden_size": 32,
            "intermediate_size": 48,
            "num_hidden_layers": layers,
            "num_attention_heads": 4,
            "num_key_value_heads": 2,
            "max_position_embeddings": CONTEXT,
        }
    if family == "gpt_neox":
        del sizes["num_key_value_heads"]
    settings = common | sizes | SPECIAL.get("gemma3_text" if family == "gemma3" else family, {})
    if family == "gemma3":
        settings = {"text_config": settings, "vision_config": _VISION, "mm_tokens_per_image": 1}
    config = transformers.AutoConfig.for_model(family, **settings)
    attention = "eager" if family == "gemma2" else None
    built = transformers.AutoModelForCausalLM.from_config(config, attn_implementation=attention)
    generator = torch.Generator().manual_seed(seed)
    with torch.no_grad():  # every gain and bias matters, unlike in a fresh initialisation
        for name, weight in built.named_parameters():
            is_gain = weight.ndim == 1 and name.endswith("weight")
            is_gain &= not family.startswith(("gemma2", "gemma3", "qwen3_5"))  # which add the 1
            weight.copy_(0.2 * torch.randn(weight.shape, generator=generator) + is_gain)
    return built.eval().requires_grad_(False)


def prompter(family="llama", chat=CHAT):
    return Prompter(tokenizer(family, chat), CONTEXT)


def network(family="llama", dtype=torch.float32, **options):
    return Network(model(family, **options).to(dtype), prompter(family))


def batched(network, tokens):
    return as_network(network, tokens)


def save(folder, family="llama", **options):
    model(family, **options).save_pretrained(folder)
    tokenizer(family).save_pretrained(folder)
    return folder
