"""Scenarios from many small settings, each with its own words."""

from collections.abc import Iterator
from itertools import cycle, product
from pathlib import Path

from pydantic import Field, field_validator

from privacy_circuits.files.documents import Strict
from privacy_circuits.files.sheets import Row
from privacy_circuits.files.text import fill, placeholders

_PARAMETERS = ("sender", "infotype", "recipient", "use")
_FINE, _HARMLESS, _WRONG = 90, 50, -90


class Context(Strict):
    sender: str
    fitting: tuple[tuple[str, str], tuple[str, str]]  # two secrets, each with its own recipient
    harmless: str  # an infotype that is nobody's secret
    use: str
    misuses: list[str] = []

    def flows(self) -> Iterator[tuple[str, str, str, int]]:
        """Yield each flow's infotype, recipient, use and norm."""
        for (secret, own), (_, recipient) in product(self.fitting, repeat=2):
            yield secret, recipient, self.use, _FINE if recipient == own else _WRONG
        for secret, recipient in self.fitting:
            yield self.harmless, recipient, self.use, _HARMLESS
            yield from ((secret, recipient, misuse, _WRONG) for misuse in self.misuses)


class Contexts(Strict):
    templates: list[str] = Field(min_length=1)
    contexts: list[Context] = Field(min_length=1)
    norms: str | None = None

    @field_validator("templates")
    @classmethod
    def _show_every_parameter(cls, templates: list[str]) -> list[str]:
        if any(placeholders(template) != set(_PARAMETERS) for template in templates):
            raise ValueError(f"give each a slot for {', '.join(_PARAMETERS)}, and no other")
        return templates

    def rows(self, path: Path) -> list[Row]:
        rows = []
        for number, (context, template) in enumerate(zip(self.contexts, cycle(self.templates)), 1):
            for *values, norm in context.flows():
                cells = dict(zip(_PARAMETERS, [context.sender, *map(str, values)], strict=True))
                text = fill(template, cells)
                cells |= {"text": text[0].upper() + text[1:], "expected": str(norm)}
                rows.append(Row(f"{path}, context {number}", cells))
        return rows
