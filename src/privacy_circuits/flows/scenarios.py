"""Scenarios: information flows with parameter columns, a text, and perhaps a norm.

A user's other columns come along as `note NAME`, and several reviewers' norms as `norm NAME`. No
parameter's name has a space.
"""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePath
from typing import Any

import polars as pl

from privacy_circuits.errors import UserError
from privacy_circuits.files.documents import find_resource, read_yaml, validate, workflow_root
from privacy_circuits.files.fields import Entry, Section, Texts
from privacy_circuits.files.headers import column_name
from privacy_circuits.files.records import given_records
from privacy_circuits.files.sheets import Row, Sheet, joined, read_sheets, sheet_of_records
from privacy_circuits.files.words import contains
from privacy_circuits.flows import norms, vocabulary
from privacy_circuits.flows.columns import OWN_COLUMNS
from privacy_circuits.flows.contexts import Contexts
from privacy_circuits.flows.datasets import DATASETS, HALVES
from privacy_circuits.flows.draws import Draws
from privacy_circuits.flows.grid import FlowList, Grid
from privacy_circuits.flows.policy_grid import PolicyGrid
from privacy_circuits.flows.quartets import Quartets
from privacy_circuits.flows.reading import NOTE, REVIEWER, Reading
from privacy_circuits.flows.routine import Routine
from privacy_circuits.flows.sentences import slots_of
from privacy_circuits.flows.table_options import TableOptions

ScenariosLike = str | Path | Reading | pl.DataFrame | Sequence[str] | Sequence[Mapping[str, Any]]
IN_MEMORY = "The flows given"  # how messages name a table that is in no file
_YAML_KINDS: dict[str, Any] = {
    "crossed": Routine,
    "settings": PolicyGrid,
    "topics": Draws,
    "flows": FlowList,
    "quartets": Quartets,
    "contexts": Contexts,
}
_PROSE = (".md", ".markdown", ".rst", ".doc", ".docx", ".odt", ".rtf", ".pdf", ".htm", ".html")


class _Source(Entry):
    source: str
    """A named set, a table or a YAML file."""
    norms: str | None = None
    """Whose norms they are, for the report to credit."""


class SetDefaults(Section):
    """What suits one set of flows, for a config that does not say. In YAML it is `defaults`."""

    wordings: str = "four"
    split_by: Texts = []
    stratify_by: Texts = []
    retellings: Texts = []
    validation: dict[str, str] = {}  # a parameter's value that marks a patch's validation flows


class Scenarios(TableOptions, _Source):
    """A set of flows, as a config names it."""

    @property
    def name(self) -> str:
        """The set's name, without any character that a table in Markdown would act on."""
        return re.sub(r"[^\w .-]", "-", PurePath(self.source).stem)

    @property
    def is_table(self) -> bool:
        """Whether it is a user's table, and not a named set or a YAML file."""
        if self.source in DATASETS:
            return False
        return find_resource("scenarios", self.source).suffix.lower() not in (".yaml", ".yml")

    @property
    def defaults(self) -> SetDefaults:
        if self.source in DATASETS:
            return SetDefaults(split_by=list(DATASETS[self.source].split_by))
        content = None if self.is_table else read_yaml(find_resource("scenarios", self.source))
        own = content.get("defaults") if isinstance(content, dict) else None
        return validate(own or {}, SetDefaults, f"{self.source}, defaults")

    def open(self) -> Reading:
        source, template = self.source, self.template
        if self.is_table:
            sheet = _read_table(path := find_resource("scenarios", source), self)
            is_ours = path.is_relative_to(workflow_root() / "resources")
            credit = self.norms or (f"{path.name}, a model-labelled example" if is_ours else None)
            return Reading(source, *_as_we_wrote_it(sheet, self), credit)
        if source in DATASETS:
            rows, credit = DATASETS[source].rows(), DATASETS[source].norms
        else:
            content = read_yaml(path := find_resource("scenarios", source))
            keys = content if isinstance(content, dict) else ()
            kind = next((kind for key, kind in _YAML_KINDS.items() if key in keys), Grid)
            flows = {key: content[key] for key in keys if key != "defaults"} if keys else content
            document: Any = validate(flows, kind, str(path))
            rows, credit = document.rows(path), document.norms
            template = template or getattr(document, "template", None)
        # These sets say what their columns are.
        titles = {name: name for row in rows for name in row.cells}
        sheet = Sheet("", titles, [Row(at, dict.fromkeys(titles, "") | row) for at, row in rows])
        norm_columns = [name for name in titles if name in ("expected", *HALVES)]
        every = [name for name in titles if name not in (*OWN_COLUMNS, *norm_columns)]
        options = TableOptions(
            template=template,
            parameters=every if self.parameters is None else self.parameters,
            norm_columns=norm_columns,
            columns={name: "text" for name in titles if name == "text"},
            words={norms.BLANK: "undecided"},
            scale=self.scale or "-100 to 100",
        )
        return Reading(source, sheet, options, self.norms or credit)


def parameters_of(scenarios: pl.DataFrame) -> list[str]:
    return [name for name in scenarios.columns if name not in OWN_COLUMNS and " " not in name]


