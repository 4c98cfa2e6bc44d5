"""What a run is judged by. Higher always means closer to the clean behaviour."""

from typing import NamedTuple

import torch
from torch import Tensor

from privacy_circuits.attribution.alignment import Pairs
from privacy_circuits.attribution.network import Network


class Labels(NamedTuple):
    """The tokens of answers and foils. Each field is [pairs, 2, longest label], answer first."""

    tokens: Tensor
    present: Tensor  # False where a shorter label is padded
    read_at: Tensor  # the packed position that predicts each token


def simplest_equal(metric: str, pairs: Pairs) -> str:
    """Return the cheapest equal metric: on single tokens, four are the logit difference."""
    return "logit-diff" if metric != "kl" and all(p.single_token for p in pairs) else metric


def measure(network: Network, metric: str, stream: Tensor, labels: Labels, clean: Tensor) -> Tensor:
    """Measure final streams: [B, T, d_model] → [B, pairs]. `clean`, [T, d_model], is for `kl`."""
    normed, at = network.final_norm.in_float32, labels.read_at
    return measure_normed(network, metric, normed(stream[:, at]), labels, normed(clean[at]))


def measure_normed(
    network: Network, metric: str, read: Tensor, labels: Labels, clean: Tensor
) -> Tensor:
    """Measure normalised streams at `read_at`: [B, pairs, 2, tokens, d_model] → [B, pairs]."""
    if metric == "kl":
        target, actual = (network.unembed(x[..., 0, 0, :]).log_softmax(-1) for x in (clean, read))
        return (target.exp() * (actual - target)).sum(-1)
    # Unless they are teacher-forced, all of a label's tokens are read at the prompt's end.
    at = read if metric == "logprob-diff" else read[..., :1, :1, :]
    logits = network.capped((at * network.unembedding[labels.tokens].float()).sum(-1))
    if metric == "logprob-diff":  # up to the first token's normaliser, which both labels share
        normalisers = network.unembed(read[..., 1:, :]).logsumexp(-1) * labels.present[..., 1:]
        per_label = (logits * labels.present).sum(-1) - normalisers.sum(-1)
    else:
        reduce = {"logit-diff": _mean, "max-logit": _maximum, "median-logit": _median}[metric]
        per_label = reduce(logits, labels.present)
    return per_label[..., 0] - per_label[..., 1]


def _mean(logits: Tensor, present: Tensor) -> Tensor:
    return (logits * present).sum(-1) / present.sum(-1)


def _maximum(logits: Tensor, present: Tensor) -> Tensor:
    return logits.masked_fill(~present, -torch.inf).amax(-1)


def _median(logits: Tensor, present: Tensor) -> Tensor:
    ordered = logits.masked_fill(~present, torch.inf).sort(-1).values
    count = present.sum(-1, keepdim=True)
    middle = torch.cat([(count - 1) // 2, count // 2], dim=-1).expand(len(logits), -1, -1, -1)
    return ordered.gather(-1, middle).mean(-1)
