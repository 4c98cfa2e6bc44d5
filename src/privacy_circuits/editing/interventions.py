"""Makes the edit of each intervention for some nodes or edges."""

from collections.abc import Sequence
from itertools import islice

import numpy as np
import polars as pl
import torch

from privacy_circuits.attribution.network import Network
from privacy_circuits.editing.edited_model import EditedModel
from privacy_circuits.editing.edits import EDIT_SCHEMA, scaled
from privacy_circuits.editing.fit import Fit
from privacy_circuits.editing.trial import next_token_logprobs, pieces

_SLOPE_BATCHES = 8


def make_edit(
    network: Network, intervention: str, targets: pl.DataFrame, fit: Fit, rate: float
) -> pl.DataFrame:
    if intervention.startswith("zero") or targets.is_empty():
        return scaled(targets, 0)
    if intervention.startswith("mean"):
        return _mean_ablation(network, targets, fit.passages)
    model = EditedModel(network, scaled(targets, 1))
    fit.run(model, [model.gains.requires_grad_()], rate)
    return scaled(targets, pl.Series(model.gains.detach().cpu().numpy()))


def bias_slopes(network: Network, nodes: pl.DataFrame, fit: Fit) -> np.ndarray:
    """How fast the miss of the norms grows with each node's gain. Positive nodes add to it."""
    model = EditedModel(network, scaled(nodes, 1))
    gains = model.gains.requires_grad_()
    losses = islice(fit.losses(model), _SLOPE_BATCHES)
    return (
        torch.stack([torch.autograd.grad(loss, gains)[0] for loss in losses]).mean(0).cpu().numpy()
    )


@torch.no_grad()
def _mean_ablation(
    network: Network, targets: pl.DataFrame, passages: Sequence[str]
) -> pl.DataFrame:
    """A text's first token is left out: its activations are far larger than any others."""
    model = EditedModel(network, scaled(targets, 1))
    sources = [network.graph.node_names.index(name) for name in targets["source"]]
    sums, count = [torch.zeros((), device=network.device)] * len(targets), 0
    for ids in pieces(network.prompter, passages):
        next_token_logprobs(model, ids)
        outputs = [
            model.outputs[source] if target is None else model.edges.written[source][0]
            for source, target in zip(sources, targets["target"], strict=True)
        ]
        sums = [
            total + output[1:].float().sum(0) for total, output in zip(sums, outputs, strict=True)
        ]
        count += len(ids) - 2
    means = pl.Series([(total / max(1, count)).tolist() for total in sums])
    return scaled(targets, 0).with_columns(mean=means).cast(EDIT_SCHEMA)
