"""Lays a batch of pairs out for the engine, and runs the part that needs no gradient.

1. The opening that all of a task's pairs share is run once.
2. A batch's corrupted prompts are run as one token tree. That gives the corrupted activations, and
   the keys and values of each pair's shared prefix, where clean and corrupted are equal.
3. Only the clean tokens after that prefix are live. They are packed end to end, with no padding.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from privacy_circuits.attribution.alignment import Pairs
from privacy_circuits.attribution.forward import Plain, Trace, forward
from privacy_circuits.attribution.layers import Cache, Frame, Layer
from privacy_circuits.attribution.metrics import Labels
from privacy_circuits.attribution.network import Network
from privacy_circuits.models.tree import ROOT, TokenTree, common_length


class Opening(NamedTuple):
    tokens: list[int]
    past: list[Cache] | None


class CorruptedLayer(NamedTuple):
    """The corrupted run, at the position that each live token maps to."""

    attention_in: Tensor  # [T, d_model]
    head_out: Tensor  # [heads, T, d_head]
    mlp_in: Tensor  # [T, d_model]
    mlp_out: Tensor


@dataclass(frozen=True)
class Batch:
    frame: Frame
    labels: Labels
    clean_input: Tensor  # [T, d_model]
    corrupted: list[CorruptedLayer]
    corrupted_final: Tensor  # [T, d_model]

    @property
    def corrupted_input(self) -> Tensor:
        return self.corrupted[0].attention_in


@torch.no_grad()
def run_opening(network: Network, pairs: Pairs) -> Opening:
    prefixes = [pair.clean[: pair.shared] for pair in pairs]
    tokens = min(prefixes)[: common_length(min(prefixes), max(prefixes))]
    if not tokens:
        return Opening([], None)
    tree = TokenTree()
    tree.add(tokens)
    past: list[Cache] = []
    embedded, frame = network.place(tree)

    def keep(layer: Layer, trace: Trace) -> None:
        past.append(trace.attended.cache(layer.group))

    forward(network, frame, Plain(network, embedded[None], keep))
    return Opening(tokens, past)


@torch.no_grad()
def prepare(network: Network, opening: Opening, pairs: Pairs, teacher_forced: bool) -> Batch:
    """With `teacher_forced`, each label's tokens also run, as a branch after the prompt."""
    # Prefixes go in first, so that they have the same node numbers in both trees.
    corrupted_tree, live_tree = TokenTree(), TokenTree()
    for tree in (corrupted_tree, live_tree):
        prefixes = [tree.add(pair.clean[: pair.shared]) for pair in pairs]
    opened, live_from = len(opening.tokens), len(live_tree)

    longest = max(len(label) for pair in pairs for label in (pair.answer, pair.foil))
    tokens, read_at = np.zeros((2, len(pairs), 2, longest), np.int64)
    present = np.zeros(tokens.shape, bool)
    counterparts: list[int] = []  # for each live token, its node in the corrupted tree
    for row, (pair, prefix) in enumerate(zip(pairs, prefixes, strict=True)):
        corrupted = corrupted_tree.add(pair.corrupted)
        after = prefix[-1] if prefix else ROOT
        last = live_tree.add(pair.clean[pair.shared :], after, share=False)[-1]
        counterparts += [corrupted[position] for position in pair.position_map()]
        read_at[row] = last
        for side, label in enumerate((pair.answer, pair.foil)):
            tokens[row, side, : len(label)], present[row, side, : len(label)] = label, True
            if teacher_forced:
                read_at[row, side, 1 : len(label)] = live_tree.add(label[:-1], last, share=False)
                counterparts += corrupted_tree.add(label[:-1], corrupted[-1])

    aligned = network.tensor(counterparts) - opened
    layers, past = [], []

    def keep(layer: Layer, trace: Trace) -> None:
        kept = (trace.attention_in, trace.attended.outputs, trace.mlp_in, trace.mlp_out)
        layers.append(CorruptedLayer(*(tensor[0].index_select(-2, aligned) for tensor in kept)))
        cache = trace.attended.cache(layer.group, slice(live_from - opened))
        if opening.past is not None:
            both = zip(opening.past[layer.index], cache, strict=True)
            cache = Cache(*(torch.cat(parts, dim=1) for parts in both))
        past.append(cache)

    embedded, frame = network.place(corrupted_tree, opened, opening.past)
    final = forward(network, frame, Plain(network, embedded[None], keep))
    clean_input, frame = network.place(live_tree, live_from, past)
    labels = Labels(*map(network.tensor, (tokens, present, read_at - live_from)))
    return Batch(frame, labels, clean_input, layers, final[0, aligned])
