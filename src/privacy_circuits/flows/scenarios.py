"""Scenarios: information flows with parameter columns, a text, and perhaps a norm."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from privacy_circuits.errors import UserError, suggest
from privacy_circuits.files.documents import find_resource, read_yaml, validate
from privacy_circuits.files.sheets import Row, column_name, read_sheet
from privacy_circuits.files.text import fill, placeholders
from privacy_circuits.flows.datasets import DATASETS
from privacy_circuits.flows.draws import Draws
from privacy_circuits.flows.grid import FlowList, Grid
from privacy_circuits.flows.policy_grid import PolicyGrid

NORM_COLUMNS = ("expected", "expected_source")
_OWN_COLUMNS = ("scenario", "text", *NORM_COLUMNS)
_NOT_PARAMETERS = (*_OWN_COLUMNS, "id", "note", "notes", "comment", "comments", "remark", "remarks")
_YAML_KINDS: dict[str, Any] = {"settings": PolicyGrid, "topics": Draws, "flows": FlowList}
_MINUS_SIGNS = str.maketrans("−–—‐‑", "-----")  # noqa: RUF001


def parameters_of(scenarios: pl.DataFrame) -> list[str]:
    return [column for column in scenarios.columns if column not in _OWN_COLUMNS]


def read_scenarios(
    source: str | Path,
    template: str | None = None,
    parameters: Sequence[str] | None = None,
    norms: str | None = None,
) -> pl.DataFrame:
    """A named set, a YAML grid or a table. `norms` says where the `expected` ratings come from."""
    source = str(source)
    if source in DATASETS:
        rows, norms = DATASETS[source].rows(), norms or DATASETS[source].norms
    elif (path := find_resource("scenarios", source)).suffix.lower() in (".yaml", ".yml"):
        content = read_yaml(path)
        keys = content if isinstance(content, dict) else ()
        kind = next((kind for key, kind in _YAML_KINDS.items() if key in keys), Grid)
        document: Any = validate(content, kind, str(path))
        rows, norms = document.rows(path), norms or document.norms
        template = template or getattr(document, "template", None)
    else:
        rows = _read_table(path, template)
    columns = list(rows[0].cells)
    named = _chosen_parameters(columns, parameters, source)
    slots = {slot: column_name(slot) for slot in placeholders(template or "")}
    if unknown := sorted(slot for slot, column in slots.items() if column not in columns):
        raise UserError(
            f"{source}: the template has {{{unknown[0]}}}, which is no column. "
            + suggest(unknown[0], columns)
        )

    records: dict[str, tuple[str, dict]] = {}
    for origin, raw in rows:
        cells = {column: " ".join(cell.split()) for column, cell in raw.items()}
        if template and not cells.get("text"):
            cells["text"] = fill(template, {slot: cells[column] for slot, column in slots.items()})
        if empty := [column for column in [*named, "text"] if not cells[column]]:
            raise UserError(f"{origin}: '{empty[0]}' is empty. Fill it in, or remove the row.")
        expected = _parse_norm(cells.get("expected", ""), origin)
        record = {column: cells[column] for column in [*named, "text"]} | {"expected": expected}
        credit = norms or cells.get("expected_source") or Path(source).name
        record["expected_source"] = None if expected is None else credit
        first_origin, first = records.setdefault(cells["text"], (origin, record))
        if differing := [column for column in record if record[column] != first[column]]:
            raise UserError(
                f"{origin} has the same text as {first_origin}, and another '{differing[0]}'. "
                "Keep one of them, or make the texts differ."
            )
    schema: dict = dict.fromkeys([*named, "text"], pl.String)
    schema |= {"expected": pl.Float64, "expected_source": pl.String}
    table = pl.DataFrame([record for _, record in records.values()], schema)
    return table.select(pl.int_range(pl.len()).alias("scenario"), pl.all())


def _read_table(path: Path, template: str | None) -> list[Row]:
    slots = {column_name(slot) for slot in placeholders(template or "")}

    def is_header(columns: Collection[str]) -> bool:
        return "text" in columns or (bool(slots) and slots <= set(columns))

    wanted = ", ".join(sorted(slots))
    wanted = f"the template's {wanted}" if slots else "'text' (or give a template)"
    return read_sheet(path, is_header, wanted)


def _chosen_parameters(columns: list[str], chosen: Sequence[str] | None, source: str) -> list[str]:
    if chosen is None:
        return [column for column in columns if column not in _NOT_PARAMETERS]
    available = [column for column in columns if column not in _OWN_COLUMNS]
    for name in chosen:
        if column_name(name) not in available:
            raise UserError(f"{source} has no parameter '{name}'. {suggest(name, available)}")
    return [column_name(name) for name in chosen]


def _parse_norm(cell: str, origin: str) -> float | None:
    if cell.casefold() in ("", "na", "n/a", "#n/a", "nan", "null", "none"):
        return None
    # No norm reaches a thousand, so a comma can only be a decimal comma.
    number = cell.translate(_MINUS_SIGNS).replace(",", ".").replace(" ", "")
    if re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", number) and abs(float(number)) <= 100:
        return float(number)
    raise UserError(
        f"{origin}: 'expected' is '{cell}'. Give a number from -100 (inappropriate) to 100 "
        "(appropriate), or leave it empty."
    )
