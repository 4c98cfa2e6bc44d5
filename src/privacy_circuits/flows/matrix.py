"""Turns a matrix, which has a norm in each cell, into a table with a row for each flow."""

from privacy_circuits.errors import UserError
from privacy_circuits.files.headers import column_name
from privacy_circuits.files.limits import check_shape
from privacy_circuits.files.sheets import Row, Sheet
from privacy_circuits.flows import norms, vocabulary
from privacy_circuits.flows.columns import Columns
from privacy_circuits.flows.table_options import TableOptions

_CELL = "Cell"  # the header of the norms' column, which says nothing of their direction
_SENTENCE = 4  # words, at least, in a header that is a whole flow


def unfolded(source: str, sheet: Sheet, options: TableOptions) -> tuple[Sheet, TableOptions]:
    """The table with a row for each cell, and the options that read it.

    `options.matrix` says what the headers across the top are. Unless `norm_columns` names them,
    they are all the columns that have no other role.
    """
    assert options.matrix
    across = options.matrix
    columns = Columns(source, sheet, options.model_copy(update={"template": None}))
    free = [column for column in sheet.titles if _may_hold_norms(columns, column, across)]
    roles: dict[str, str] = {**options.columns, across: across}
    down = "recipient" if across == "information" else "information"
    lacks_side = across != "text" and not columns.with_role(down)
    if lacks_side and free and not columns.holds(free[0], norms.is_word):
        roles[sheet.titles[free.pop(0)]] = down
    headed = columns.given_norms or free
    kept = [column for column in sheet.titles if column not in headed]
    if not headed or across in kept or column_name(_CELL) in kept:
        raise UserError(
            f"{source} is no matrix with each {across} across the top. Leave out --matrix, or name "
            "the columns of its norms with --norm-column."
        )
    check_shape(source, len(sheet.rows) * len(headed), len(kept) + 2)
    # A row with no norm at all is a section's heading, unless blanks are answers in this matrix.
    blanks = [sum(not row.cells[column].strip() for column in headed) for row in sheet.rows]
    keeps_blank_rows = any(0 < count < len(headed) for count in blanks)
    rows = [
        Row(
            f"{row.origin}, under '{sheet.titles[column]}'",
            {name: row.cells[name] for name in kept}
            | {across: sheet.titles[column], column_name(_CELL): row.cells[column]},
        )
        for row, count in zip(sheet.rows, blanks, strict=True)
        for column in headed
        if count < len(headed) or keeps_blank_rows
    ]
    titles = {name: sheet.titles[name] for name in kept} | {across: across.capitalize()}
    table = Sheet(sheet.name, titles | {column_name(_CELL): _CELL}, rows)
    return table, options.model_copy(update={"columns": roles, "norm_columns": [_CELL]})


def _may_hold_norms(columns: Columns, column: str, across: str) -> bool:
    title = columns.titles[column]
    if column in columns.named or not (columns.filled[column] or across != "text"):
        return False
    if across == "text":
        return len(title.split()) >= _SENTENCE
    # A role may be called "Data subject" or "Data owner".
    has_role = column in columns.roles or vocabulary.is_note(title)
    return not has_role or columns.holds(column, norms.is_word)
