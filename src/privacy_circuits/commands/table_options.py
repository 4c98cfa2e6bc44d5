"""The options that say how to read a table of flows. Every command that reads one has them all."""

import inspect
import sys
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import typer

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


def with_table_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds those options to a command, which gets the given ones in its argument `table`."""
    annotations: dict[str, Any] = {
        name: Annotated[list[str] | None, typer.Option(flag, help=f"{about} Repeatable.")]
        for name, (flag, about) in _REPEATABLE.items()
    } | {name: Annotated[str | None, typer.Option(help=about)] for name, about in _ONCE.items()}
    added = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
        for name, kind in annotations.items()
    ]

    @wraps(command)
    def run(**given: Any) -> None:
        table = {name: value for name in annotations if (value := given.pop(name))}
        for name in {"columns", "words"} & table.keys():
            table[name] = dict(_assignment(text, _REPEATABLE[name][0]) for text in table[name])
        command(**given, table=table)

    own = [p for p in inspect.signature(command).parameters.values() if p.name != "table"]
    run.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
    run.__annotations__ = {p.name: p.annotation for p in [*own, *added]}
    return run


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
