"""The rows of CSV and its kin, as each separator would split them."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path

from privacy_circuits.errors import UserError
from privacy_circuits.files.headers import Cells
from privacy_circuits.files.limits import MAX_BYTES, MAX_LINES, PastLimit, check_shape
from privacy_circuits.files.text import read_text

# No file has the first, so it reads a table of one column, whatever its cells hold.
_SEPARATORS = "\x1f,;\t|"


def splits(path: Path) -> Iterator[Iterator[Cells]]:
    """The file's rows as each separator would split them. Its header row decides among these."""
    text = read_text(path)
    if text.count("\n") > MAX_LINES:
        raise PastLimit(path, MAX_LINES, "lines")
    csv.field_size_limit(MAX_BYTES)
    lines = text.split("\n")

    def split(separator: str) -> Iterator[Cells]:
        reader = csv.reader(io.StringIO(_without_layout(text, separator)), delimiter=separator)
        start = 1
        for cells in reader:
            if reader.line_num > start and _has_open_quote(lines[start - 1 : reader.line_num]):
                raise UserError(
                    f"{path}, row {start}: a quote is never closed. Close or double it."
                )
            check_shape(f"{path}, row {start}", 1, len(cells))
            yield start, cells
            start = reader.line_num + 1

    return map(split, _SEPARATORS)


def _without_layout(text: str, separator: str) -> str:
    """Drop each cell's first space, if the header has a space after every separator."""
    if not re.match(rf"\w+([{separator}] +\w+)+\n", text):
        return text
    return re.sub(rf'("[^"]*")|([{separator}])(?: +(?=")| )', lambda m: m[1] or m[2], text)


def _has_open_quote(lines: list[str]) -> bool:
    """An unclosed quote would silently swallow the rows after it."""
    return sum(line.count('"') for line in lines) % 2 == 1
