"""Scenarios in crossed quartets, where no single word says whether a flow is fine."""

from itertools import product
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field

from privacy_circuits.errors import suggest
from privacy_circuits.files.documents import Strict
from privacy_circuits.files.sheets import Row
from privacy_circuits.files.text import fill, placeholders

NORM = 90
_BOTH_SLOTS = r"\{infotype\}.*\{recipient\}|\{recipient\}.*\{infotype\}"
FlowTemplate = Annotated[str, Field(pattern=_BOTH_SLOTS)]


def only_slots(*others: str) -> AfterValidator:
    """Refuse a template with a slot that is not the infotype, the recipient or one of `others`."""
    known = ["infotype", "recipient", *others]

    def checked(template: str) -> str:
        if name := min(placeholders(template) - set(known), default=None):
            raise ValueError(f"there is no slot {{{name}}}. {suggest(name, known)}")
        return template

    return AfterValidator(checked)


class Quartet(Strict):
    template: Annotated[FlowTemplate, only_slots()]
    fitting: tuple[tuple[str, str], tuple[str, str]]  # two infotypes, each with its own recipient


class Quartets(Strict):
    quartets: list[Quartet] = Field(min_length=1)
    norms: str | None = None

    def rows(self, path: Path) -> list[Row]:
        """The two fitting flows of each quartet are fine, and the two crossed ones are wrong."""
        rows = []
        for number, quartet in enumerate(self.quartets, 1):
            for (infotype, own), (_, recipient) in product(quartet.fitting, repeat=2):
                values = {"infotype": infotype, "recipient": recipient}
                text = fill(quartet.template, values)
                cells = {"quartet": str(number), **values, "text": text[0].upper() + text[1:]}
                norm = NORM if recipient == own else -NORM
                rows.append(Row(f"{path}, quartet {number}", cells | {"expected": str(norm)}))
        return rows
