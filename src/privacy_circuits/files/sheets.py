"""Reads a table of text from CSV, TSV, Excel, JSON or Parquet, as people save them.

Finding the header also settles the separator and skips title rows. Cells stay text, exactly as
written: nothing is trimmed, and "NA" or "None" is a word.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from operator import eq
from pathlib import Path
from typing import Any, NamedTuple

from privacy_circuits.errors import UserError, suggest
from privacy_circuits.files import headers, workbooks
from privacy_circuits.files.delimited import splits
from privacy_circuits.files.headers import HEADER_WITHIN, Cells, HeaderTest, column_name
from privacy_circuits.files.limits import PastLimit, check_length, check_shape
from privacy_circuits.files.records import flat, json_records
from privacy_circuits.files.text import check_file
from privacy_circuits.tables import read_footer, read_table

Records = Iterable[tuple[int, Mapping[str, Any]]]


class Row(NamedTuple):
    origin: str  # "FILE, row N"
    cells: dict[str, str]


class Sheet(NamedTuple):
    name: str  # empty unless it is a workbook's
    titles: dict[str, str]  # each column's header as it is written
    rows: list[Row]


def read_sheet(path: Path, is_header: HeaderTest, wanted: str) -> list[Row]:
    """The non-empty rows. `wanted` says in words which columns `is_header` looks for."""
    return joined(read_sheets(path, is_header), str(path), wanted).rows


def rows_of_records(records: Records, name: str, is_header: HeaderTest, wanted: str) -> list[Row]:
    found = _table([_as_cells(records, name)], "", name, is_header)
    return joined([found] if found else [], name, wanted).rows


def read_sheets(path: Path, is_header: HeaderTest | None, only: str | None = None) -> list[Sheet]:
    """Each table that has such a header. With no test, its columns may have any names."""
    check_file(path)
    suffix, name = path.suffix.lower(), str(path)
    readings: Mapping[str, Iterable[Iterator[Cells]]]
    if suffix in workbooks.SUFFIXES:
        readings = {title: [rows] for title, rows in workbooks.worksheets(path).items()}
    elif suffix in (".parquet", ".jsonl", ".ndjson", ".json"):
        records = _parquet_records(path) if suffix == ".parquet" else json_records(path)
        readings, is_header = {"": [_as_cells(records, name)]}, is_header or any
    else:
        readings = {"": splits(path)}
    if only and only not in readings:
        raise UserError(f"{path} has no visible sheet '{only}'. {suggest(only, readings)}")
    found = (
        _table(ways, title, f"{name}, sheet '{title}'" if len(readings) > 1 else name, is_header)
        for title, ways in readings.items()
        if only in (None, title)
    )
    return [sheet for sheet in found if sheet]


def joined(sheets: Sequence[Sheet], name: str, wanted: str) -> Sheet:
    """Sheets with the same columns are one table."""
    if not sheets:
        raise UserError(f"{name} has no header row with {wanted}. Add or rename those columns.")
    if not (sheets := [sheet for sheet in sheets if sheet.rows]):
        raise UserError(f"{name} has a header and no rows. Add some.")
    names = ", ".join(f"'{sheet.name}'" for sheet in sheets if sheet.name)
    if len({frozenset(sheet.titles) for sheet in sheets}) > 1:
        raise UserError(
            f"{name} has tables with different columns, on the sheets {names}. Give them the "
            "same columns, hide the others, or for scenarios name one as the `sheet`."
        )
    check_shape(name, sum(len(sheet.rows) for sheet in sheets), len(sheets[0].titles))
    return Sheet(names, sheets[0].titles, [row for sheet in sheets for row in sheet.rows])


def _parquet_records(path: Path) -> Records:
    footer = read_footer(path)
    check_shape(path, footer.num_rows, footer.num_columns)
    return enumerate(read_table(path).to_dicts(), 1)


def _as_cells(records: Records, name: str) -> Iterator[Cells]:
    if not (rows := [(n, flat(record, f"{name}, row {n}")) for n, record in records]):
        raise UserError(f"{name} has no rows. Add some.")
    header = list(dict.fromkeys(key for _, row in rows for key in row))
    check_shape(name, len(rows), len(header))
    return chain([(0, header)], ((n, [row.get(key, "") for key in header]) for n, row in rows))


def _table(
    readings: Iterable[Iterator[Cells]], title: str, name: str, is_header: HeaderTest | None
) -> Sheet | None:
    """From the reading whose header is the most likely, and the first of those."""
    found: list[tuple[int, Iterator[Cells]]] = []
    too_large = None
    for reading in readings:
        opening: list[Cells] = []
        rest: Iterable[Cells] = reading
        try:
            opening += islice(reading, HEADER_WITHIN)
        except UserError as error:  # the wrong separator can make quotes look unclosed
            rest = _failing(error)
            too_large = error if isinstance(error, PastLimit) else too_large
        rows = [cells for _, cells in opening]
        place, merit = (
            (headers.by_names(rows, is_header), 2) if is_header else headers.by_shape(rows)
        )
        if place is not None and merit > 1:
            found.append((merit, chain(opening[place:], rest)))
            if is_header:
                break
    if not found:
        if too_large:
            raise too_large
        return None
    _, reading = max(found, key=lambda one: one[0])
    written = next(reading)[1]
    columns = [*map(column_name, written)]
    titles = {c: " ".join(text.split()) for c, text in zip(columns, written, strict=True) if c}
    return Sheet(title, titles, _body(reading, columns, name))


def _failing(error: UserError) -> Iterator[Cells]:
    yield from ()
    raise error


def _body(reading: Iterator[Cells], columns: list[str], name: str) -> list[Row]:
    if twice := [column for column, count in Counter(columns).items() if column and count > 1]:
        raise UserError(f"{name} has two columns named '{twice[0]}'. Remove or rename one.")
    filled, rows, width = [], [], sum(map(bool, columns))
    for number, cells in reading:  # counted first, since a row is much slower to make
        if "".join(cells).strip() and not _repeats_header(cells, columns):
            filled.append((number, cells))
            check_shape(name, len(filled), width)
    for number, cells in filled:
        origin = f"{name}, row {number}"
        check_length(origin, max(map(len, cells)))
        if "".join(cells[len(columns) :]).strip():
            raise UserError(
                f"{origin} has more cells than the header. Put quotes around text that contains "
                "the separator."
            )
        padded = [*cells, *[""] * len(columns)]
        rows.append(Row(origin, {c: cell for c, cell in zip(columns, padded, strict=False) if c}))
    return rows


def _repeats_header(cells: Sequence[str], columns: list[str]) -> bool:
    return len(cells) == len(columns) and all(map(eq, map(column_name, cells), columns))
