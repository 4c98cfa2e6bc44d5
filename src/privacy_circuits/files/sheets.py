"""Reads a table of text from CSV, TSV, Excel, JSON or Parquet, as people save them.

The header row decides the separator, and title rows above it are skipped. Cells stay text, exactly
as written: nothing is trimmed, and "NA" or "None" is a word.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from operator import eq
from pathlib import Path
from typing import Any, NamedTuple

from privacy_circuits.errors import UserError, suggest
from privacy_circuits.files import workbooks
from privacy_circuits.files.delimited import splits
from privacy_circuits.files.headers import (
    HEADER_WITHIN,
    Cells,
    Header,
    IsKnown,
    column_name,
    find_header,
)
from privacy_circuits.files.limits import PastLimit, check_length, check_shape
from privacy_circuits.files.records import flat, json_records
from privacy_circuits.files.text import check_file
from privacy_circuits.tables import read_footer, read_table

Records = Iterable[tuple[int, Mapping[str, Any]]]
Spellings = Collection[Collection[str]]  # for each column, the names that it may have


class Row(NamedTuple):
    origin: str  # "FILE, row N"
    cells: dict[str, str]


class Sheet(NamedTuple):
    name: str  # empty unless it is a workbook's
    titles: dict[str, str]  # each column's header as it is written
    rows: list[Row]


def read_rows(path: Path, required: Spellings) -> list[Row]:
    """The non-empty rows of a file whose table has each of the `required` columns."""
    names = set(chain(*required))
    sheets = read_sheets(path, lambda header: column_name(header) in names)
    return rows_with(sheets, str(path), required)


def rows_with(sheets: Sequence[Sheet], name: str, required: Spellings) -> list[Row]:
    """The rows of those sheets that have each of the `required` columns."""
    whole = [s for s in sheets if all(s.titles.keys() & names for names in required)]
    return joined(whole, name, ", ".join(next(iter(names)) for names in required)).rows


def read_sheets(path: Path, is_known: IsKnown, only: str | None = None) -> list[Sheet]:
    """Each table in a file. `only` names the one sheet of a workbook to read."""
    check_file(path)
    suffix, name = path.suffix.lower(), str(path)
    readings: Mapping[str, Iterable[Iterator[Cells]]]
    if suffix in (".parquet", ".jsonl", ".ndjson", ".json"):
        records = _parquet_records(path) if suffix == ".parquet" else json_records(path)
        return [sheet_of_records(records, name)]
    if suffix in workbooks.SUFFIXES:
        readings = {title: [rows] for title, rows in workbooks.worksheets(path).items()}
    else:
        readings = {"": splits(path)}
    if only and only not in readings:
        raise UserError(f"{path} has no visible sheet '{only}'. {suggest(only, readings)}")
    found = (
        _table(ways, title, f"{name}, sheet '{title}'" if len(readings) > 1 else name, is_known)
        for title, ways in readings.items()
        if only in (None, title)
    )
    return [sheet for sheet in found if sheet]


def sheet_of_records(records: Records, name: str) -> Sheet:
    """A table with a column for each key that any record has."""
    if not (rows := [(n, flat(record, f"{name}, row {n}")) for n, record in records]):
        raise UserError(f"{name} has no rows. Add some.")
    header = list(dict.fromkeys(key for _, row in rows for key in row))
    check_shape(name, len(rows), len(header))
    body = ((n, [row.get(key, "") for key in header]) for n, row in rows)
    return _sheet("", header, body, name)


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


def _table(
    readings: Iterable[Iterator[Cells]], title: str, name: str, is_known: IsKnown
) -> Sheet | None:
    """The table under the header with the most known names, or else the earliest one."""
    found: list[tuple[Header, Iterator[Cells]]] = []
    too_large = None
    for reading in readings:
        opening: list[Cells] = []
        rest: Iterable[Cells] = reading
        try:
            opening += islice(reading, HEADER_WITHIN)
        except UserError as error:  # the wrong separator can make quotes look unclosed
            rest = _failing(error)
            too_large = error if isinstance(error, PastLimit) else too_large
        rows = [list(cells) for _, cells in opening]
        header = find_header(rows, is_known)
        if header and (header.known > 1 or _is_regular(rows[header.place :])):
            found.append((header, chain(opening[header.place :], rest)))
    if not found:
        if too_large:
            raise too_large
        return None
    _, reading = max(found, key=lambda one: (one[0].known, one[0].names > 1, -one[0].place))
    return _sheet(title, next(reading)[1], reading, name)


def _is_regular(rows: Sequence[Sequence[str]]) -> bool:
    """Whether most rows are as wide as the first. Prose that is split at its commas is not."""
    widths = [len(row) for row in rows[1:] if "".join(row).strip()]
    least = len(widths) if len(rows[0]) == 1 else len(widths) / 2
    return widths.count(len(rows[0])) >= least


def _failing(error: UserError) -> Iterator[Cells]:
    yield from ()
    raise error


def _sheet(title: str, header: Sequence[str], body: Iterable[Cells], name: str) -> Sheet:
    named = [*map(column_name, header)]
    if twice := [column for column, count in Counter(named).items() if column and count > 1]:
        raise UserError(f"{name} has two columns named '{twice[0]}'. Remove or rename one.")
    filled, width = [], sum(map(bool, named))
    for number, cells in body:  # counted first, since a row is much slower to make
        if "".join(cells).strip() and not _repeats_header(cells, named):
            filled.append((number, cells))
            check_shape(name, len(filled), width)
    titles = {}
    for place, text in enumerate(header):
        # A column of text may lack a header, as the side of a matrix does. An index has no letter.
        own = "" if named[place] else "".join(c[place] for _, c in filled if place < len(c))
        if named[place] or any(map(str.isalpha, own)):
            titles[place] = " ".join(text.split()) if named[place] else f"Column {place + 1}"
    columns = {place: column_name(text) for place, text in titles.items()}
    rows = []
    for number, cells in filled:
        origin = f"{name}, row {number}"
        check_length(origin, max(map(len, cells)))
        if "".join(cells[len(header) :]).strip():
            raise UserError(
                f"{origin} has more cells than the header. Put quotes around text that contains "
                "the separator."
            )
        padded = [*cells, *[""] * len(header)]
        rows.append(Row(origin, {column: padded[place] for place, column in columns.items()}))
    return Sheet(title, {columns[place]: text for place, text in titles.items()}, rows)


def _repeats_header(cells: Sequence[str], columns: list[str]) -> bool:
    return len(cells) == len(columns) and all(map(eq, map(column_name, cells), columns))
