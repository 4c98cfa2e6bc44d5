"""Times the EAP-IG authors' library on a Llama-family model, for `peers.authors_eap_ig`."""

import json
import resource
import sys
import time

import torch
from eap.attribute import attribute
from eap.graph import Graph
from transformer_lens import HookedTransformer, HookedTransformerConfig
from transformer_lens.loading_from_pretrained import convert_llama_weights, fill_missing_keys
from transformers import AutoModelForCausalLM, AutoTokenizer


def hooked(folder: str) -> HookedTransformer:
    """Built from its config, since TransformerLens 2 only loads the models on its list."""
    plain = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    given = plain.config
    config = HookedTransformerConfig(
        n_layers=given.num_hidden_layers,
        d_model=given.hidden_size,
        n_heads=given.num_attention_heads,
        n_key_value_heads=given.num_key_value_heads,
        d_head=given.head_dim,
        rotary_dim=given.head_dim,
        d_mlp=given.intermediate_size,
        d_vocab=given.vocab_size,
        n_ctx=256,
        eps=given.rms_norm_eps,
        rotary_base=(getattr(given, "rope_parameters", None) or vars(given))["rope_theta"],
        act_fn="silu",
        normalization_type="RMS",
        positional_embedding_type="rotary",
        final_rms=True,
        gated_mlp=True,
        use_attn_result=True,
        use_split_qkv_input=True,
        use_hook_mlp_in=True,
        ungroup_grouped_query_attention=True,
        device="cuda" if torch.cuda.is_available() else "cpu",
    )
    model = HookedTransformer(config, AutoTokenizer.from_pretrained(folder))
    model.load_state_dict(
        fill_missing_keys(model, convert_llama_weights(plain, config)), strict=False
    )
    return model


def main(folder: str, pairs: list[dict], steps: int) -> None:
    model = hooked(folder)
    graph = Graph.from_model(model)
    batches = [
        ([p["clean"]], [p["corrupted"]], [model.to_single_token(p[k]) for k in ("answer", "foil")])
        for p in pairs
    ]

    def metric(logits, clean_logits, lengths, label):
        return logits[0, -1, label[0]] - logits[0, -1, label[1]]

    start = time.perf_counter()
    attribute(model, graph, batches, metric, "EAP-IG-inputs", ig_steps=steps, quiet=True)
    seconds = (time.perf_counter() - start) / len(pairs)
    in_memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    print(json.dumps([seconds, torch.cuda.max_memory_allocated() or in_memory]))


if __name__ == "__main__":
    main(**json.loads(sys.argv[1]))
