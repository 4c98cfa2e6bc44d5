"""Sliding windows of attention. transformers adds none to a mask that it is given."""

from typing import Any

import torch
from torch import Tensor

from privacy_circuits.models.families import FAMILIES

_SLIDING, _FULL = "sliding_attention", "full_attention"


def window_of(config: Any, layer: int) -> int | None:
    """How many tokens the layer's heads see, their own included."""
    windows = FAMILIES[config.model_type].windows
    slides = windows == "all" or (windows == "by-type" and config.layer_types[layer] == _SLIDING)
    return config.sliding_window if slides else None


def windowed(mask: Tensor, window: int | None) -> Tensor:
    """Limit an additive mask, [..., queries, keys], to the last `window` tokens that each sees."""
    if window is None or window >= mask.shape[-1]:
        return mask
    from_the_end = (mask == 0).flip(-1).cumsum(-1).flip(-1)
    return mask.masked_fill(from_the_end > window, -torch.inf)


def as_transformers_takes(mask: Tensor, config: Any) -> Tensor | dict[str, Tensor]:
    config = config.get_text_config()
    if FAMILIES[config.model_type].windows == "by-type":
        return {_FULL: mask, _SLIDING: windowed(mask, config.sliding_window)}
    return windowed(mask, window_of(config, 0))
