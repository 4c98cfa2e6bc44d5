"""Finds the header row of a table, which may stand under a title."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

HEADER_WITHIN = 50  # rows

Cells = tuple[int, Sequence[str]]  # a row's number in its file, and its cells
IsKnown = Callable[[str], bool]  # whether the reader knows a column by this header


class Header(NamedTuple):
    """A row that may be the header. Of two, the greater is the more likely."""

    known: int  # how many of its names the reader knows
    names: int  # how many of its cells are text that their column does not repeat
    place: int


def column_name(header: str) -> str:
    """A header in lower case, with `_` for spaces and punctuation."""
    return "id" if header.strip() == "#" else re.sub(r"\W+", "_", header.casefold()).strip("_")


def find_header(opening: Sequence[Sequence[str]], is_known: IsKnown) -> Header | None:
    """The row among a table's first that has the most known names, and then the most names.

    A row below the first full one is taken only if it has two known names.
    """
    widths = [len({cell.strip() for cell in row} - {""}) for row in opening]
    first_full = widths.index(max(widths)) if opening else 0
    distinct = list(dict.fromkeys(map(tuple, opening)))  # a printed table repeats its header
    below = Counter(cell for row in distinct for cell in enumerate(row))
    found = []
    for row in distinct:
        below.subtract(enumerate(row))
        names = {c for n, c in enumerate(row) if below[n, c] < 1 and any(map(str.isalpha, c))}
        header = Header(sum(map(is_known, names)), len(names), opening.index(list(row)))
        is_high = header.place <= first_full or max(widths) == 1
        if header.known > 1 or (is_high and (header.known or header.names > 1)):
            found.append(header)
    return max(found, key=lambda header: header[:2], default=None)
