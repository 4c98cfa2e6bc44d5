"""Loads a model for the engine, once the engine is seen to compute what the model itself does."""

from pathlib import Path
from typing import Any

import torch

from privacy_circuits.attribution.forward import run_tree
from privacy_circuits.attribution.network import Network
from privacy_circuits.errors import UserError
from privacy_circuits.models.hub import PinnedModel, as_pinned
from privacy_circuits.models.loading import load_weights
from privacy_circuits.models.prompter import Prompter
from privacy_circuits.models.tree import TokenTree

_TEXT = "The letter was sent to a doctor, and it was"
# Of the logits' spread. In bfloat16 transformers rounds the stream, and the engine does not.
_TOLERANCES = {"float32": 0.01, "bfloat16": 0.5}


def load_network(
    model: str | Path | PinnedModel,
    *,
    revision: str | None = None,
    dtype: str = "auto",
    device: str = "auto",
    adapter: str | Path | None = None,
) -> Network:
    """Load a Hub model, a folder or a LoRA adapter. `adapter` is a folder to merge on top."""
    pinned = as_pinned(model, dtype, revision)
    prompter = Prompter.load(pinned)
    return _checked(load_weights(pinned, device, adapter), prompter, pinned)


@torch.no_grad()
def _checked(model: Any, prompter: Prompter, pinned: PinnedModel) -> Network:
    (ids,), tree = prompter.plain([_TEXT]), TokenTree()
    # Before the engine's bridge takes the model over.
    expected = model(torch.tensor([ids], device=model.device)).logits[0].float().log_softmax(-1)
    network = Network(model, prompter, pinned)
    tree.add(ids)
    found = network.logits(run_tree(network, tree)).log_softmax(-1)
    error = ((found - expected).square().mean().sqrt() / (expected.std() + 1e-6)).item()
    if not error <= _TOLERANCES[network.memory.dtype]:
        raise UserError(
            f"For {pinned.source}, the engine does not compute what transformers does: it is off "
            f"by {error:.2g} of the logits' spread. Try the dtype float32; if that fails too, its "
            "circuits cannot be trusted."
        )
    return network
