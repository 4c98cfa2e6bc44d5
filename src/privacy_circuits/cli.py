"""The command line."""

import io
import sys

import typer

from privacy_circuits.commands import audit, circuits, disclosure, flows, studies
from privacy_circuits.errors import UserError, exit_on_user_error

app = typer.Typer(
    help="Measure a language model's privacy bias and find the circuits behind it.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for group in (audit, flows, disclosure, studies, circuits):
    app.add_typer(group.app)


def spread_lists(arguments: list[str]) -> list[str]:
    """`--edges 1 2` as `--edges 1 --edges 2`, the only form of a list that typer takes."""
    spread: list[str] = []
    for argument in arguments:
        before, last = ["", "", *spread][-2:]
        flags = [f for f in ("--edges", "--nodes") if before == f or last.startswith(f"{f}=")]
        spread += [*flags, argument] if argument[:1] != "-" else [argument]
    return spread


def check_repeats(arguments: list[str]) -> None:
    """Refuse an option that is given twice, of which typer would silently keep the last value."""
    commands = typer.main.get_command(app).commands  # type: ignore[attr-defined]
    flags = [argument.partition("=")[0] for argument in arguments]
    for option in commands[flags[0]].params if flags and flags[0] in commands else ():
        if not option.multiple and flags.count(option.opts[0]) > 1:
            raise UserError(f"{option.opts[0]} is given twice, and `{flags[0]}` takes one.")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # users' text, whatever a cluster's locale is
        sys.stdout.reconfigure(encoding="utf-8")
    arguments = sys.argv[1:]
    if arguments[:1] == ["run"] and "--" in arguments:  # typer takes one, and Snakemake needs one
        arguments.insert(arguments.index("--"), "--")
    with exit_on_user_error():
        check_repeats(arguments)
        app(spread_lists(arguments), prog_name="privacy-circuits")
