"""Scenarios: information flows with parameter columns, a text, and perhaps a norm.

A user's other columns come along as `note NAME`, and several reviewers' norms as `norm NAME`. No
parameter's name has a space.
"""

import re
from collections.abc import Collection, Sequence
from pathlib import Path, PurePath
from typing import Any

import polars as pl

from privacy_circuits.files.documents import find_resource, read_yaml, validate
from privacy_circuits.files.fields import Entry, Texts
from privacy_circuits.files.sheets import Row, Sheet, joined, read_sheets
from privacy_circuits.flows.columns import Columns
from privacy_circuits.flows.datasets import DATASETS
from privacy_circuits.flows.draws import Draws
from privacy_circuits.flows.grid import FlowList, Grid
from privacy_circuits.flows.policy_grid import PolicyGrid
from privacy_circuits.flows.reading import NOTE, REVIEWER, Reading
from privacy_circuits.flows.sentences import slots_of

_OWN_COLUMNS = ("scenario", "text", "expected", "expected_source")
_YAML_KINDS: dict[str, Any] = {"settings": PolicyGrid, "topics": Draws, "flows": FlowList}


class Scenarios(Entry):
    """A set of flows, as a config names it."""

    source: str
    template: str | None = None
    parameters: Texts | None = None
    norms: str | None = None
    norm_columns: Texts = []
    scale: str | None = None
    sheet: str | None = None

    @property
    def name(self) -> str:
        """Without any character that a table in Markdown would act on."""
        return re.sub(r"[^\w .-]", "-", PurePath(self.source).stem)

    def open(self) -> Reading:
        source, template = self.source, self.template
        if source in DATASETS:
            rows, credit = DATASETS[source].rows(), DATASETS[source].norms
        elif (path := find_resource("scenarios", source)).suffix.lower() in (".yaml", ".yml"):
            content = read_yaml(path)
            keys = content if isinstance(content, dict) else ()
            kind = next((kind for key, kind in _YAML_KINDS.items() if key in keys), Grid)
            document: Any = validate(content, kind, str(path))
            rows, credit = document.rows(path), document.norms
            template = template or getattr(document, "template", None)
        else:
            table, given = _read_table(path, template, self.sheet), (self.norm_columns, self.scale)
            return Reading(source, table, template, self.parameters, self.norms, *given)
        # These sets say what their columns are, so nothing is guessed.
        table, credit = _as_sheet(rows), self.norms or credit
        every = [name for name in table.titles if name not in _OWN_COLUMNS]
        parameters = every if self.parameters is None else self.parameters
        norms = self.norm_columns or [*{"expected"} & {*table.titles}]
        return Reading(
            source, table, template, parameters, credit, norms, self.scale or "-100 to 100"
        )


def parameters_of(scenarios: pl.DataFrame) -> list[str]:
    return [name for name in scenarios.columns if name not in _OWN_COLUMNS and " " not in name]


def flows_of(scenarios: pl.DataFrame) -> pl.DataFrame:
    """All that a model is shown: no norm and no note."""
    return scenarios.select("scenario", *parameters_of(scenarios), "text")


def notes_of(scenarios: pl.DataFrame) -> list[str]:
    return [name for name in scenarios.columns if name.startswith(NOTE)]


def reviewers_of(scenarios: pl.DataFrame) -> list[str]:
    return [name for name in scenarios.columns if name.startswith(REVIEWER)]


def as_users_name_them(table: pl.DataFrame) -> pl.DataFrame:
    """Notes and reviewers under their own names, where no other column has those."""
    own = {name: name.partition(" ")[2] for name in notes_of(table) + reviewers_of(table)}
    return table.rename({name: short for name, short in own.items() if short not in table.columns})


def read_scenarios(
    source: str | Path,
    template: str | None = None,
    parameters: Sequence[str] | None = None,
    norms: str | None = None,
    *,
    norm_columns: Sequence[str] = (),
    scale: str | None = None,
    sheet: str | None = None,
) -> pl.DataFrame:
    """A named set, a YAML grid or a table. `norms` says where the `expected` ratings come from."""
    given = {"source": str(source), "template": template, "parameters": parameters, "norms": norms}
    given |= {"norm_columns": [*norm_columns], "scale": scale, "sheet": sheet}
    return validate(given, Scenarios, "scenarios").open().table()


def _as_sheet(rows: list[Row]) -> Sheet:
    titles = {name: name for row in rows for name in row.cells}
    return Sheet("", titles, [Row(at, dict.fromkeys(titles, "") | cells) for at, cells in rows])


def _read_table(path: Path, template: str | None, sheet: str | None) -> Sheet:
    slots = set(slots_of(template or "").values())

    def is_header(columns: Collection[str]) -> bool:
        return slots <= set(columns) if slots else "text" in columns

    if not (sheets := read_sheets(path, is_header, sheet)):
        sheets = read_sheets(path, None, sheet) or read_sheets(path, _is_a_list_of_flows, sheet)
        sheets = _without_front_matter(sheets)
    return joined(sheets, str(path), "'text', or with the names of at least two columns")


def _without_front_matter(sheets: list[Sheet]) -> list[Sheet]:
    """Beside a table with norms, others are a cover page, or a key that begins with the norms."""
    judged = [(sheet, norms) for sheet in sheets if (norms := Columns(sheet).norm_columns())]
    policies = [sheet for sheet, norms in judged if norms[0] != next(iter(sheet.titles))]
    return policies or [sheet for sheet, _ in judged] or sheets


def _is_a_list_of_flows(columns: Collection[str]) -> bool:
    return not {"scenario", "flow", "sentence", "description"}.isdisjoint(columns)
