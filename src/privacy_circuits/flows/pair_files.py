"""A user's pairs: `clean`, `corrupted`, `answer` and `foil`, used exactly as written."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

import polars as pl

from privacy_circuits.errors import UserError
from privacy_circuits.files.sheets import read_sheet, rows_of_records

PAIR_COLUMNS = ("clean", "corrupted", "answer", "foil")
PairsLike = str | Path | pl.DataFrame | Sequence[Mapping[str, str]]


def read_pairs(source: PairsLike) -> pl.DataFrame:
    """The four columns, and an `origin` that names each row, from a file, a table or dicts."""
    wanted = "clean, corrupted, answer and foil"
    if isinstance(source, str | Path):
        rows = read_sheet(Path(source), _is_header, wanted)
    else:
        records = source.to_dicts() if isinstance(source, pl.DataFrame) else source
        rows = rows_of_records(enumerate(records, 1), "The pairs table", _is_header, wanted)
    for origin, cells in rows:
        if empty := [column for column in PAIR_COLUMNS if not cells[column]]:
            raise UserError(f"{origin}: '{empty[0]}' is empty. Fill it in, or remove the row.")
        for first, second in (PAIR_COLUMNS[:2], PAIR_COLUMNS[2:]):
            if cells[first] == cells[second]:
                raise UserError(f"{origin}: {first} and {second} are the same. Change one.")
    columns = {column: [row.cells[column] for row in rows] for column in PAIR_COLUMNS}
    return pl.DataFrame({**columns, "origin": [row.origin for row in rows]})


def _is_header(columns: Collection[str]) -> bool:
    return set(PAIR_COLUMNS) <= set(columns)
