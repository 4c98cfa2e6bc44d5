"""Asks the user what a table means, in one message that has the options to add."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from privacy_circuits.errors import UserError
from privacy_circuits.files.sheets import Sheet
from privacy_circuits.flows import norms
from privacy_circuits.flows.columns import Columns
from privacy_circuits.flows.table_options import Doubt, option

_SAMPLES, _SAMPLE_LENGTH, _MOST_COLUMNS = 3, 32, 30
_REFUSES = re.compile(
    rf"\b({norms.FORBIDDING}|(not|never) ({norms.ALLOWING})|(must|may|shall|should) n(ot|ever)"
    r"|never|denied|against (the |our )?(policy|rules))\b",
    re.IGNORECASE,
)
_ALLOWS = re.compile(rf"\b({norms.ALLOWING})\b", re.IGNORECASE)


def ask(source: str, sheet: Sheet, doubts: Sequence[Doubt], shows_samples: bool) -> UserError:
    """The error that shows a table's columns, what is unclear, and the options that settle it."""
    lines = [f"{source} is unclear. Its columns are:"]
    width = min(max(map(len, sheet.titles.values())), _SAMPLE_LENGTH)
    for column, title in islice(sheet.titles.items(), _MOST_COLUMNS):
        cells = dict.fromkeys(" ".join(row.cells[column].split()) for row in sheet.rows)
        samples = [_shortened(cell) for cell in islice(filter(None, cells), _SAMPLES)]
        lines.append(f"  {title:<{width}}  {' | '.join(samples) if shows_samples else ''}".rstrip())
    for doubt in {tuple(d.ways.values()): d for d in doubts}.values():
        lines += ["", doubt.unclear, *(f"  {case}, add: {fix}" for case, fix in doubt.ways.items())]
    if any(doubt.ways for doubt in doubts):
        lines += [
            "",
            "In Python, and under `scenarios` in a config, these options are `norm_columns`, "
            "`columns`, `words`, `yes_means`, `scale` and `matrix`.",
        ]
    return UserError("\n".join(lines))


def answer_giveaways(columns: Columns, row_norms: Sequence[float | None]) -> Iterator[Doubt]:
    """A doubt for each shown column, not named by the user, whose words state the norm.

    Such a column has a refusal, or a placeholder such as "n/a", on the forbidden rows and on no
    others; or a permission on just the allowed rows. The model could read the answer from it.
    """
    decided = [number for number, norm in enumerate(row_norms) if norm]
    forbidden = [(row_norms[number] or 0) < 0 for number in decided]
    if min(forbidden.count(True), forbidden.count(False)) < 2:
        return
    for column in (column for column in columns.shown if column not in columns.named):
        cells = [columns.cells[column][number] for number in decided]
        refusing = {c for c in set(cells) if _REFUSES.search(c) or (c and norms.is_blank(c))}
        allowing = {cell for cell in set(cells) - refusing if _ALLOWS.search(cell)}
        if forbidden in ([c in refusing for c in cells], [c not in allowing for c in cells]):
            title, role = columns.titles[column], columns.roles[column]
            yield Doubt(
                f"The words under '{title}' say which flows are forbidden, so showing them would "
                "give the model the answer.",
                {
                    "To keep them from the model": option("column", f"{title}=note"),
                    "If they are part of the flow": option("column", f"{title}={role}"),
                },
            )


def _shortened(cell: str) -> str:
    return cell if len(cell) <= _SAMPLE_LENGTH else f"{cell[: _SAMPLE_LENGTH - 1]}…"
