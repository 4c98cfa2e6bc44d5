"""The LoRA baseline: the same data, loss and steps as a patch, with no circuit."""

from pathlib import Path
from typing import Any

import peft
import torch

from privacy_circuits.editing.fit import Fit

_RANK, _RATE = 8, 5e-4


def fit_lora(model: Any, fit: Fit, folder: Path) -> None:
    """Changes `model` in place, and saves the adapter."""
    torch.manual_seed(fit.seed)
    config = peft.LoraConfig(r=_RANK, lora_alpha=2 * _RANK, target_modules="all-linear")
    adapted = peft.get_peft_model(model, config)
    fit.run(model, [p for p in adapted.parameters() if p.requires_grad], _RATE)
    adapted.save_pretrained(folder)
