"""Which row of a table is its header."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence

HEADER_WITHIN = 50  # rows

Cells = tuple[int, Sequence[str]]  # a row's number in its file, and its cells
HeaderTest = Callable[[Collection[str]], bool]


def column_name(header: str) -> str:
    return "id" if header.strip() == "#" else re.sub(r"\W+", "_", header.casefold()).strip("_")


def by_names(opening: Sequence[Sequence[str]], is_header: HeaderTest) -> int | None:
    named = (is_header([*map(column_name, row)]) for row in opening)
    return next((place for place, passes in enumerate(named) if passes), None)


def by_shape(opening: Sequence[Sequence[str]]) -> tuple[int, int]:
    """For columns of any names: the row's place, and how many names it has.

    A name is text that its column does not repeat. No row after the first full one is the header.
    """
    widths = [*map(_filled, opening)]
    below: Counter[tuple[int, str]] = Counter()
    distinct = dict.fromkeys(map(tuple, opening))  # a printed table repeats its header
    below.update(cell for row in distinct for cell in enumerate(row))
    best = 0, 0
    for place, row in enumerate(opening[: widths.index(max(widths)) + 1] if opening else []):
        below.subtract(enumerate(row))
        names = sum(below[n, c] < 1 and any(map(str.isalpha, c)) for n, c in enumerate(row))
        best = (place, names) if names > best[1] else best
    return best


def _filled(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)
