"""How large a user's file may be. Each limit is checked before the work that it would make slow."""

from pathlib import Path

from privacy_circuits.errors import UserError

MAX_BYTES = 200_000_000  # also of a workbook's unpacked parts
MAX_ROWS = 1_000_000
MAX_LINES = 5 * MAX_ROWS  # with empty ones, and those within a cell
MAX_COLUMNS = 16_384  # as in Excel
MAX_CELLS = 20_000_000  # rows × columns
MAX_CELL_LENGTH = 1_000_000  # characters
MAX_DEPTH = 20
MAX_YAML_VALUES = 5 * MAX_ROWS  # with each alias written out


class PastLimit(UserError):
    def __init__(self, place: str | Path, limit: int, unit: str, fix: str = "") -> None:
        fix = fix or "Split it, or sample it."
        super().__init__(f"{place} has more than {limit:,} {unit}. {fix}")


def check_bytes(place: str | Path, size: int) -> None:
    if size > MAX_BYTES:
        raise UserError(f"{place} is larger than {MAX_BYTES // 10**6} MB. Split it, or sample it.")


def check_shape(place: str | Path, rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise PastLimit(place, MAX_ROWS, "rows")
    if columns > MAX_COLUMNS:
        raise PastLimit(place, MAX_COLUMNS, "columns", "Remove those that are not needed.")
    if rows * columns > MAX_CELLS:
        raise PastLimit(place, MAX_CELLS, "cells", "Remove columns, or sample its rows.")


def check_length(place: str, length: int) -> None:
    if length > MAX_CELL_LENGTH:
        raise PastLimit(place, MAX_CELL_LENGTH, "characters in one cell", "Shorten it.")
