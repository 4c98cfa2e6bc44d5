"""Writes the tables of docs/config.md from the config's schema and its keys' docstrings.

python docs/config_reference.py
"""

import ast
import inspect
import math
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any, get_args

import yaml
from pydantic import BaseModel

from privacy_circuits.config import Model, OtherScenarios, Study
from privacy_circuits.files.fields import Entry
from privacy_circuits.flows.scenarios import Scenarios

PAGE = Path(__file__).with_name("config.md")
FIRST, AFTER = "## Top level\n", "## Resources\n"  # the headings around what is generated


def sentences(model: type[BaseModel]) -> dict[str, str]:
    """Return the docstring that stands under each key, in the class or in one of its bases."""
    found = {}
    for base in reversed(model.__mro__):
        if base.__module__.startswith("privacy_circuits"):
            body = ast.parse(inspect.getsource(base)).body[0].body
            for key, text in pairwise(body):
                if isinstance(key, ast.AnnAssign) and isinstance(text, ast.Expr):
                    found[key.target.id] = " ".join(text.value.value.split())
    return found


def section_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(section_in, get_args(annotation))), None)


def as_written(value: Any) -> Any:
    """Shorten a default as a user would: an entry with one key is that key's value."""
    if isinstance(value, list):
        return [*map(as_written, value)]
    if not isinstance(value, BaseModel):
        return value
    given = value.model_dump(mode="json", exclude_defaults=True)
    if given.get("name") == Path(given.get("source", "")).name:
        del given["name"]
    return (
        next(iter(given.values()))
        if len(given) == 1 and isinstance(value, Entry | Model)
        else given
    )


def default_of(model: type[BaseModel], key: str) -> str:
    if (field := model.model_fields[key]).is_required():
        return ""
    value = as_written(field.default)
    if not section_in(field.annotation):  # so that a share is written as a percentage
        value = model.model_construct().model_dump(mode="json", include={key})[key]
    text = yaml.safe_dump([value], default_flow_style=True, width=math.inf, sort_keys=False)
    return f"`{text.strip()[1:-1]}`"


def tables(model: type[BaseModel], path: str = "") -> Iterator[str]:
    """Yield a section's table, and then those of the sections in it."""
    said, inner = sentences(model), {}
    shared = Scenarios.model_fields if model is OtherScenarios else ()
    rows = ["| Key | Default | Meaning |", "|---|---|---|"]
    for key, field in model.model_fields.items():
        if key in shared:
            continue
        section = section_in(field.annotation)
        if section and section not in inner.values() and not (path and section is Scenarios):
            inner[f"{path}.{key}".lstrip(".")] = section
        rows.append(f"| `{key}` | {default_of(model, key)} | {said[key]} |")
    yield (f"## `{path}`\n" if path else FIRST) + "\n" + "\n".join(rows) + "\n\n"
    for name, section in inner.items():
        yield from tables(section, name)


def page() -> str:
    text = PAGE.read_text(encoding="utf-8")
    return text[: text.index(FIRST)] + "".join(tables(Study)) + text[text.index(AFTER) :]


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
