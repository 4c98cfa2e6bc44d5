"""Makes the edit of each intervention for some nodes."""

import numpy as np
import polars as pl
import torch

from privacy_circuits.attribution.network import Network
from privacy_circuits.editing.assessment import next_token_logprobs, pieces
from privacy_circuits.editing.edited_model import EditedModel
from privacy_circuits.editing.edits import EDIT_SCHEMA, TRAINED, scaled
from privacy_circuits.editing.fit import Fit, loss_of
from privacy_circuits.editing.low_rank import circuit_lora
from privacy_circuits.editing.trainer import Effort

_SLOPE_PASSES = 8


def make_edit(
    network: Network, intervention: str, targets: pl.DataFrame, fit: Fit
) -> tuple[pl.DataFrame, Effort | None]:
    """Return the edit, and what its training took if it had any."""
    if intervention == TRAINED:
        return circuit_lora(network, targets, fit)
    edit = scaled(targets, 0) if intervention == "zero" else _mean_ablation(network, targets, fit)
    return edit, None


def bias_slopes(network: Network, nodes: pl.DataFrame, fit: Fit) -> np.ndarray:
    """Return the gradient of the squared miss in each node's scale. A positive one adds to it."""
    model = EditedModel(network, scaled(nodes, 1))
    gains = model.gains.requires_grad_()
    rng = np.random.default_rng(fit.seed)
    drawn = (fit.schedule.to_rate(rng, turn) for turn in range(_SLOPE_PASSES))
    lessons = (fit.teacher.missing(*one) for one in drawn)
    slopes = [torch.autograd.grad(loss_of(model, lesson), gains)[0] for lesson in lessons]
    return torch.stack(slopes).mean(0).cpu().numpy()


@torch.no_grad()
def _mean_ablation(network: Network, targets: pl.DataFrame, fit: Fit) -> pl.DataFrame:
    model = EditedModel(network, scaled(targets, 1))
    nodes = [network.graph.node_names.index(name) for name in targets["source"]]
    sums, count = [torch.zeros((), device=network.device)] * len(targets), 0
    for ids in pieces(network.prompter, fit.data):
        next_token_logprobs(model, ids)
        # A text's first token is left out: its activations are far larger than any others.
        new = (model.outputs[node][1:].float().sum(0) for node in nodes)
        sums = [total + part for total, part in zip(sums, new, strict=True)]
        count += len(ids) - 2
    means = pl.Series([(total / max(1, count)).tolist() for total in sums])
    return scaled(targets, 0).with_columns(mean=means).cast(EDIT_SCHEMA)
