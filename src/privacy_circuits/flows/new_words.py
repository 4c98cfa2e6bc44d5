"""Holding out words: a circuit may work for the values that it was found on, and for no others."""

import re
from collections import Counter
from collections.abc import Hashable
from itertools import takewhile
from typing import NamedTuple

import numpy as np
import polars as pl
import scipy

from privacy_circuits.flows.scenarios import parameters_of
from privacy_circuits.flows.split import DISCOVERY, EVALUATION, SEEN, VALIDATION, Sampling

NEW_WORDS, SEEN_WORDS, MIXED_WORDS = "new words", "seen words", "some new words"
UNUSED = "unused"
_FEWEST_GROUPS = 4


class WordSplit(NamedTuple):
    sides: list[str]  # of each flow
    groups: dict[str, Hashable]  # each value's group, where the values fall into separate ones


def split_by_words(flows: pl.DataFrame, parameter: str, sampling: Sampling) -> WordSplit:
    """Give each flow a side, so that no value of a parameter is on two of the three main ones.

    Values that can meet in a pair form a group, and stay together if there are several groups.
    Flows that the study's own split holds out never reach discovery or validation: those with
    discovery's values form the side `seen`. With too few values, the study's split is all there is.
    """
    own, values = sampling.sides_of(flows), flows[parameter].to_list()
    groups = _groups(flows, parameter)
    groups = groups if len(set(groups.values())) >= _FEWEST_GROUPS else {}
    if len(set(zip(values, own, strict=True))) == len(set(values)):  # it holds out words already
        return WordSplit(own, groups)
    paired = [value for value in dict.fromkeys(values) if not groups or value in groups]
    side_of = dict(zip(paired, sampling.sides([groups.get(v, v) for v in paired]), strict=True))
    if min(Counter(side_of.values()).values()) < 2:
        return WordSplit(own, {})
    if_held_out = {DISCOVERY: SEEN, VALIDATION: UNUSED, EVALUATION: EVALUATION}
    sides = [side_of.get(value, DISCOVERY) for value in values]
    both = zip(sides, own, strict=True)
    return WordSplit([if_held_out[s] if o == EVALUATION else s for s, o in both], groups)


def _groups(flows: pl.DataFrame, parameter: str) -> dict[str, Hashable]:
    """Name each value's group by its first value. A value that meets no other has none."""
    others = [name for name in parameters_of(flows) if name != parameter]
    cluster = pl.struct(others).rank("dense") if others else pl.lit(1)
    table = flows.select(value=parameter, cluster=cluster.cast(pl.Int64))
    table = table.filter(pl.col("value").n_unique().over("cluster") > 1).sort("value")
    if table.is_empty():
        return {}
    ends = table["cluster"].to_numpy(), table["value"].rank("dense").to_numpy() + len(flows)
    size = int(ends[1].max()) + 1
    links = scipy.sparse.coo_array((np.ones(len(table)), ends), shape=(size, size))
    component = scipy.sparse.csgraph.connected_components(links, directed=False)[1][ends[1]]
    return dict(table.select("value", group=pl.first("value").over(pl.Series(component))).rows())


def novelty(tested: pl.DataFrame, found_on: pl.DataFrame) -> list[str]:
    """Say of each tested pair whether the two phrases that it differs in are new, seen or mixed.

    A phrase is seen if it stands anywhere in a prompt of `found_on`.
    """
    prompts = pl.concat([found_on["clean"], found_on["corrupted"]]).unique()
    known = "\n".join(f" {' '.join(_words(prompt))} " for prompt in prompts)
    kinds = []
    for pair in tested["clean", "corrupted"].rows():
        phrases = filter(None, map(_words, differing(*pair)[:2]))
        seen = {f" {' '.join(phrase)} " in known for phrase in phrases}
        kinds.append(NEW_WORDS if seen == {False} else MIXED_WORDS if False in seen else SEEN_WORDS)
    return kinds


def differing(clean: str, corrupted: str) -> tuple[str, str, int]:
    """Return the whole words in which two texts differ, for each of them, and where those start."""
    both = [re.findall(r"\w+|\W", text) for text in (clean, corrupted)]
    shared = len([*takewhile(bool, map(str.__eq__, *both))])
    start, backwards = len("".join(both[0][:shared])), [pieces[shared:][::-1] for pieces in both]
    shared = len([*takewhile(bool, map(str.__eq__, *backwards))])
    own, other = ("".join(pieces[shared:][::-1]) for pieces in backwards)
    return own, other, start


def _words(text: str) -> list[str]:
    return re.findall(r"\w+|[^\w\s]", text.casefold())
