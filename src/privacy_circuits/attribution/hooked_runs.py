"""Node scores and patched runs through TransformerLens's hooks, one pair at a time.

They have the engine's definitions, and its mapping between prompts of unequal length.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from privacy_circuits.attribution.alignment import Pairs, TokenPair
from privacy_circuits.attribution.hooked import HookedNetwork, Site
from privacy_circuits.attribution.metrics import of_logits, simplest_equal
from privacy_circuits.circuits.runs import Runs
from privacy_circuits.circuits.variants import Metric, Variant
from privacy_circuits.errors import UserError
from privacy_circuits.progress import progress_bar

_ROWS = 8  # runs of one prompt in a batch
Outputs = Mapping[Site, Tensor]  # [T, nodes, width]
# What a patched node writes, from what it wrote on the clean prompt and on the corrupted one.
Replacement = Callable[[Site, Tensor, Tensor], Tensor]


class _Term(NamedTuple):
    """One sequence of a pair, and its part of the metric. A forced label has its own."""

    ids: list[int]
    clean: Outputs
    corrupted: Outputs  # at the positions that the clean tokens map to
    value: Callable[[Tensor], Tensor]  # logits, [B, T, vocabulary] → [B]
    ends: Tensor  # [2]: that value in the clean run and in the corrupted one


def _terms(network: HookedNetwork, pair: TokenPair, metric: Metric) -> Iterator[_Term]:
    is_forced = simplest_equal(metric, [pair]) == "logprob-diff"
    for sign, label in [(1, pair.answer), (-1, pair.foil)] if is_forced else [(1, pair.answer[:1])]:
        more = label[:-1]
        logits, clean = network.record(pair.clean + more)
        corrupted_logits, corrupted = network.record(pair.corrupted + more)
        after = range(len(pair.corrupted), len(pair.corrupted) + len(more))
        mapped = network.tensor([*range(pair.shared), *pair.position_map(), *after])
        value: Callable[[Tensor], Tensor] = partial(
            _at_last_token, metric, pair, logits[-1].float()
        )
        if is_forced:
            value = partial(_logprob, network.tensor(label), sign)
        ends = torch.cat([value(logits[None]), value(corrupted_logits[None])])
        aligned = {site: output[mapped] for site, output in corrupted.items()}
        yield _Term(pair.clean + more, clean, aligned, value, ends)


def _at_last_token(metric: Metric, pair: TokenPair, clean: Tensor, logits: Tensor) -> Tensor:
    metric = simplest_equal(metric, [pair])
    return of_logits(metric, logits[:, -1].float(), pair.answer, pair.foil, clean)


def _logprob(label: Tensor, sign: int, logits: Tensor) -> Tensor:
    logprobs = logits[:, -len(label) :].float().log_softmax(-1)
    return sign * logprobs[:, range(len(label)), label].sum(-1)


def position_scores(
    network: HookedNetwork, pair: TokenPair, variant: Variant, steps: int
) -> np.ndarray:
    """Score `input` and each node at each clean token from the first difference: [1 + nodes, T].

    A teacher-forced label's tokens count as the prompt's last.
    """
    if variant.traits.path is None or variant.traits.refines:
        raise UserError(
            f"The method {variant.method} needs our engine, which cannot open this model. Use "
            "eap-ig, eap or clean-corrupted."
        )
    path = np.array(sorted(variant.traits.path(steps).items()), np.float32)
    total = np.zeros((1 + network.graph.n_edges, len(pair.clean)), np.float32)
    for term in _terms(network, pair, variant.metric):
        for start in range(0, len(path), _ROWS):
            scores = _along(network, term, *network.tensor(path[start : start + _ROWS]).T)
            total += scores[:, : len(pair.clean)]
            total[:, -1] += scores[:, len(pair.clean) :].sum(1)
    return total[:, pair.shared :]


@torch.enable_grad()
def _along(network: HookedNetwork, term: _Term, points: Tensor, weights: Tensor) -> np.ndarray:
    """Take gradients at points between the corrupted and the clean embeddings: [1 + nodes, T]."""
    probes: dict[Site, Tensor] = {}

    def tap(site: Site, output: Tensor) -> Tensor:
        if not site.nodes:
            output = torch.lerp(
                term.corrupted[site].float(), output.float(), points.view(-1, 1, 1, 1)
            )
        # The gradient at an added zero is the output's, whatever the model then does in place.
        probes[site] = torch.zeros_like(output, requires_grad=True)
        return output + probes[site]

    value = term.value(network.run(term.ids, len(points), tap)) @ weights
    gradients = torch.autograd.grad(value, [probes[site] for site in network.sites])
    scores = {
        site: ((term.clean[site].float() - term.corrupted[site]) * gradient.float().sum(0)).sum(-1)
        for site, gradient in zip(network.sites, gradients, strict=True)
    }
    from_input = torch.stack([own for site, own in scores.items() if not site.nodes]).sum(0)
    by_node = [own for site, own in scores.items() if site.nodes]
    return torch.cat([from_input, *by_node], dim=1).T.cpu().numpy()


class HookedScorer(NamedTuple):
    """Scores nodes as the engine's `Scorer` does edges."""

    network: HookedNetwork
    variants: Sequence[Variant]
    steps: int

    def total(
        self, pairs: Pairs, advance: Callable[[int], object] = lambda pairs: None
    ) -> np.ndarray:
        """Return the scores summed over the pairs: [variants, nodes]."""
        total = np.zeros((len(self.variants), self.network.graph.n_edges), np.float32)
        for pair in pairs:
            for row, variant in zip(total, self.variants, strict=True):
                row += position_scores(self.network, pair, variant, self.steps)[1:].sum(1)
            advance(1)
        if not np.isfinite(total).all():
            raise UserError("The model gave scores that are not finite. Try the dtype float32.")
        return total


