"""Adds a group of options to a command, which gets them as one argument."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

Command = Callable[..., None]


def with_options(
    argument: str, annotations: dict[str, Any], parse: Callable[[dict[str, Any]], Any]
) -> Callable[[Command], Command]:
    """Return a decorator. The options that were given go through `parse`, and into `argument`."""
    added = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
        for name, kind in annotations.items()
    ]

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(**given: Any) -> None:
            group = {name: given.pop(name) for name in annotations}
            stated = {name: value for name, value in group.items() if value not in (None, [])}
            command(**given, **{argument: parse(stated)})

        own = [p for p in inspect.signature(command).parameters.values() if p.name != argument]
        run.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
        run.__annotations__ = {p.name: p.annotation for p in [*own, *added]}
        return run

    return decorate
