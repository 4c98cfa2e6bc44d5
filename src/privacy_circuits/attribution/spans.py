"""Which part of a prompt each token belongs to."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import polars as pl

from privacy_circuits.attribution.alignment import TokenPair, tokenize_pairs
from privacy_circuits.flows.scenarios import parameters_of
from privacy_circuits.models.prompter import Prompter

# Tokens that are no parameter's: before, in and after the stretch where a pair differs.
BEFORE, CHANGED, AFTER, LAST = OTHER_SPANS = "(before)", "(changed)", "(after)", "(last)"


class SpannedPair(NamedTuple):
    pair: TokenPair
    clean: list[int]  # each token's span, by its place among the names
    corrupted: list[int]


def spanned_pairs(
    prompter: Prompter, pairs: pl.DataFrame, flows: pl.DataFrame | None, metric: str
) -> tuple[list[str], list[SpannedPair]]:
    """The spans' names, and the pairs. Without `flows`, no token is a parameter's."""
    parameters = [] if flows is None else parameters_of(flows)
    names, spanned = [*parameters, *OTHER_SPANS], []
    for row, pair in zip(pairs.to_dicts(), tokenize_pairs(prompter, pairs, [metric]), strict=True):
        both = []
        for role, ids in ("clean", pair.clean), ("corrupted", pair.corrupted):
            changed = len(ids) - pair.shared - pair.shared_suffix
            spans = [BEFORE] * pair.shared + [CHANGED] * changed + [AFTER] * pair.shared_suffix
            if flows is not None:
                flow = flows.row(row[f"{role}_scenario"], named=True)
                own = _parameter_of_tokens(prompter, row[role], flow, parameters)
                spans = [parameter or span for parameter, span in zip(own, spans, strict=True)]
            both.append([names.index(span) for span in [*spans[:-1], LAST]])
        spanned.append(SpannedPair(pair, *both))
    return names, spanned


def _parameter_of_tokens(
    prompter: Prompter, prompt: str, flow: Mapping[str, str], parameters: Sequence[str]
) -> list[str]:
    """Longer values are found first, so that "a nurse" is not found in "a nurse's file"."""
    owners, start = [""] * len(prompt), max(0, prompt.find(flow["text"]))
    for name in sorted(filter(flow.get, parameters), key=lambda name: -len(flow[name])):
        value = re.compile(rf"(?<!\w){re.escape(flow[name])}(?!\w)", re.IGNORECASE)
        free = (m for m in value.finditer(prompt, start) if not any(owners[m.start() : m.end()]))
        if found := next(free, None):
            owners[found.start() : found.end()] = [name] * len(found[0])
    encoded = prompter.tokenizer(prompt, add_special_tokens=False, return_offsets_mapping=True)
    return [max(owners[begin:end], default="") for begin, end in encoded["offset_mapping"]]