def as_corrupted(site: Site, clean: Tensor, corrupted: Tensor) -> Tensor:
    return corrupted


@torch.no_grad()
def run_patched(
    network: HookedNetwork,
    pairs: Pairs,
    patched: Sequence[np.ndarray],
    metric: Metric,
    replacement: Replacement = as_corrupted,
    title: str = "",
) -> Runs:
    """Run each clean prompt once for each mask of nodes, whose outputs are replaced."""
    masks = network.tensor(np.array(patched, bool).reshape(len(patched), network.graph.n_edges))
    values = np.zeros((2 + len(patched), len(pairs)))
    with progress_bar(title, len(pairs), "pair") as bar:
        for number, pair in enumerate(pairs):
            for term in _terms(network, pair, metric):
                some = (part for part in masks.split(_ROWS) if len(part))
                found = [_patched(network, term, part, replacement) for part in some]
                values[:, number] += torch.cat([term.ends, *found]).cpu().numpy()
            bar.update()
    return Runs(values[0], values[1], values[2:])


def _patched(
    network: HookedNetwork, term: _Term, masks: Tensor, replacement: Replacement
) -> Tensor:
    parts = masks.split([len(site.nodes) for site in network.sites], dim=1)
    by_site = dict(zip(network.sites, parts, strict=True))

    def patch(site: Site, output: Tensor) -> Tensor:
        if not site.nodes:
            return output
        other = replacement(site, term.clean[site], term.corrupted[site])
        return torch.where(by_site[site][:, None, :, None], other, output)

    return term.value(network.run(term.ids, len(masks), patch))


@torch.no_grad()
def mean_outputs(network: HookedNetwork, pairs: Pairs) -> Replacement:
    """Replace a node by its mean over the tokens of both prompts of all pairs.

    A prompt's first token is left out and left alone, since its activations dwarf all others.
    """
    sums: dict[Site, Tensor] = {}
    prompts = [ids for pair in pairs for ids in (pair.clean, pair.corrupted)]
    for ids in prompts:
        for site, output in network.record(ids)[1].items():
            sums[site] = output[1:].float().sum(0) + sums.get(site, 0)
    tokens = max(1, sum(len(ids) - 1 for ids in prompts))

    def replacement(site: Site, clean: Tensor, corrupted: Tensor) -> Tensor:
        return torch.cat([clean[:1], (sums[site] / tokens).to(clean.dtype).expand_as(clean[1:])])

    return replacement


@torch.no_grad()
def patching_error(network: HookedNetwork, clean: list[int], corrupted: list[int]) -> float:
    """Measure how far patching every node falls short of the corrupted run, in the logits' spread.

    The prompts are of one length and end alike, so at the last token nothing else should differ.
    """
    logits, outputs = network.record(corrupted)
    found = network.run(clean, 1, lambda site, own: outputs[site][None] if site.nodes else own)
    return ((found[0, -1] - logits[-1]).float().abs().max() / logits[-1].float().std()).item()
