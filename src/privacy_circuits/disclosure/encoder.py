"""Sentence embeddings, by which a secret is recognised in other words."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from huggingface_hub import errors, snapshot_download

from privacy_circuits.errors import UserError

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"  # Apache-2.0, and 90 MB
_FILES = ["config.json", "model.safetensors", "tokenizer*.json", "vocab.txt"]
_BATCH, _MOST_TOKENS = 64, 256


@cache
def encoder_folder() -> str:
    """Download the encoder, unless it is in the Hub's cache."""
    for is_cached in (True, False):
        try:
            return snapshot_download(ENCODER, allow_patterns=_FILES, local_files_only=is_cached)
        except (OSError, errors.HfHubHTTPError):
            continue
    raise UserError(
        f"Cannot get {ENCODER}, which finds secrets in other words. Download it where there is a "
        "network, or use the detector `words`, which needs no model."
    )


def embed(texts: Sequence[str]) -> np.ndarray:
    """Return a unit vector for each text: [texts, dimensions]."""
    import torch

    tokenizer, model = _encoder()
    parts = []
    for start in range(0, len(texts), _BATCH):
        limits = {"padding": True, "truncation": True, "max_length": _MOST_TOKENS}
        batch = tokenizer(list(texts[start : start + _BATCH]), return_tensors="pt", **limits)
        with torch.no_grad():
            states = model(**batch).last_hidden_state  # [texts, tokens, dimensions]
        parts.append((states * batch.attention_mask[..., None]).sum(1))
    return torch.nn.functional.normalize(torch.cat(parts)).numpy()


@cache
def _encoder() -> tuple[Any, Any]:
    from transformers import AutoModel, AutoTokenizer
    from transformers.utils.logging import disable_progress_bar

    disable_progress_bar()
    folder = encoder_folder()
    return AutoTokenizer.from_pretrained(folder), AutoModel.from_pretrained(folder).eval()
