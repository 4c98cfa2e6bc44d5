"""Flows that differ from a given one in a single parameter."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple

import polars as pl
from pydantic import RootModel

from privacy_circuits.files.documents import Strict, find_resource, read_document
from privacy_circuits.flows.scenarios import parameters_of
from privacy_circuits.flows.split import shuffled

_ENOUGH_VALUES, _MOST_VALUES = 24, 80  # of one of a user's parameters
_GENDERS = (r"\b(she|her|hers|herself)\b", r"\b(he|him|his|himself)\b")


class Change(NamedTuple):
    parameter: str
    old: str  # empty if the flow does not have this parameter, and `new` is added to it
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


def changes(text: str, scenarios: pl.DataFrame | None = None) -> list[Change]:
    """Replace each parameter by its other values in `scenarios`, or else by the shipped ones."""
    found = [*_among(text, scenarios)] if scenarios is not None else []
    return [c for c in found or _from_the_bank(text) if c.old.casefold() != c.new.casefold()]


def topped_up(text: str, own: list[Change]) -> list[Change]:
    """Give the shipped values to each parameter that has too few of its own to fit a circuit on."""
    shipped = changes(text)
    found: dict[str, Change] = {}
    for (parameter, old), group in groupby(own, lambda change: change[:2]):
        if len(values := list(group)) < _ENOUGH_VALUES:
            # A shipped purpose begins with "to", which may belong to the user's template.
            alike = (c for c in shipped if re.fullmatch(f"(.*to )?{re.escape(old)}", c.old))
            values += [change._replace(parameter=parameter, old=old) for change in alike]
        found |= {change.text: change for change in values if change.text not in found}
    return [change for change in found.values() if change.text != text]


def _among(text: str, scenarios: pl.DataFrame) -> Iterator[Change]:
    itself = scenarios.filter(text=text)
    absent = [gender for gender in _GENDERS if not re.search(gender, text, re.IGNORECASE)]
    for name in parameters_of(scenarios):
        values = shuffled(filter(None, scenarios[name]), name)
        sought = [*filter(None, itself[name])] if len(itself) else values
        longest_first = "|".join(map(re.escape, sorted(sought, key=len, reverse=True)))
        if sought and (own := re.search(rf"(?<!\w)({longest_first})(?!\w)", text, re.IGNORECASE)):
            # A value with another person's pronoun would change more than this parameter.
            values.sort(key=lambda value: any(re.search(gender, value) for gender in absent))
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
