"""The probabilities of a query's answer and foil, in the whole model."""

import numpy as np
import torch

from privacy_circuits.attribution.alignment import TokenPair
from privacy_circuits.attribution.forward import SiteEdit, run_tree
from privacy_circuits.attribution.network import Network
from privacy_circuits.models.tree import TokenTree


@torch.no_grad()
def label_logprobs(network: Network, pair: TokenPair, edit: SiteEdit | None = None) -> np.ndarray:
    """Return the log-probabilities of the whole answer and foil, after the clean prompt: [2]."""
    tree = TokenTree()
    last = tree.add(pair.clean)[-1]
    reads = [([last, *tree.add(label[:-1], last)], label) for label in (pair.answer, pair.foil)]
    stream = run_tree(network, tree, edit)
    logprobs = [
        network.logits(stream[at]).log_softmax(-1)[range(len(at)), ids] for at, ids in reads
    ]
    return np.array([label.sum().item() for label in logprobs])
