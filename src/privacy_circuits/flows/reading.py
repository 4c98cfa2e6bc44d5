"""From a sheet's rows to scenarios, with an account of how they were understood."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import fmean

import polars as pl

from privacy_circuits.errors import UserError
from privacy_circuits.files.headers import column_name
from privacy_circuits.files.sheets import Row, Sheet
from privacy_circuits.files.workbooks import Faulty
from privacy_circuits.flows import norms, vocabulary
from privacy_circuits.flows.columns import Columns
from privacy_circuits.flows.matrix import unfolded
from privacy_circuits.flows.norms import NormColumn
from privacy_circuits.flows.questions import answer_giveaways, ask
from privacy_circuits.flows.sentences import by_template, plain_sentence, slots_of
from privacy_circuits.flows.sides import ALLOWED, FORBIDDEN
from privacy_circuits.flows.table_options import Doubt, TableOptions

NOTE, REVIEWER = "note ", "norm "  # before a column's own name
_TOTAL = re.compile(r"(grand |sub-?)?totals?:?", re.IGNORECASE)
# Disclosure tasks and `why` look these two up by name.
_USUAL_NAMES = {"information": "infotype", "recipient": "recipient"}


class Reading:
    """A table of flows as it was understood. Where it is unclear, making one raises `UserError`."""

    def __init__(
        self,
        source: str,
        sheet: Sheet,
        options: TableOptions,
        credit: str | None = None,
        shows_samples: bool = True,
    ) -> None:
        """`credit` says whose norms they are. Without `shows_samples`, errors quote no flow."""
        self.source, self.credit, self._shows_samples = source, credit, shows_samples
        self._as_written = sheet
        sheet = sheet._replace(rows=[row for row in sheet.rows if not _is_total(row)])
        if options.matrix:
            sheet, options = unfolded(source, sheet, options)
        is_flow = _flow_test(sheet, options)
        self.sheet = sheet._replace(rows=[row for row in sheet.rows if is_flow(row)])
        if not self.sheet.rows:
            raise UserError(f"{source} has no flows. Give each a row with more than one cell.")
        self.options, self.columns = options, Columns(source, self.sheet, options)
        self._check_header()
        self._check_formulas()
        doubts, columns = self.columns.doubts(), self.columns
        origins = [row.origin for row in self.sheet.rows]
        peers = {cell for column in columns.reviewers for cell in columns.cells[column]}
        self.norms = {
            column: NormColumn(
                self.sheet.titles[column],
                columns.cells[column],
                origins,
                options,
                peers if column in columns.reviewers else (),
            )
            for column in columns.judging
        }
        self.ask([*doubts, *(doubt for column in self.norms.values() for doubt in column.doubts)])
        self._sentences = [self._sentence(number) for number in range(len(origins))]
        self._rows_of: dict[str, list[int]] = defaultdict(list)
        for number, sentence in enumerate(self._sentences):
            self._rows_of[sentence].append(number)
        self._row_norms = self._means(columns.norms)
        self.ask([*self._about_repeats(), *answer_giveaways(columns, self._row_norms)])
        self.parameters = columns.parameters(self._sentences)
        taken = {*columns.judging, *self.parameters, *columns.with_role("respondent"), columns.text}
        self.notes = [
            column
            for column in self.sheet.titles
            if column not in {*taken, "expected_source"} and columns.filled[column]
            if column != "scenario" or not columns.holds(column, str.isdigit)  # our own numbering
        ]

    def ask(self, doubts: Sequence[Doubt]) -> None:
        """Raise one `UserError` about all the doubts, if there are any."""
        if doubts:
            raise ask(self.source, self._as_written, doubts, self._shows_samples)

    def require_norms(self) -> None:
        """Raise `UserError` unless some flow has a norm."""
        if any(norm is not None for norm in self._row_norms):
            return
        ways = self.columns.ways_to_judge(self.columns.unexplained() or self.notes)
        unclear = "It has no norms: no column is known to say which flows are allowed."
        fix = "Name it with --norm-column." if ways else "Add one, under the header 'Allowed?'."
        self.ask([Doubt(f"{unclear} {fix}", ways)])

    def table(self) -> pl.DataFrame:
        """A row for each flow. A repeated one has the mean norm and all the notes of its rows."""
        groups, cells = list(self._rows_of.values()), self.columns.cells

        def means(name: str, values: list[float | None]) -> pl.Series:
            return pl.Series(
                name, [_mean([values[n] for n in rows]) for rows in groups], pl.Float64
            )

        def joined(name: str, column: str) -> pl.Series:
            distinct = (dict.fromkeys(cells[column][n] for n in rows) for rows in groups)
            return pl.Series(name, ["; ".join(filter(None, texts)) for texts in distinct])

        own = cells.get("expected_source") or [""] * len(self._sentences)
        credits = [self.credit or own[rows[0]] or Path(self.source).name for rows in groups]
        table = pl.DataFrame(
            [
                pl.Series("scenario", range(len(groups))),
                *(
                    pl.Series(self._name(column), [cells[column][rows[0]] for rows in groups])
                    for column in self.parameters
                ),
                pl.Series("text", list(self._rows_of)),
                means("expected", self._row_norms),
                pl.Series("expected_source", credits),
                *(means(REVIEWER + c, self._means([c])) for c in self.columns.reviewers),
                *(joined(NOTE + column, column) for column in self.notes),
            ]
        )
        return table.with_columns(pl.when(pl.col("expected").is_not_null()).then("expected_source"))

    def as_written(self) -> dict[str, list[str]]:
        """Return each flow's cells, under the user's own headers. Those of its rows are joined."""
        columns, groups = self.columns, list(self._rows_of.values())
        averaged = [*columns.with_role("respondent"), *columns.judging]
        hidden = averaged if columns.with_role("respondent") else []
        return {
            title: [
                "; ".join(filter(None, dict.fromkeys(columns.cells[column][n] for n in rows)))
                for rows in groups
            ]
            for column, title in self.sheet.titles.items()
            if columns.filled[column] and column not in hidden
        }

    def origins(self) -> dict[str, str]:
        """Each flow's sentence, and the row that it is first on."""
        return {text: self.sheet.rows[rows[0]].origin for text, rows in self._rows_of.items()}

    def account(self) -> Iterator[str]:
        """The mapping that was used, with counts, for the user to check."""
        table, columns, titles = self.table(), self.columns, self.sheet.titles
        allowed, forbidden = len(table.filter(ALLOWED)), len(table.filter(FORBIDDEN))
        sheets = f" ({self.sheet.name})" if self.sheet.name else ""
        yield (
            f"{len(table):,} flows from {Path(self.source).name}{sheets}: {allowed:,} allowed, "
            f"{forbidden:,} forbidden, {len(table) - allowed - forbidden:,} undecided."
        )
        for column, read in self.norms.items():
            kind = "Norm" if columns.norms == [column] else "Reviewer"
            yield f"  {kind}, averaged: {read}" if len(columns.norms) > 1 else f"  {kind}: {read}"
        shown = [f"{titles[column]} ({part})" for column, part in columns.parts.items()]
        yield f"  Shown to the model: {', '.join(shown or [titles[c] for c in columns.shown])}"
        if self.parameters and not columns.parts:
            yield f"  Parameters: {', '.join(titles[column] for column in self.parameters)}"
        if hidden := [titles[column] for column in self.notes if column not in columns.shown]:
            yield f"  Notes, not shown to the model: {', '.join(hidden)}"
        if len(table) < len(self.sheet.rows):
            how = "averaged over respondents" if columns.with_role("respondent") else "which agree"
            yield f"  Repeats, {how}: {len(self.sheet.rows) - len(table):,} rows"
        kept = {row.origin.partition(", under '")[0] for row in self.sheet.rows}
        if skipped := [row.origin for row in self._as_written.rows if row.origin not in kept]:
            yield f"  Skipped as headings or totals: {len(skipped)} rows, the first at {skipped[0]}"
        origin = "built; --template changes it" if columns.parts else "as written"
        yield f"  The first sentence ({origin}): {table['text'][0]}"

    def _name(self, column: str) -> str:
        usual = _USUAL_NAMES.get(role := self.columns.given_roles.get(column, ""))
        is_known = vocabulary.usual_role(self.sheet.titles[column]) == role
        is_alone = self.columns.with_role(role) == [column] and usual not in self.sheet.titles
        return usual if usual and is_alone and not is_known else column

    def _sentence(self, number: int) -> str:
        columns = self.columns
        cells = {column: columns.cells[column][number] for column in columns.shown}
        if not any(cells.values()) and columns.shown:
            raise UserError(
                f"{self.sheet.rows[number].origin}: {columns.listed(cells)} is empty. Fill it in, "
                "or remove the row."
            )
        if self.options.template:
            return by_template(self.options.template, cells)
        if columns.text:
            return cells[columns.text]
        return plain_sentence(columns.parts, self.sheet.titles, cells)

    def _means(self, judging: list[str]) -> list[float | None]:
        """Each row's mean norm in some columns."""
        each = [map(self.norms[c].norms.get, self.columns.cells[c]) for c in judging]
        return [*map(_mean, zip(*each, strict=True))] or [None] * len(self._sentences)

    def _about_repeats(self) -> Iterator[Doubt]:
        """Rows with one sentence must agree, unless each is another respondent's."""
        columns, unexplained = self.columns, self.columns.unexplained()
        hidden = [c for c in self.sheet.titles if c not in (*columns.shown, *columns.judging)]
        respondents = [columns.cells[column] for column in columns.with_role("respondent")]
        for rows in (rows for rows in self._rows_of.values() if len(rows) > 1):
            first_of: dict[tuple, int] = {}
            for number in rows:
                if self._row_norms[number] is None and columns.judging:
                    continue
                first = first_of.setdefault(tuple(ids[number] for ids in respondents), number)
                differ = [c for c in hidden if columns.cells[c][first] != columns.cells[c][number]]
                telling = [column for column in differ if column in unexplained]
                disagree = self._row_norms[first] != self._row_norms[number]
                # With no norms to agree, only the user knows whether they are one flow.
                if disagree or (telling and columns.parts and not columns.judging):
                    yield self._repeat_doubt(first, number, telling or differ)
                    return

    def _repeat_doubt(self, first: int, second: int, telling: list[str]) -> Doubt:
        earlier, later = (self.sheet.rows[number].origin for number in (first, second))
        unclear = f"{later} has the same text as {earlier}, and another "
        unclear += "norm." if self.columns.judging else "value."
        unclear += " Keep one of them, or make the texts differ."
        if not telling:
            return Doubt(unclear, {})
        ways = self.columns.ways_to_show(telling)
        if not self.columns.parts:
            slots = (f"{{{self.sheet.titles[c]}}}" for c in [*self.columns.shown, *telling])
            ways = {"To show them": f"a --template with {' '.join(slots)}"} | ways
        return Doubt(f"{unclear} They differ in {self.columns.listed(telling)}.", ways)

    def _check_formulas(self) -> None:
        columns = self.columns
        for row in self.sheet.rows:
            for column in (*columns.shown, *columns.judging):
                cell = row.cells[column]
                is_no_norm = column in columns.judging and cell == "#N/A"
                if isinstance(cell, Faulty) and not is_no_norm:
                    raise UserError(
                        f"{row.origin}: cell {cell.address} is {cell}. Mend its formula."
                    )

    def _check_header(self) -> None:
        """Refuse a table with no header row, whose first flow would be taken for one."""
        for column, title in [] if self.columns.shown else self.sheet.titles.items():
            if title in self.columns.filled[column] and not norms.is_verdict(title):
                raise UserError(
                    f"{self.source} has no header row: '{title}' is one of its values. Add a row "
                    "that names the columns."
                )


def _mean(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None


def _is_total(row: Row) -> bool:
    return bool(_TOTAL.fullmatch(next(filter(None, map(str.strip, row.cells.values())), "")))


def _flow_test(sheet: Sheet, options: TableOptions) -> Callable[[Row], bool]:
    """Tells a flow from a heading or a footer, which has one cell and is no whole sentence."""
    slots = set(slots_of(options.template or "").values())
    sentences = {c for c, title in sheet.titles.items() if vocabulary.usual_role(title) == "text"}
    sentences |= {column_name(name) for name, role in options.columns.items() if role == "text"}
    sentences |= slots if len(slots) == 1 else set()

    def is_flow(row: Row) -> bool:
        filled = {column for column, cell in row.cells.items() if cell.strip()}
        return len(filled) > 1 or bool(filled & sentences or (filled and len(row.cells) < 3))

    return is_flow
