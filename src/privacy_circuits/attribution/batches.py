"""Lays a batch of pairs out for the engine, and runs the part that needs no gradient.

1. The opening that all of a task's pairs share is run once.
2. A batch's corrupted prompts are run as one token tree. That gives the corrupted activations, and
   the keys and values of each pair's shared prefix, where clean and corrupted are equal.
3. Only the clean tokens after that prefix are live. They are packed end to end, with no padding.
"""

from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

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
    # Kept for `secant` alone, which would otherwise repeat two thirds of the run.
    ports: list[Tensor]  # q, k and v, each [heads, T, d_head]
    mlp_wide: list[Tensor]  # each [T, d_mlp]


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

    @property
    def nbytes(self) -> int:
        """The size of the batch's activations, which are nearly all of its memory."""
        own = (x for layer in self.corrupted for x in (*layer[:4], *layer.ports, *layer.mlp_wide))
        return sum(x.nbytes for x in chain(own, *self.frame.past or ()))


class _ShowingWide(Plain):
    """A plain run that leaves each MLP's wide activations in a list, until the next MLP's."""

    def __init__(self, wide: list[Tensor], *plain: Any) -> None:
        super().__init__(*plain)
        self.wide = wide

    def run_mlp(self, layer: Layer, stream: Tensor) -> Tensor:
        self.wide[:] = layer.mlp.widen(layer.mlp.norm(stream))
        return layer.mlp.narrow(self.wide)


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
def prepare(
    network: Network, opening: Opening, pairs: Pairs, teacher_forced: bool, for_secant: bool = False
) -> Batch:
    """Lay pairs out as a batch. With `teacher_forced`, each label also runs, after its prompt."""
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
    layers, past, last_wide = [], [], list[Tensor]()

    def at_live(tensor: Tensor) -> Tensor:
        return tensor[0].index_select(-2, aligned)

    def keep(layer: Layer, trace: Trace) -> None:
        kept = (trace.attention_in, trace.attended.outputs, trace.mlp_in, trace.mlp_out)
        inner = (trace.attended.ports, last_wide) if for_secant else ([], [])
        attention_in, head_out, mlp_in, mlp_out = map(at_live, kept)
        ports, wide = ([*map(at_live, tensors)] for tensors in inner)
        layers.append(CorruptedLayer(attention_in, head_out, mlp_in, mlp_out, ports, wide))
        cache = trace.attended.cache(layer.group, slice(live_from - opened))
        if opening.past is not None:
            both = zip(opening.past[layer.index], cache, strict=True)
            cache = Cache(*(torch.cat(parts, dim=1) for parts in both))
        past.append(cache)

    embedded, frame = network.place(corrupted_tree, opened, opening.past)
    final = forward(network, frame, _ShowingWide(last_wide, network, embedded[None], keep))
    clean_input, frame = network.place(live_tree, live_from, past)
    labels = Labels(*map(network.tensor, (tokens, present, read_at - live_from)))
    return Batch(frame, labels, clean_input, layers, final[0, aligned])
