"""Merges a LoRA adapter so that the weights compute what the adapted model does."""

import warnings
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from torch.nn import Parameter

from privacy_circuits.errors import UserError
from privacy_circuits.models.hub import adapter_vocabulary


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
            model = adapted.merge_and_unload(safe_merge=True)
    except (OSError, ValueError, RuntimeError, SafetensorError, UserWarning) as error:
        raise UserError(
            f"The adapter {adapter} does not fit its base ({str(error)[:300]}). Check `base`."
        ) from None
    first, last = model.get_input_embeddings(), model.get_output_embeddings()
    model.config.tie_word_embeddings = first.weight.data_ptr() == last.weight.data_ptr()
    return model
