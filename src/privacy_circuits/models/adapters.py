"""Merges a LoRA adapter so that the weights compute what the adapted model does."""

import warnings
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from torch.nn import Parameter

from privacy_circuits.errors import UserError
from privacy_circuits.models.hub import adapter_vocabulary

_TOLERANCES = {4: 0.01, 2: 0.5}  # of the logits' spread, by the bytes of a weight


def merged(model: Any, adapter: Path) -> Any:
    import peft  # slow to import, and seldom needed

    try:
        if (size := adapter_vocabulary(adapter)) and size != model.config.vocab_size:
            model.resize_token_embeddings(size, mean_resizing=False)
        with warnings.catch_warnings():
            warnings.filterwarnings("error", "Found missing adapter keys")
            warnings.filterwarnings("ignore", ".*tie_word_embeddings")  # which is dealt with here
            adapted = peft.PeftModel.from_pretrained(model, adapter)
            ends = model.get_input_embeddings(), model.get_output_embeddings()
            if any(isinstance(end, peft.tuners.lora.LoraLayer) for end in ends):
                # Merged into tied weights, an update of one end would change the other too.
                output = getattr(ends[1], "base_layer", ends[1])
                output.weight = Parameter(output.weight.clone())
            before = _probe(adapted.eval())
            model = adapted.merge_and_unload(safe_merge=True)
    except (OSError, ValueError, RuntimeError, SafetensorError, UserWarning) as error:
        raise UserError(
            f"The adapter {adapter} does not fit its base ({str(error)[:300]}). Check `base`."
        ) from None
    tolerance = _TOLERANCES[model.dtype.itemsize] * before.std()
    if (_probe(model) - before).square().mean().sqrt() > tolerance:
        raise UserError(
            f"The adapter {adapter} computes something else once it is merged into its base. Give "
            "a whole checkpoint."
        )
    first, last = model.get_input_embeddings(), model.get_output_embeddings()
    model.config.tie_word_embeddings = first.weight.data_ptr() == last.weight.data_ptr()
    return model


@torch.no_grad()
def _probe(model: Any) -> torch.Tensor:
    """Return the logits after a few arbitrary tokens: [tokens, vocabulary]."""
    tokens = torch.arange(10, 18, device=model.device)[None]
    return model(tokens, use_cache=False).logits[0].float()
