"""The probabilities of a query's answer and foil, in the whole model."""

import numpy as np
import torch

from privacy_circuits.attribution.alignment import TokenPair
from privacy_circuits.attribution.batches import place
from privacy_circuits.attribution.network import Edit, Network, unedited
from privacy_circuits.models.tree import TokenTree


@torch.no_grad()
def label_logprobs(network: Network, pair: TokenPair, edit: Edit = unedited) -> np.ndarray:
    """[2]: of the whole answer, and of the whole foil, after the clean prompt."""
    tree = TokenTree()
    last = tree.add(pair.clean)[-1]
    reads = [([last, *tree.add(label[:-1], last)], label) for label in (pair.answer, pair.foil)]
    stream = network.final_stream(*place(network, tree, 0, None), edit)
    return np.array(
        [
            network.logits(stream[nodes]).log_softmax(-1)[range(len(label)), label].sum().item()
            for nodes, label in reads
        ]
    )
