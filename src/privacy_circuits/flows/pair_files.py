"""A user's pairs: `clean`, `corrupted`, `answer` and `foil`, used exactly as written."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

import polars as pl

from privacy_circuits.errors import UserError
from privacy_circuits.files.sheets import read_sheet, rows_of_records

PAIR_COLUMNS = ("clean", "corrupted", "answer", "foil")
OTHER = "other_corrupted"  # a second corruption, to test a query circuit on
PairsLike = str | Path | pl.DataFrame | Sequence[Mapping[str, str]]


def read_pairs(source: PairsLike) -> pl.DataFrame:
    """From a file, a table or dicts: the four columns, and an `origin` that names each row.

    The optional columns `query` and `other_corrupted` are kept where they are filled in.
    """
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
    optional = {name: [row.cells.get(name) or None for row in rows] for name in ("query", OTHER)}
    if any(names := optional["query"]) and None in names:
        raise UserError(f"{rows[names.index(None)].origin}: 'query' is empty. Name its query.")
    given = {name: cells for name, cells in optional.items() if any(cells)}
    return pl.DataFrame({**columns, **given, "origin": [row.origin for row in rows]})


def _is_header(columns: Collection[str]) -> bool:
    return set(PAIR_COLUMNS) <= set(columns)
