"""The LoRA baseline: the same data, loss and steps as a patch, with no circuit."""

from pathlib import Path

import peft
import torch

from privacy_circuits.editing.fit import Fit
from privacy_circuits.models.hub import PinnedModel
from privacy_circuits.models.loading import load_weights

_RANK, _RATE = 8, 5e-4


def fit_lora(source: PinnedModel, device: str, fit: Fit, folder: Path) -> None:
    model = load_weights(source, device)
    torch.manual_seed(fit.seed)
    config = peft.LoraConfig(r=_RANK, lora_alpha=2 * _RANK, target_modules="all-linear")
    adapted = peft.get_peft_model(model, config)  # changes `model` in place
    fit.run(model, [p for p in adapted.parameters() if p.requires_grad], _RATE)
    adapted.save_pretrained(folder)
