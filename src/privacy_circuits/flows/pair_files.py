"""A user's pairs: `clean`, `corrupted`, `answer` and `foil`, used exactly as written."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import polars as pl

from privacy_circuits.errors import UserError
from privacy_circuits.files.documents import user_file
from privacy_circuits.files.records import given_records
from privacy_circuits.files.sheets import Row, read_rows, rows_with, sheet_of_records

PAIR_COLUMNS = ("clean", "corrupted", "answer", "foil")
OTHER = "other_corrupted"  # a second corruption, to test a query circuit on
FURTHER = {"answer": "further_answers", "foil": "further_foils"}  # after the first of a list
PairsLike = str | Path | pl.DataFrame | Sequence[Mapping[str, str | Sequence[str]]]
_GROUPINGS = ("query", "split", "cluster")
_IN_MEMORY = "The pairs table"
_SPELLINGS = {
    "clean": ("clean", "clean_prompt"),
    "corrupted": ("corrupted", "corrupt", "corrupted_prompt", "corrupt_prompt"),
    "answer": ("answer", "answers"),
    "foil": ("foil", "foils", "wrong_answer", "wrong_answers"),
}


def read_pairs(source: PairsLike, keep: Sequence[str] = ()) -> pl.DataFrame:
    """Read pairs as a table of `clean`, `corrupted`, `answer`, `foil` and each row's `origin`.

    Args:
        source: A file, a polars or pandas table, or a list of dicts.
        keep: Other columns to keep, where the source has them. `split`, `cluster`, `query` and
            `other_corrupted` are always kept.

    Example:
        pairs = pc.read_pairs("pairs.csv")
    """
    if isinstance(source, str | Path):
        rows = read_rows(user_file(source, "pairs"), _SPELLINGS.values())
    else:
        sheet = sheet_of_records(given_records(source, _IN_MEMORY), _IN_MEMORY)
        rows = rows_with([sheet], _IN_MEMORY, _SPELLINGS.values())
    table = pl.DataFrame([_pair(row, keep) for row in rows], infer_schema_length=None)
    table = table.select(column.name for column in table if column.count())
    for name in (name for name in (*_GROUPINGS, *keep) if name in table.columns):
        for origin in table.filter(pl.col(name).is_null())["origin"]:
            raise UserError(f"{origin}: '{name}' is empty, and other rows have one. Fill it in.")
    return table


def _pair(row: Row, keep: Sequence[str]) -> dict[str, object]:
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
    labels = {name: cells.get(name, "").strip() or None for name in (*_GROUPINGS, *keep)}
    optional = {name: label for name, label in labels.items() if name not in pair}
    return {**pair, **optional, OTHER: cells.get(OTHER) or None, **further, "origin": origin}