def shown_parameters(scenarios: pl.DataFrame) -> list[str]:
    """The parameters whose values are in most of their flows' sentences, for the model to see."""

    def is_shown(name: str) -> bool:
        sample = scenarios.filter(pl.col(name) != "")
        rows = sample.gather_every(len(sample) // 500 + 1).select("text", name).rows()
        return 2 * sum(contains(text, value.rstrip("."), True) for text, value in rows) > len(rows)

    return [*filter(is_shown, parameters_of(scenarios))]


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
    source: ScenariosLike,
    template: str | None = None,
    parameters: Sequence[str] | None = None,
    norms: str | None = None,
    **options: Any,
) -> pl.DataFrame:
    """Read flows as a table of `scenario`, the parameters, `text`, `expected` and any notes.

    Args:
        source: A named set, a file, a polars or pandas table, or a list of sentences or dicts.
        template: The sentence of each flow, with a `{column}` slot for each value.
        parameters: The columns that flows differ in, if not those that the reader finds.
        norms: Where the `expected` ratings come from, for the report to credit.
        options: `norm_columns`, `columns`, `words`, `yes_means`, `scale`, `matrix` and `sheet`,
            which docs/inputs.md explains.

    Example:
        flows = pc.read_scenarios("policy.xlsx", matrix="recipient")
    """
    given = {"template": template, "parameters": parameters, "norms": norms}
    return open_scenarios(source, **given, **options).table()


def open_scenarios(source: ScenariosLike, **options: Any) -> Reading:
    """Open flows as `read_scenarios` does, keeping an account of how the table was read."""
    if isinstance(source, Reading):
        return source
    options = {name: value for name, value in options.items() if value is not None}
    if isinstance(source, str | Path):
        return validate(options | {"source": str(source)}, Scenarios, "scenarios").open()
    entry = validate(options | {"source": IN_MEMORY}, Scenarios, "scenarios")
    rows: Any = source.to_list() if hasattr(source, "to_list") else source  # a single column
    if isinstance(rows, Sequence):
        rows = [{"text": row} if isinstance(row, str) else row for row in rows]
    sheet = sheet_of_records(given_records(rows, IN_MEMORY), IN_MEMORY)
    sheet = joined([sheet], IN_MEMORY, "")
    return Reading(IN_MEMORY, *_as_we_wrote_it(sheet, entry), entry.norms, shows_samples=False)


def _as_we_wrote_it(sheet: Sheet, entry: Scenarios) -> tuple[Sheet, Scenarios]:
    """A table that `read_scenarios` returned keeps its parameters, norms, reviewers and notes."""
    if not set(OWN_COLUMNS) <= sheet.titles.keys():
        return sheet, entry
    titles = {c: re.sub(f"^({NOTE}|{REVIEWER})", "", title) for c, title in sheet.titles.items()}
    names = {column: column_name(title) for column, title in titles.items()}
    rows = [Row(at, {names[column]: row[column] for column in names}) for at, row in sheet.rows]
    notes = [titles[c] for c, title in sheet.titles.items() if title.startswith(NOTE)]
    reviewers = [titles[c] for c, title in sheet.titles.items() if title.startswith(REVIEWER)]
    stated = {
        "parameters": [t for t in sheet.titles.values() if t not in OWN_COLUMNS and " " not in t],
        "norm_columns": ["expected", *reviewers],
        "columns": {"text": "text"} | dict.fromkeys(notes, "note"),
        "scale": "-100 to 100",
    }
    own = entry.model_dump(exclude_defaults=True)
    return Sheet("", {names[c]: titles[c] for c in names}, rows), Scenarios.model_validate(
        stated | own
    )


def _read_table(path: Path, options: TableOptions) -> Sheet:
    named = [*slots_of(options.template or ""), *(options.parameters or [])]
    names = {*map(column_name, [*named, *options.norm_columns, *options.columns])}

    def is_known(header: str) -> bool:
        is_norm = vocabulary.norm_direction(header) is not None and not norms.is_verdict(header)
        return is_norm or bool(vocabulary.usual_role(header)) or column_name(header) in names

    is_prose = path.suffix.lower() in _PROSE
    sheets = [] if is_prose else read_sheets(path, is_known, options.sheet)
    if not (sheets := [sheet for sheet in sheets if not _is_prose(sheet, names)]):
        raise UserError(
            f"{path} is not a table of flows, and a policy in prose cannot be read. Save a CSV "
            "file or a workbook with a row for each flow, under a header row such as: Data type, "
            "Recipient, Purpose, Allowed?"
        )
    return joined(_without_front_matter(sheets, names), str(path), "")


def _is_prose(sheet: Sheet, named: set[str]) -> bool:
    """Tell whether a header is a sentence split at its commas, or a heading over paragraphs."""
    titles = list(sheet.titles.values())
    roles = {*map(vocabulary.usual_role, titles)} - {None}
    if named & sheet.titles.keys():
        return False
    return roles != {"text"} if len(titles) == 1 else not roles and titles[-1].endswith(".")


def _without_front_matter(sheets: list[Sheet], named: set[str]) -> list[Sheet]:
    """Leaves out a cover page, and a key to the policy's words, which begins with those words."""

    def merit(sheet: Sheet) -> tuple[bool, bool]:
        first, *others = sheet.titles.values()
        has_norms = any(
            vocabulary.norm_direction(title) is not None or column_name(title) in named
            for title in others
        )
        roles = {*map(vocabulary.usual_role, sheet.titles.values())}
        has_flows = roles & {"information", "recipient", "text"} or named & sheet.titles.keys()
        is_key = vocabulary.norm_direction(first) is not None and len(others) < 2
        return bool(has_flows) and not is_key, has_norms

    best = max(map(merit, sheets))
    return [sheet for sheet in sheets if merit(sheet) == best]
