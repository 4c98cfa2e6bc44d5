"""The visible sheets of a workbook, with each cell as the sheet shows it."""

import math
import re
import warnings
import zlib
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, datetime, time
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile, is_zipfile

from privacy_circuits.errors import UserError
from privacy_circuits.files.headers import Cells
from privacy_circuits.files.limits import MAX_ROWS, PastLimit, check_bytes, check_shape

SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
_DATE_CODES = {"yyyy": "{0:%Y}", "yy": "{0:%y}", "mmmm": "{0:%B}", "mmm": "{0:%b}", "mm": "{0:%m}"}
_DATE_CODES |= {"m": "{0.month}", "dddd": "{0:%A}", "ddd": "{0:%a}", "dd": "{0:%d}", "d": "{0.day}"}
_LOCAL_DATE = "mm-dd-yy"  # which each reader's Excel shows in its own way
_MERGED = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')


class Faulty(str):
    """A cell whose formula failed. It is an error only where it is used."""

    address: str


def worksheets(path: Path) -> dict[str, Iterator[Cells]]:
    if is_zipfile(path):
        _check_unpacked(path)
    read = _office_open_xml if path.suffix.lower() in SUFFIXES[:2] else _older_or_open_document
    return read(path)


def _check_unpacked(path: Path) -> None:
    """A small file can unpack to gigabytes, and openpyxl makes each cell of a merged area."""
    from openpyxl.worksheet.cell_range import CellRange

    try:
        with ZipFile(path) as book:
            parts = [part for part in book.infolist() if part.filename.endswith(".xml")]
            check_bytes(f"{path}, unpacked,", sum(part.file_size for part in parts))
            merged = 0
            for content in map(book.read, parts):
                # Rows that are only formatted have no cell, and so no closing tag.
                check_shape(path, content.count(b"</row>") - 1, 1)
                areas = (CellRange(area.decode()) for area in _MERGED.findall(content))
                merged += sum(math.prod(area.size.values()) for area in areas)
    except (BadZipFile, RuntimeError, ValueError, zlib.error) as error:
        raise _unreadable(path, error) from error
    if merged > MAX_ROWS:
        raise PastLimit(path, MAX_ROWS, "merged cells", "Unmerge any whole column.")


def _office_open_xml(path: Path) -> dict[str, Iterator[Cells]]:
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):  # about features that hold no values
            book = openpyxl.load_workbook(path, data_only=True)
    except (BadZipFile, KeyError, OSError, SyntaxError, TypeError, ValueError) as error:
        raise _unreadable(path, error) from error
    return {s.title: _rows(s, path) for s in book.worksheets if s.sheet_state == "visible"}


def _rows(sheet: Any, path: Path) -> Iterator[Cells]:
    """A cell that is merged downwards stands for each of its rows."""
    rows: dict[int, dict[int, str]] = defaultdict(dict)
    # `iter_rows` would make every cell up to the farthest one that was ever formatted.
    for (number, column), cell in sheet._cells.items():
        if cell.value is not None:
            rows[number][column] = _shown(cell)
    for area in sheet.merged_cells.ranges:
        if text := _shown(area.start_cell):
            for number in range(area.min_row, area.max_row + 1):
                rows[number][area.min_col] = text
    width = max(map(max, rows.values()), default=0)
    check_shape(f"{path}, sheet '{sheet.title}'", len(rows), width)
    for number in sorted(rows):
        yield number, [rows[number].get(column, "") for column in range(1, width + 1)]


def _shown(cell: Any) -> str:
    from openpyxl.utils.escape import unescape

    value, style = cell.value, re.sub(r'\[.*?\]|[\\"]|;.*', "", cell.number_format.lower())
    if cell.data_type == "e":
        faulty = Faulty(value)
        faulty.address = cell.coordinate
        return faulty
    if isinstance(value, datetime) and ("h" in style or value.time() != time()):
        return value.isoformat(" ", "minutes")
    if isinstance(value, date):
        style = "yyyy-mm-dd" if style == _LOCAL_DATE else style
        return re.sub("y+|m+|d+", lambda code: _DATE_CODES.get(code[0], "").format(value), style)
    if isinstance(value, time):
        return value.isoformat("minutes")
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else unescape(str(value)).replace("\r\n", "\n")
    if "%" in style:
        return f"{100 * value:.12g}%"
    if decimals := re.fullmatch(r"[#,]*0\.(0+)", style):
        return f"{value:.{len(decimals[1])}f}"
    return f"{value:.15g}".zfill(len(style) if set(style) == {"0"} else 0)


def _older_or_open_document(path: Path) -> dict[str, Iterator[Cells]]:
    import fastexcel

    try:
        book = fastexcel.read_excel(path)
        whole: dict[str, Any] = {"header_row": None, "skip_rows": 0, "dtypes": "string"}
        sheets = [book.load_sheet(name, **whole) for name in book.sheet_names]
    except fastexcel.FastExcelError as error:
        raise _unreadable(path, error) from error

    def rows(sheet: Any) -> Iterator[Cells]:
        for number, row in enumerate(sheet.to_polars().iter_rows(), 1):
            yield number, [(cell or "").removesuffix(" 00:00:00") for cell in row]

    return {sheet.name: rows(sheet) for sheet in sheets if sheet.visible == "visible"}


def _unreadable(path: Path, error: Exception) -> UserError:
    return UserError(f"Cannot open {path} ({error}). Save it again with no password, or as CSV.")
