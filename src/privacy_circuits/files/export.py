"""CSV that is safe to open in a spreadsheet."""

import polars as pl


def as_csv(table: pl.DataFrame) -> str:
    """A leading apostrophe keeps text that looks like a formula as text."""
    return table.with_columns(pl.col(pl.String).str.replace(r"^(\s*[=+\-@])", "'${1}")).write_csv()
