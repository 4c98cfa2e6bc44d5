"""The options that say how to read a table of flows. Every command that reads one has them all."""

import sys
from typing import Annotated, Any

import typer

from privacy_circuits.commands.added_options import with_options
from privacy_circuits.errors import UserError

_ROLES = "sender, subject, information, recipient, purpose, condition, text, respondent or note"
_ONCE = {
    "template": "The text, with {column} slots.",
    "yes_means": "Whether yes, under the norm's header, means allowed or forbidden.",
    "scale": "The forbidden end of numeric norms and then the allowed end, such as '1 to 5'.",
    "matrix": "What a matrix has across its top: recipient, information, purpose or text.",
    "sheet": "The one sheet of a workbook to read.",
}
_REPEATABLE = {
    "norm_columns": ("--norm-column", "A column of norms. Several are averaged."),
    "columns": ("--column", f"HEADER=ROLE, where ROLE is {_ROLES}."),
    "words": ("--word", "WORD=MEANING: allowed, forbidden, depends, undecided or a number."),
    "parameters": ("--parameter", "A column that flows differ in, in place of those found."),
}


def read_aloud(source: str, table: dict[str, Any]) -> Any:
    """Reads flows, and prints how on standard error, where it cannot mix with a result."""
    from privacy_circuits.flows.scenarios import open_scenarios

    reading = open_scenarios(source, **table)
    print(*reading.account(), sep="\n", file=sys.stderr, flush=True)
    return reading


def _assignment(text: str, flag: str) -> tuple[str, str]:
    name, equals, value = text.rpartition("=")
    if not equals:
        raise UserError(f"{flag} '{text}' has no '='. Write it as in --help.")
    return name.strip(), value.strip().lower()


def _parse(given: dict[str, Any]) -> dict[str, Any]:
    table = {name: value for name, value in given.items() if value}
    for name in {"columns", "words"} & table.keys():
        table[name] = dict(_assignment(text, _REPEATABLE[name][0]) for text in table[name])
    return table


_ANNOTATIONS: dict[str, Any] = {
    name: Annotated[list[str] | None, typer.Option(flag, help=f"{about} Repeatable.")]
    for name, (flag, about) in _REPEATABLE.items()
} | {name: Annotated[str | None, typer.Option(help=about)] for name, about in _ONCE.items()}
with_table_options = with_options("table", _ANNOTATIONS, _parse)
