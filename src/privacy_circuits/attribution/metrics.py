"""What a run is judged by. Higher always means closer to the clean behaviour."""

from typing import NamedTuple

import torch
from torch import Tensor

from privacy_circuits.attribution.alignment import Pairs
from privacy_circuits.attribution.network import Network


class Labels(NamedTuple):
    """Each is [pairs, 2, longest label], with the answer before the foil."""

    tokens: Tensor
    present: Tensor  # False where a shorter label is padded
    read_at: Tensor  # the packed position that predicts each token


def simplest_equal(metric: str, pairs: Pairs) -> str:
    """With single-token labels, four of the metrics are the logit difference."""
    return "logit-diff" if metric != "kl" and all(p.single_token for p in pairs) else metric


def measure(network: Network, metric: str, stream: Tensor, labels: Labels, clean: Tensor) -> Tensor:
    """[B, pairs] from the final streams [B, T, d_model]. `clean` [T, d_model] is for `kl`."""
    last = labels.read_at[:, 0, 0]
    if metric == "kl":
        target = network.logits(clean[last]).log_softmax(-1)
        actual = network.logits(stream[:, last]).log_softmax(-1)
        return (target.exp() * (actual - target)).sum(-1)
    if metric == "logprob-diff":
        per_label = _log_probabilities(network, stream[:, labels.read_at], labels)
    else:
        normed = network.final_norm.in_float32(stream[:, last])
        logits = torch.einsum("bpd,plnd->bpln", normed, network.unembedding[labels.tokens].float())
        reduce = {"logit-diff": _maximum, "max-logit": _maximum, "median-logit": _median}[metric]
        per_label = reduce(network.capped(logits), labels.present)
    return per_label[..., 0] - per_label[..., 1]


def _log_probabilities(network: Network, streams: Tensor, labels: Labels) -> Tensor:
    """Up to the first token's normaliser, which the answer and the foil share."""
    rows = network.unembedding[labels.tokens].float()
    normed = network.final_norm.in_float32(streams)
    logits = network.capped((normed * rows).sum(-1))  # [B, pairs, 2, tokens]
    normalisers = network.logits(streams[..., 1:, :]).logsumexp(-1)
    return (logits * labels.present).sum(-1) - (normalisers * labels.present[..., 1:]).sum(-1)


def _maximum(logits: Tensor, present: Tensor) -> Tensor:
    return logits.masked_fill(~present, -torch.inf).amax(-1)


def _median(logits: Tensor, present: Tensor) -> Tensor:
    ordered = logits.masked_fill(~present, torch.inf).sort(-1).values
    count = present.sum(-1, keepdim=True)
    middle = torch.cat([(count - 1) // 2, count // 2], dim=-1).expand(len(logits), -1, -1, -1)
    return ordered.gather(-1, middle).mean(-1)
