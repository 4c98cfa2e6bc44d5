"""CSV and workbooks in which text stays text."""

import io
from pathlib import Path

import polars as pl

from privacy_circuits.tables import atomic

_WIDEST, _EXCEL_ROWS = 70, 1_048_575


def as_csv(table: pl.DataFrame) -> str:
    """A leading apostrophe keeps text that looks like a formula as text."""
    return table.with_columns(pl.col(pl.String).str.replace(r"^(\s*[=+\-@])", "'${1}")).write_csv()


def write_workbook(path: Path, table: pl.DataFrame) -> None:
    from xlsxwriter import Workbook

    table, content = table.head(_EXCEL_ROWS), io.BytesIO()
    with Workbook(content) as book:
        sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
        for place, column in enumerate(table):
            sheet.write_string(0, place, column.name, bold)
            write = sheet.write_number if column.dtype.is_numeric() else sheet.write_string
            for row, value in enumerate(column, 1):
                if value is not None:
                    write(row, place, value)
        sheet.autofilter(0, 0, len(table), table.width - 1)
        sheet.freeze_panes(1, 0)
        sheet.autofit(7 * _WIDEST)
    with atomic(path) as scratch:
        scratch.write_bytes(content.getvalue())
