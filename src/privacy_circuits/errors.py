"""Faults that the user can fix, shown as one message with no traceback."""

import re
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from difflib import get_close_matches
from typing import TextIO

# In a job, whose standard error is its log: where its warnings and progress are shown.
SCREEN: ContextVar[TextIO | None] = ContextVar("screen", default=None)


class UserError(Exception):
    """Bad input. The message names the file, row or key, and the fix."""


def warn(message: str) -> None:
    for stream in filter(None, [sys.stderr, SCREEN.get()]):
        print(f"WARNING: {message}", file=stream)


def suggest(wrong: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choice, or else all of them."""
    choices = list(choices)
    if near := get_close_matches(wrong, choices, n=1):
        return f"Did you mean '{near[0]}'?"
    return f"Choose from: {', '.join(choices)}."


def quoted_name(name: str) -> str:
    """The name of a file or a model, for a message. Text given in its place is not repeated."""
    is_name = len(name.split()) == 1 or re.search(r"[/\\]|\.\w{2,7}$", name)
    return f"'{name}'" if is_name and len(name) < 300 and "\n" not in name else "the text given"


def check_choice(what: str, name: str, choices: Collection[str]) -> None:
    if name not in choices:
        raise UserError(f"There is no {what} '{name}'. {suggest(name, choices)}")


@contextmanager
def exit_on_user_error() -> Iterator[None]:
    try:
        yield
    except UserError as error:
        print(f"Error: {error}", file=sys.stderr)
        raise SystemExit(1) from None
