"""Records from JSON, as flat rows."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

from privacy_circuits.errors import UserError
from privacy_circuits.files.limits import MAX_DEPTH, MAX_ROWS, check_shape
from privacy_circuits.files.text import read_text


class Several(str):
    """A cell that holds a list. As text, it is the items with commas between them."""

    items: list[str]


def given_records(table: Any, name: str) -> list[tuple[int, Mapping[str, Any]]]:
    """The numbered rows of a polars or pandas table, or of a list of dicts."""
    if hasattr(table, "to_dicts"):
        table = table.to_dicts()
    elif hasattr(table, "notna"):  # pandas marks an empty cell with NaN
        table = table.astype(object).where(table.notna(), None).to_dict("records")
    if isinstance(table, Mapping | bytes) or not isinstance(table, Iterable):
        raise UserError(f"{name} is a {type(table).__name__}. Give a file, a table or dicts.")
    records = list(enumerate(table, 1))
    for number, record in records:
        if not isinstance(record, Mapping):
            raise UserError(f"{name}, row {number} is a {type(record).__name__}. Give a dict.")
    return records


def flat(record: Mapping[str, Any], origin: str, within: tuple[str, ...] = ()) -> dict[str, str]:
    """A nested field is named `outer.inner`."""
    if len(within) > MAX_DEPTH:
        raise UserError(f"{origin} is nested more than {MAX_DEPTH} deep. Flatten it.")
    cells: dict[str, str] = {}
    for key, value in record.items():
        if isinstance(value, Mapping):
            cells |= flat(value, origin, (*within, str(key)))
        else:
            cells[".".join([*within, str(key)])] = _as_text(value)
    return cells


def _as_text(value: Any) -> str:
    if not isinstance(value, list | tuple):
        return "" if value is None else str(value)
    several = Several(", ".join(items := [*map(str, value)]))
    several.items = items
    return several


def json_records(path: Path) -> Iterator[tuple[int, Mapping[str, Any]]]:
    """Objects one after another, or in one array, which may stand under a key."""
    values = list(islice(_values(path), MAX_ROWS + 1))
    if len(values) == 1 and isinstance(whole := values[0][1], dict):
        tables = {key: v for key, v in whole.items() if v and _is_table(v)}
        if len(tables) > 1:
            raise UserError(f"{path} has rows under {' and '.join(tables)}. Keep one list.")
        values = [(1, table) for table in tables.values()] or values
    check_shape(path, sum(len(v) if isinstance(v, list) else 1 for _, v in values), 1)
    for line, value in values:
        for number, record in enumerate(value, 1) if isinstance(value, list) else [(line, value)]:
            if not isinstance(record, dict):
                raise UserError(f"{path}, row {number}: write each row as a JSON object.")
            yield number, record


def _is_table(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(row, dict) for row in value)


def _values(path: Path) -> Iterator[tuple[int, Any]]:
    text, decoder = read_text(path), json.JSONDecoder()
    position, line = 0, 1
    next_value = re.compile(r"[^\s,]")
    while match := next_value.search(text, position):
        line += text.count("\n", position, match.start())
        try:
            value, position = decoder.raw_decode(text, match.start())
        except json.JSONDecodeError as error:
            raise UserError(f"{path}, row {error.lineno}: {error.msg}. Correct the JSON.") from None
        except ValueError:
            raise UserError(f"{path}, row {line} has too long a number. Quote it.") from None
        except RecursionError:
            raise UserError(f"{path}, row {line} is nested too deeply. Flatten it.") from None
        yield line, value
        line += text.count("\n", match.start(), position)
