"""Reads a table of text from CSV, TSV, Excel, JSON Lines or Parquet, as people save them.

The header is found by its column names, which also settles the separator and skips title rows.
Cells stay text, exactly as written: nothing is trimmed, and "NA" or "None" is a word.
"""

import csv
import io
import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from operator import eq
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from privacy_circuits.errors import UserError
from privacy_circuits.files.text import MAX_BYTES, check_file, read_text
from privacy_circuits.tables import read_table

MAX_ROWS = 1_000_000
_HEADER_WITHIN = 50  # rows
_SEPARATORS = ",;\t|"

_Cells = tuple[int, Sequence[str]]  # a row's number in its file, and its cells
HeaderTest = Callable[[Collection[str]], bool]


class Row(NamedTuple):
    origin: str  # "FILE, row N"
    cells: dict[str, str]


def column_name(header: str) -> str:
    return re.sub(r"\W+", "_", header.casefold()).strip("_")


def read_sheet(path: Path, is_header: HeaderTest, wanted: str) -> list[Row]:
    """The non-empty rows. `wanted` says in words which columns `is_header` looks for."""
    check_file(path)
    suffix = path.suffix.lower()
    if suffix == ".parquet":
        records = enumerate(read_table(path).to_dicts(), 1)
        return rows_of_records(records, str(path), is_header, wanted)
    if suffix in (".jsonl", ".ndjson", ".json"):
        return rows_of_records(_json_records(path), str(path), is_header, wanted)
    readings = _worksheets(path) if suffix in (".xlsx", ".xlsm", ".xls", ".ods") else _splits(path)
    return _first_with_header(readings, str(path), is_header, wanted)


def rows_of_records(
    records: Iterable[tuple[int, Mapping[str, Any]]], name: str, is_header: HeaderTest, wanted: str
) -> list[Row]:
    if not (records := list(records)):
        raise UserError(f"{name} has no rows. Add some, with {wanted}.")
    header = list(dict.fromkeys(key for _, record in records for key in record))
    rows = [(n, [_as_text(record.get(key)) for key in header]) for n, record in records]
    return _first_with_header([iter([(0, header), *rows])], name, is_header, wanted)


def _first_with_header(
    readings: Iterable[Iterator[_Cells]], name: str, is_header: HeaderTest, wanted: str
) -> list[Row]:
    for reading in readings:
        openings = ([*map(column_name, cells)] for _, cells in islice(reading, _HEADER_WITHIN))
        try:
            columns = next(filter(is_header, openings))
        except (StopIteration, UserError):  # the wrong separator can make quotes look unclosed
            continue
        return _body(reading, columns, name)
    raise UserError(f"{name} has no header row with {wanted}. Add or rename those columns.")


def _body(reading: Iterator[_Cells], columns: list[str], name: str) -> list[Row]:
    if twice := [column for column in columns if column and columns.count(column) > 1]:
        raise UserError(f"{name} has two columns named '{twice[0]}'. Remove or rename one.")
    rows = []
    for number, cells in reading:
        origin = f"{name}, row {number}"
        if not "".join(cells).strip() or _repeats_header(cells, columns):
            continue
        if "".join(cells[len(columns) :]).strip():
            raise UserError(
                f"{origin} has more cells than the header. Put quotes around text that contains "
                "the separator."
            )
        padded = [*cells, *[""] * len(columns)]
        rows.append(Row(origin, {c: cell for c, cell in zip(columns, padded, strict=False) if c}))
        if len(rows) > MAX_ROWS:
            raise UserError(f"{name} has more than {MAX_ROWS:,} rows. Split it, or sample it.")
    if not rows:
        raise UserError(f"{name} has a header and no rows. Add some.")
    return rows


def _repeats_header(cells: Sequence[str], columns: list[str]) -> bool:
    return len(cells) == len(columns) and all(map(eq, map(column_name, cells), columns))


def _splits(path: Path) -> Iterator[Iterator[_Cells]]:
    """The file as each separator would split it, beginning with the one that gives most columns."""
    text = read_text(path)
    csv.field_size_limit(MAX_BYTES)
    lines = text.split("\n")
    opening = lines[:_HEADER_WITHIN]

    def split(separator: str) -> Iterator[_Cells]:
        reader = csv.reader(io.StringIO(_without_layout(text, separator)), delimiter=separator)
        start = 1
        for cells in reader:
            if reader.line_num > start and _has_open_quote(lines[start - 1 : reader.line_num]):
                raise UserError(
                    f"{path}, row {start}: a quote is never closed. Close or double it."
                )
            yield start, cells
            start = reader.line_num + 1

    by_use = sorted(_SEPARATORS, key=lambda s: -sum(s in line for line in opening))
    return map(split, by_use)


def _without_layout(text: str, separator: str) -> str:
    """With a space after each separator in the header, a cell's first space is layout."""
    if not re.match(rf"\w+([{separator}] +\w+)+\n", text):
        return text
    return re.sub(rf'("[^"]*")|([{separator}])(?: +(?=")| )', lambda m: m[1] or m[2], text)


def _has_open_quote(lines: list[str]) -> bool:
    """An unclosed quote would silently swallow the rows after it."""
    return sum(line.count('"') for line in lines) % 2 == 1


def _worksheets(path: Path) -> Iterator[Iterator[_Cells]]:
    import fastexcel

    try:
        book = fastexcel.read_excel(path)
        load = partial(book.load_sheet, header_row=None, skip_rows=0, dtypes="string")
        sheets = [load(name).to_polars() for name in book.sheet_names]
    except (fastexcel.FastExcelError, pl.exceptions.PolarsError) as error:
        raise UserError(f"Cannot open {path} ({error}). Save it again, or as CSV.") from error
    return (enumerate(([*map(_as_text, r)] for r in sheet.iter_rows()), 1) for sheet in sheets)


def _json_records(path: Path) -> Iterator[tuple[int, Mapping[str, Any]]]:
    """Objects one after another, on one line each or not, or in one array."""
    text, decoder = read_text(path), json.JSONDecoder()
    position, line = 0, 1
    next_value = re.compile(r"[^\s,]")
    while match := next_value.search(text, position):
        line += text.count("\n", position, match.start())
        try:
            value, position = decoder.raw_decode(text, match.start())
        except json.JSONDecodeError as error:
            raise UserError(f"{path}, row {error.lineno}: {error.msg}. Correct the JSON.") from None
        for number, record in enumerate(value, 1) if isinstance(value, list) else [(line, value)]:
            if not isinstance(record, dict):
                raise UserError(f"{path}, row {number}: write each row as a JSON object.")
            yield number, record
        line += text.count("\n", match.start(), position)


def _as_text(value: Any) -> str:
    return "" if value is None else str(value)
