"""What a run is judged by. Higher always means closer to the clean behaviour."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

from privacy_circuits.attribution.alignment import Pairs
from privacy_circuits.attribution.network import Network
from privacy_circuits.circuits.variants import Metric
from privacy_circuits.errors import UserError


class Labels(NamedTuple):
    """The tokens of answers and foils. Each field is [pairs, 2, longest label], answer first."""

    tokens: Tensor
    present: Tensor  # False where a shorter label is padded
    read_at: Tensor  # the packed position that predicts each token


def simplest_equal(metric: Metric, pairs: Pairs) -> Metric:
    """Return the cheapest equal metric: on single tokens, four are the logit difference."""
    is_of_labels = isinstance(metric, str) and metric != "kl"
    return "logit-diff" if is_of_labels and all(p.single_token for p in pairs) else metric


def measure(
    network: Network, metric: Metric, stream: Tensor, labels: Labels, clean: Tensor
) -> Tensor:
    """Measure final streams: [B, T, d_model] → [B, pairs]. `clean`, [T, d_model], is for `kl`."""
    normed, at = network.final_norm.in_float32, labels.read_at
    return measure_normed(network, metric, normed(stream[:, at]), labels, normed(clean[at]))


def measure_normed(
    network: Network, metric: Metric, read: Tensor, labels: Labels, clean: Tensor
) -> Tensor:
    """Measure normalised streams at `read_at`: [B, pairs, 2, tokens, d_model] → [B, pairs]."""
    if metric == "kl":
        return _negative_kl(*(network.unembed(x[..., 0, 0, :]) for x in (clean, read)))
    if callable(metric):
        by_pair = zip(network.unembed(read[..., 0, 0, :]).unbind(1), *labels[:2], strict=True)
        values = [
            _of_function(
                metric,
                logits,
                *(own[kept].tolist() for own, kept in zip(tokens, present, strict=True)),
            )
            for logits, tokens, present in by_pair
        ]
        return torch.stack(values, dim=1)
    # Unless they are teacher-forced, all of a label's tokens are read at the prompt's end.
    at = read if metric == "logprob-diff" else read[..., :1, :1, :]
    logits = network.capped((at * network.unembedding[labels.tokens].float()).sum(-1))
    if metric == "logprob-diff":  # up to the first token's normaliser, which both labels share
        normalisers = network.unembed(read[..., 1:, :]).logsumexp(-1) * labels.present[..., 1:]
        per_label = (logits * labels.present).sum(-1) - normalisers.sum(-1)
    else:
        per_label = _REDUCTIONS[metric](logits, labels.present)
    return per_label[..., 0] - per_label[..., 1]


def of_logits(
    metric: Metric, logits: Tensor, answer: list[int], foil: list[int], clean: Tensor
) -> Tensor:
    """Measure one pair's last token, with no teacher forcing: [B, vocabulary] → [B]."""
    if callable(metric):
        return _of_function(metric, logits, answer, foil)
    if metric == "kl":
        return _negative_kl(clean, logits)
    own = (logits[:, None, None, label] for label in (answer, foil))
    first, second = (_REDUCTIONS[metric](x, torch.ones_like(x[0], dtype=torch.bool)) for x in own)
    return (first - second).flatten()


def _of_function(metric: Callable, logits: Tensor, answer: list[int], foil: list[int]) -> Tensor:
    values = [metric(row, answer, foil) for row in logits]
    if not all(
        isinstance(v, Tensor) and v.numel() == 1 and v.requires_grad >= logits.requires_grad
        for v in values
    ):
        raise UserError("A metric must return one number, as a tensor computed from the logits.")
    return torch.stack(values).flatten().float()


def _negative_kl(clean: Tensor, logits: Tensor) -> Tensor:
    target, actual = clean.log_softmax(-1), logits.log_softmax(-1)
    return (target.exp() * (actual - target)).sum(-1)


def _mean(logits: Tensor, present: Tensor) -> Tensor:
    return (logits * present).sum(-1) / present.sum(-1)


def _maximum(logits: Tensor, present: Tensor) -> Tensor:
    return logits.masked_fill(~present, -torch.inf).amax(-1)


def _median(logits: Tensor, present: Tensor) -> Tensor:
    ordered = logits.masked_fill(~present, torch.inf).sort(-1).values
    count = present.sum(-1, keepdim=True)
    middle = torch.cat([(count - 1) // 2, count // 2], dim=-1).expand(len(logits), -1, -1, -1)
    return ordered.gather(-1, middle).mean(-1)


_REDUCTIONS = {"logit-diff": _mean, "max-logit": _maximum, "median-logit": _median}
