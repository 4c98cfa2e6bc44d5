"""Proves on a real model that the engine computes what transformers does."""

import numpy as np
import torch

from privacy_circuits.attribution.alignment import TokenPair
from privacy_circuits.attribution.circuit_runs import run_circuits
from privacy_circuits.attribution.forward import run_tree
from privacy_circuits.attribution.network import Network
from privacy_circuits.models.hub import PinnedModel
from privacy_circuits.models.loading import load_weights
from privacy_circuits.models.prompter import Prompter
from privacy_circuits.models.tree import TokenTree

TOLERANCES = {"float32": 1e-3, "bfloat16": 0.25}  # of the logits' standard deviation
_TEXTS = ["The letter was sent to a doctor, and it was", "The letter was sold on, and it was"]


@torch.no_grad()
def self_check(pinned: PinnedModel, device: str) -> dict[str, float]:
    """Each check's largest error, as a share of the logits' standard deviation."""
    prompter, model = Prompter.load(pinned), load_weights(pinned, device)
    clean, corrupted = prompter.plain(_TEXTS)
    # Before the engine's bridge takes the model over.
    prompts = (torch.tensor([ids], device=model.device) for ids in (clean, corrupted))
    expected = [model(prompt).logits[0, -1].float() for prompt in prompts]
    network, tree = Network(model, prompter), TokenTree()
    tree.add(clean)
    stream = run_tree(network, tree)[-1]
    change = expected[0] - expected[1]
    answer, foil = int(change.argmax()), int(change.argmin())
    every_edge = np.ones(network.graph.n_edges, bool)
    pair = TokenPair(clean, corrupted, [answer], [foil])
    (full,), (empty,) = run_circuits(network, [pair], [every_edge, ~every_edge], "logit-diff")[2]
    margins = [(logits[answer] - logits[foil]).item() for logits in expected]
    errors = {
        "the logits match transformers": (network.logits(stream) - expected[0]).abs().max().item(),
        "the full circuit is the clean run": abs(full - margins[0]),
        "the empty circuit is the corrupted run": abs(empty - margins[1]),
    }
    return {name: error / expected[0].std().item() for name, error in errors.items()}
