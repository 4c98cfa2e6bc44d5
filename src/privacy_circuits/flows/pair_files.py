"""A user's pairs: `clean`, `corrupted`, `answer` and `foil`, used exactly as written."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

import polars as pl

from privacy_circuits.errors import UserError
from privacy_circuits.files.sheets import Row, read_sheet, rows_of_records

PAIR_COLUMNS = ("clean", "corrupted", "answer", "foil")
OTHER = "other_corrupted"  # a second corruption, to test a query circuit on
FURTHER = {"answer": "further_answers", "foil": "further_foils"}  # after the first of a list
PairsLike = str | Path | pl.DataFrame | Sequence[Mapping[str, str | Sequence[str]]]
_SPELLINGS = {
    "clean": ("clean", "clean_prompt"),
    "corrupted": ("corrupted", "corrupt", "corrupted_prompt", "corrupt_prompt"),
    "answer": ("answer", "answers"),
    "foil": ("foil", "foils", "wrong_answer", "wrong_answers"),
}


def read_pairs(source: PairsLike) -> pl.DataFrame:
    """From a file, a table or dicts: the four columns, and an `origin` that names each row.

    The optional columns are kept where they are filled in.
    """
    wanted = "clean, corrupted, answer and foil"
    if isinstance(source, str | Path):
        rows = read_sheet(Path(source), _is_header, wanted)
    else:
        records = source.to_dicts() if isinstance(source, pl.DataFrame) else source
        rows = rows_of_records(enumerate(records, 1), "The pairs table", _is_header, wanted)
    table = pl.DataFrame([*map(_pair, rows)], infer_schema_length=None)
    if any(names := table["query"].to_list()) and None in names:
        raise UserError(f"{rows[names.index(None)].origin}: 'query' is empty. Name its query.")
    return table.select(column.name for column in table if column.count())


def _pair(row: Row) -> dict[str, object]:
    origin, cells = row
    pair = {own: next(cells[n] for n in names if n in cells) for own, names in _SPELLINGS.items()}
    further = {}
    for label, column in FURTHER.items():
        first, *others = getattr(pair[label], "items", None) or [pair[label]]
        pair[label], further[column] = first, others or getattr(cells.get(column), "items", None)
    if empty := [column for column in PAIR_COLUMNS if not pair[column]]:
        raise UserError(f"{origin}: '{empty[0]}' is empty. Fill it in, or remove the row.")
    for first, second in (PAIR_COLUMNS[:2], PAIR_COLUMNS[2:]):
        if pair[first] == pair[second]:
            raise UserError(f"{origin}: {first} and {second} are the same. Change one.")
    optional = {name: cells.get(name) or None for name in ("query", OTHER)}
    return {**pair, **optional, **further, "origin": origin}


def _is_header(columns: Collection[str]) -> bool:
    return all(set(names) & set(columns) for names in _SPELLINGS.values())
