"""Makes the edit of each intervention for some nodes or edges."""

from itertools import islice
from pkgutil import resolve_name

import numpy as np
import polars as pl
import torch

from privacy_circuits.attribution.network import Network
from privacy_circuits.editing.assessment import next_token_logprobs, pieces
from privacy_circuits.editing.edited_model import EditedModel
from privacy_circuits.editing.edits import EDIT_SCHEMA, INTERVENTIONS, scaled
from privacy_circuits.editing.fit import Fit

_SLOPE_BATCHES = 8


def make_edit(
    network: Network, intervention: str, targets: pl.DataFrame, fit: Fit, rate: float
) -> pl.DataFrame:
    make = resolve_name(INTERVENTIONS[intervention].make) if len(targets) else zero_ablation
    return make(network, targets, fit, rate)


def zero_ablation(network: Network, targets: pl.DataFrame, fit: Fit, rate: float) -> pl.DataFrame:
    return scaled(targets, 0)


def fitted_gains(network: Network, targets: pl.DataFrame, fit: Fit, rate: float) -> pl.DataFrame:
    model = EditedModel(network, scaled(targets, 1))
    fit.run(model, [model.gains.requires_grad_()], rate)
    return scaled(targets, pl.Series(model.gains.detach().cpu().numpy()))


def bias_slopes(network: Network, nodes: pl.DataFrame, fit: Fit) -> np.ndarray:
    """How fast the miss of the norms grows with each node's gain. Positive nodes add to it."""
    model = EditedModel(network, scaled(nodes, 1))
    gains = model.gains.requires_grad_()
    losses = islice(fit.losses(model), _SLOPE_BATCHES)
    slopes = [torch.autograd.grad(loss, gains)[0] for loss in losses]
    return torch.stack(slopes).mean(0).cpu().numpy()


@torch.no_grad()
def mean_ablation(network: Network, targets: pl.DataFrame, fit: Fit, rate: float) -> pl.DataFrame:
    """A text's first token is left out: its activations are far larger than any others."""
    model = EditedModel(network, scaled(targets, 1))
    sources = [network.graph.node_names.index(name) for name in targets["source"]]
    sums, count = [torch.zeros((), device=network.device)] * len(targets), 0
    for ids in pieces(network.prompter, fit.material):
        next_token_logprobs(model, ids)
        outputs = [
            model.outputs[source] if target is None else model.written[source][0]
            for source, target in zip(sources, targets["target"], strict=True)
        ]
        sums = [total + new[1:].float().sum(0) for total, new in zip(sums, outputs, strict=True)]
        count += len(ids) - 2
    means = pl.Series([(total / max(1, count)).tolist() for total in sums])
    return scaled(targets, 0).with_columns(mean=means).cast(EDIT_SCHEMA)
