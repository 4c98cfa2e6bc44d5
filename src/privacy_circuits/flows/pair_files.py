"""A user's pairs: `clean`, `corrupted`, `answer` and `foil`, used exactly as written."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import polars as pl

from privacy_circuits.errors import UserError
from privacy_circuits.files.records import given_records
from privacy_circuits.files.sheets import Row, read_rows, rows_with, sheet_of_records
from privacy_circuits.flows.pair_sets import pairs_file

PAIR_COLUMNS = ("clean", "corrupted", "answer", "foil")
OTHER = "other_corrupted"  # a second corruption, to test a query circuit on
FURTHER = {"answer": "further_answers", "foil": "further_foils"}  # after the first of a list
TOKEN_IDS = {"answer": "answer_ids", "foil": "foil_ids"}  # where a file gives those, and no text
LISTS = {
    **dict.fromkeys(FURTHER.values(), pl.String()),
    **dict.fromkeys(TOKEN_IDS.values(), pl.Int64()),
}
PairsLike = str | Path | pl.DataFrame | Sequence[Mapping[str, str | Sequence[str]]]
_GROUPINGS = ("query", "split", "cluster")
_IN_MEMORY = "The pairs table"
_IDS = {  # as the EAP-IG authors name them
    "answer": ("correct_idx", "clean_answer_idx", "country_idx", "answers_idx"),
    "foil": (
        "incorrect_idx",
        "corrupted_answer_idx",
        "corrupted_country_idx",
        "corrupted_answers_idx",
    ),
}
_SPELLINGS = {
    "clean": ("clean", "clean_prompt"),
    "corrupted": ("corrupted", "corrupt", "corrupted_prompt", "corrupt_prompt"),
    "answer": ("answer", "answers", *_IDS["answer"]),
    "foil": ("foil", "foils", "wrong_answer", "wrong_answers", *_IDS["foil"]),
}


def read_pairs(source: PairsLike, keep: Sequence[str] = ()) -> pl.DataFrame:
    """Read pairs as a table of `clean`, `corrupted`, `answer`, `foil` and each row's `origin`.

    Args:
        source: A file, a named set such as `ioi`, a polars or pandas table, or a list of dicts.
        keep: Other columns to keep, where the source has them. `split`, `cluster`, `query` and
            `other_corrupted` are always kept.

    Example:
        pairs = pc.read_pairs("pairs.csv")
    """
    if isinstance(source, str | Path):
        rows = read_rows(pairs_file(source), _SPELLINGS.values())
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
    further: dict[str, object] = {}
    for label, column in TOKEN_IDS.items():
        has_text = any(name in cells for name in _SPELLINGS[label] if name not in _IDS[label])
        if given := cells.get(column) or (None if has_text else pair[label]):
            further[column] = ids = _token_ids(given, origin, label)
            pair[label] = f"token {', '.join(map(str, ids))}"
    if len(further) == 1:
        raise UserError(f"{origin}: give the answer and the foil both as text, or both as ids.")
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


def _token_ids(cell: str, origin: str, label: str) -> list[int]:
    items = getattr(cell, "items", None)
    text = f"[{', '.join(map(str, items))}]" if items else cell.strip()
    # Without its brackets, "5,335" could be one id or two. pandas may write "5335.0".
    if not re.fullmatch(r"\d{1,9}(\.0)?|\[\s*\d{1,9}([,\s]+\d{1,9})*\s*\]", text):
        raise UserError(
            f"{origin}: the {label} is not a token id. Write one as plain digits, or several in "
            "square brackets."
        )
    return [*map(int, re.findall(r"\d+", text.removesuffix(".0")))]
