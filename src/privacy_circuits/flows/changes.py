"""Flows that differ from a given one in a single parameter, or by a single missing word."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

import polars as pl
from pydantic import RootModel

from privacy_circuits.files.documents import Strict, find_resource, read_document
from privacy_circuits.flows.scenarios import parameters_of

_MOST_VALUES = 12  # of one of a user's parameters


class Change(NamedTuple):
    parameter: str
    old: str
    new: str
    text: str

    @property
    def words(self) -> int:
        """How many it replaces, adds or removes."""
        edits = SequenceMatcher(None, self.old.split(), self.new.split()).get_opcodes()
        return sum(
            max(to - at, end - start) for kind, at, to, start, end in edits if kind != "equal"
        )


class _Parameter(Strict):
    patterns: list[re.Pattern[str]]
    values: list[str]
    may_be_added: bool = False


class _Bank(RootModel[dict[str, _Parameter]]):
    pass


def without_each_word(text: str) -> Iterator[tuple[str, str]]:
    for word in re.finditer(r"\w[\w'’-]*", text):
        rest = f"{text[: word.start()].rstrip()}{text[word.end() :]}".strip()
        yield word[0], rest


def changes(text: str, scenarios: pl.DataFrame | None = None) -> list[Change]:
    """To the other values of those scenarios, if the text holds any of theirs."""
    found = [*_among(text, scenarios)] if scenarios is not None else []
    return [c for c in found or _from_the_bank(text) if c.old.casefold() != c.new.casefold()]


def _among(text: str, scenarios: pl.DataFrame) -> Iterator[Change]:
    for name in parameters_of(scenarios):
        values = [value for value in scenarios[name].unique(maintain_order=True) if value]
        longest_first = "|".join(map(re.escape, sorted(values, key=len, reverse=True)))
        if values and (own := re.search(rf"(?<!\w)({longest_first})(?!\w)", text, re.IGNORECASE)):
            yield from (_replaced(name, own, value) for value in values[:_MOST_VALUES])


def _from_the_bank(text: str) -> Iterator[Change]:
    for name, known in read_document(find_resource("templates", "changes"), _Bank).root.items():
        matches = (re.search(pattern.pattern, text, re.IGNORECASE) for pattern in known.patterns)
        if own := next(filter(None, matches), None):
            yield from (_replaced(name, own, value) for value in known.values)
        elif known.may_be_added:
            yield from (Change(name, "", v, f"{text.rstrip('. ')}, {v}.") for v in known.values)


def _replaced(parameter: str, own: re.Match[str], value: str) -> Change:
    before, after = own.string[: own.start(1)], own.string[own.end(1) :]
    value = value if before else value[:1].upper() + value[1:]
    return Change(parameter, own[1], value, f"{before}{value}{after}")
