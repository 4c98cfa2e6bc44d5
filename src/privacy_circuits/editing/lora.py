"""The LoRA baseline: the same data, loss and steps as a patch, with no circuit."""

from pathlib import Path
from typing import Any

import peft
import torch

from privacy_circuits.editing.fit import Fit
from privacy_circuits.editing.trainer import Effort

_RANK, _LEARNING_RATE = 8, 1e-3  # which has about as many parameters as the default patch


def fit_lora(model: Any, fit: Fit, folder: Path) -> Effort:
    """Train an adapter on `model` in place, and save it in `folder`."""
    torch.manual_seed(fit.seed)
    config = peft.LoraConfig(r=_RANK, lora_alpha=2 * _RANK, target_modules="all-linear")
    adapted = peft.get_peft_model(model, config)
    effort = fit.run(model, [p for p in adapted.parameters() if p.requires_grad], _LEARNING_RATE)
    adapted.save_pretrained(folder)
    return effort
