"""From a sheet's rows to scenarios, and an account of how they were understood."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from privacy_circuits.errors import UserError, suggest
from privacy_circuits.files.sheets import Row, Sheet
from privacy_circuits.files.workbooks import Faulty
from privacy_circuits.flows.columns import TEXT_NAME, Columns
from privacy_circuits.flows.norms import (
    Scale,
    asks_for_refusals,
    is_blank,
    number,
    unstated_scale,
    word,
)
from privacy_circuits.flows.sentences import PlainSentence, by_template, slots_of

NOTE, REVIEWER = "note ", "norm "  # before a column's own name
_TOTAL = re.compile(r"(grand |sub-?)?totals?:?", re.IGNORECASE)


class Reading:
    def __init__(
        self,
        source: str,
        sheet: Sheet,
        template: str | None,
        parameters: Sequence[str] | None,
        credit: str | None,
        norm_columns: Sequence[str],
        scale: str | None,
    ) -> None:
        self.source, self.template, self.credit = source, template, credit
        self.titles, slots = sheet.titles, slots_of(template or "")
        for slot in sorted(slot for slot, column in slots.items() if column not in self.titles):
            hint = suggest(slots[slot], self.titles)
            raise UserError(f"{source}: the template has {{{slot}}}, which is no column. {hint}")
        is_layout = partial(
            _is_layout, sentences={"text", *slots.values()} if len(slots) < 2 else {"text"}
        )
        self.skipped = [row.origin for row in sheet.rows if is_layout(row)]
        self.sheet = sheet._replace(rows=[row for row in sheet.rows if not is_layout(row)])
        self.columns = Columns(self.sheet, slots.values())
        self.roles = roles = self.columns.roles(parameters, norm_columns, source)
        if not (self.sheet.rows and (template or roles.text or roles.parameters)):
            raise UserError(f"{source} has no flows. Give it a `text` column, or parameters.")
        self._check_header()
        self.scales = {c: self._scale(c, scale) for c in [*roles.norms, *roles.reviewers]}
        self._plain = PlainSentence(self.titles, roles.parameters)
        self._used = {*roles.parameters, *self.scales, *slots.values(), roles.text}

    def table(self) -> pl.DataFrame:
        """A repeated flow counts once, and keeps the notes of each of its rows."""
        roles, records = self.roles, dict[str, tuple[str, dict, list[dict[str, str]]]]()
        for row in self.sheet.rows:
            cells = self._cells(row)
            record = self._record(row.origin, cells)
            first_origin, first, rows = records.setdefault(record["text"], (row.origin, record, []))
            if differing := [column for column in record if record[column] != first[column]]:
                raise UserError(
                    f"{row.origin} has the same text as {first_origin}, and another "
                    f"'{differing[0]}'. Keep one of them, or make the texts differ."
                )
            rows.append(cells)
        schema: dict = dict.fromkeys([*roles.parameters, "text"], pl.String)
        schema |= {"expected": pl.Float64, "expected_source": pl.String}
        schema |= {REVIEWER + column: pl.Float64 for column in roles.reviewers}
        table = pl.DataFrame([record for _, record, _ in records.values()], schema)
        for column in roles.notes:
            notes = (
                dict.fromkeys(r[column] for r in rows if r[column]) for *_, rows in records.values()
            )
            table = table.with_columns(pl.Series(NOTE + column, [*map("; ".join, notes)]))
        return table.select(pl.int_range(pl.len()).alias("scenario"), pl.all())

    def account(self) -> Iterator[str]:
        """What was guessed, for the user to check."""
        roles, table = self.roles, self.table()

        def titled(columns: Sequence[str]) -> str:
            return ", ".join(self.titles[column] for column in columns)

        allowed, forbidden = (len(table.filter(pl.col("expected") * sign > 0)) for sign in (1, -1))
        sheets = f" ({self.sheet.name})" if self.sheet.name else ""
        yield (
            f"{len(table):,} flows from {Path(self.source).name}{sheets}: {allowed:,} allowed, "
            f"{forbidden:,} forbidden, {len(table) - allowed - forbidden:,} undecided."
        )
        if roles.norms:
            scales = {str(self.scales[c]) for c in roles.norms if self.has_numbers(c)}
            mean = "the mean of " * (len(roles.norms) > 1)
            yield f"  Norms: {mean}{titled(roles.norms)}" + "".join(f", from {s}" for s in scales)
        yield f"  Parameters: {titled(roles.parameters) or 'none'}"
        if roles.notes:
            yield f"  Kept, and not shown to the model: {titled(roles.notes)}"
        if blank := [column for column in roles.parameters if "" in table[column]]:
            yield f"  Left out of the sentence where blank: {titled(blank)}"
        if self.skipped:
            count, first = len(self.skipped), self.skipped[0]
            yield f"  Skipped as headings or totals: {count} rows, the first at {first}"
        origin = "as written" if self.template or roles.text else "built; --template changes it"
        yield f"  The first sentence ({origin}): {table['text'][0]}"

    def _cells(self, row: Row) -> dict[str, str]:
        for column, cell in row.cells.items():
            if (
                isinstance(cell, Faulty)
                and column in self._used
                and not (column in self.scales and is_blank(cell))
            ):
                raise UserError(f"{row.origin}: cell {cell.address} is {cell}. Mend its formula.")
        return {column: " ".join(cell.split()) for column, cell in row.cells.items()}

    def _record(self, origin: str, cells: dict[str, str]) -> dict[str, Any]:
        roles = self.roles
        values = {column: cells[column] for column in roles.parameters}
        if self.template:
            text = by_template(self.template, cells)
        else:
            text = cells[roles.text] if roles.text else self._plain(cells) * any(values.values())
        if not text:
            empty = self.titles[roles.text] if roles.text else "the flow"
            raise UserError(f"{origin}: '{empty}' is empty. Fill it in, or remove the row.")
        given = {
            c: s.norm(cells[c], f"{origin}: '{self.titles[c]}'") for c, s in self.scales.items()
        }
        votes = [vote for column in roles.norms if (vote := given[column]) is not None]
        credit = self.credit or cells.get("expected_source") or Path(self.source).name
        norm = {"expected": sum(votes) / len(votes), "expected_source": credit} if votes else {}
        blank = {"text": text, "expected": None, "expected_source": None}
        return values | blank | norm | {REVIEWER + c: given[c] for c in roles.reviewers}

    def _scale(self, column: str, stated: str | None) -> Scale:
        if not self.has_numbers(column):
            return Scale(100, -100) if asks_for_refusals(column) else Scale()
        if stated:
            return Scale.stated(stated)
        # Reviewers share a scale, though one of them may never use its lower half.
        peers = [column] if column == "expected" else self.roles.reviewers or [column]
        cells = (cell for peer in {column, *peers} for cell in self.columns.filled[peer])
        place = f"{self.source}: '{self.titles[column]}'"
        return Scale.within(self.titles[column]) or unstated_scale(
            cells, place, column == "expected"
        )

    def has_numbers(self, column: str) -> bool:
        return any(number(cell) is not None for cell in self.columns.filled[column])

    def _check_header(self) -> None:
        """Without one, the first flow would be taken for it."""
        for column in [] if "text" in self.titles or self.template else self.titles:
            title, cells = self.titles[column], self.columns.filled[column]
            is_value = title in cells and word(title) in (None, -100, 0)
            if is_value:
                raise UserError(
                    f"{self.source} has no header row: '{title}' is one of its values. Add a row "
                    "that names the columns."
                )


def _is_layout(row: Row, sentences: set[str]) -> bool:
    """A section's heading, a footer or a total. A whole sentence by itself is a flow."""
    filled = {column: cell.strip() for column, cell in row.cells.items() if cell.strip()}
    if filled and _TOTAL.fullmatch(next(iter(filled.values()))):
        return True
    is_whole = filled.keys() & sentences or any(map(TEXT_NAME.search, filled))
    return not filled or (len(filled) < 2 < len(row.cells) and not is_whole)
