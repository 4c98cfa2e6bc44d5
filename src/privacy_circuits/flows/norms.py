"""Norms as people write them: in words, or as numbers on some scale."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from privacy_circuits.errors import UserError

_VERDICTS = "allow|allowed|permit|permitted|appropriate|acceptable|accept|approve|approved|lawful"
_REFUSALS = "forbid|forbidden|prohibited|disallow|disallowed|inappropriate|unacceptable|deny"
_REFUSALS += "|denied|reject|rejected|refuse|refused|block|blocked|unlawful|violation"
# What can hardly be anything but a norm, and what is one only in a column that is named like one.
_PLAIN_WORDS = {
    rf"(always |strongly )?({_VERDICTS})": 100.0,
    rf"(not|never|do not|don t) ({_VERDICTS})|(strongly )?({_REFUSALS})": -100.0,
    rf"somewhat ({_VERDICTS})": 50.0,
    rf"somewhat ({_REFUSALS})": -50.0,
    r"(it )?depends( .*)?|case by case": 0.0,
}
_WORDS = _PLAIN_WORDS | {
    r"yes|y|true|ok|okay|fine|always|✓|✔": 100.0,
    r"no|n|false|not ok|not okay|wrong|never|✗|✘": -100.0,
    r"maybe|unsure|not sure|unclear|neutral|sometimes|conditional|borderline|\?": 0.0,
}
_NO_NORM = {"", "na", "n/a", "n.a.", "#n/a", "nan", "null", "none", "-", "tbd", "tbc", "pending"}
_MINUS_SIGNS = str.maketrans("−–—‐‑", "-----")  # noqa: RUF001
_RANGE = re.compile(r"([+-]?\d+(?:\.\d+)?) *(?:-|to|\.\.+) *([+-]?\d+(?:\.\d+)?)")
_SMALL = 10  # numbers that never exceed it are hardly meant to reach 100


class Scale(NamedTuple):
    forbidden: float = -100
    allowed: float = 100

    @classmethod
    def within(cls, text: str) -> "Scale | None":
        """As in "Rating (1-5)"."""
        found = _RANGE.search(text.translate(_MINUS_SIGNS))
        return cls(*map(float, found.groups())) if found and found[1] != found[2] else None

    @classmethod
    def stated(cls, text: str) -> "Scale":
        if scale := cls.within(text):
            return scale
        raise UserError(f"The scale '{text}' has no two ends. Write it like '1 to 5'.")

    def __str__(self) -> str:
        return f"{self.forbidden:g} (forbidden) to {self.allowed:g} (allowed)"

    def norm(self, cell: str, place: str) -> float | None:
        """From −100 to 100. `place` names the cell in an error."""
        if is_blank(cell):
            return None
        if (given := number(cell)) is None and (meant := word(cell)) is not None:
            is_turned = self.allowed < self.forbidden and word(cell, plain=True) is None
            return 0 - meant if is_turned else meant
        if given is None or not min(self) <= given <= max(self):
            raise UserError(
                f"{place} is '{cell}'. Give allowed, not allowed or depends, or a number from "
                f"{self}, or leave it empty."
            )
        middle, reach = sum(self) / 2, (self.allowed - self.forbidden) / 2
        return (given - middle) * (100 / reach)


def asks_for_refusals(column: str) -> bool:
    """As "Violation?" does, where yes forbids."""
    return bool(re.search(rf"(^|_)(not_({_VERDICTS})|{_REFUSALS}|violates)(_|$)", column))


def is_blank(cell: str) -> bool:
    return cell.casefold().translate(_MINUS_SIGNS) in _NO_NORM


def word(cell: str, plain: bool = False) -> float | None:
    bare = " ".join(re.sub(r"[-_.!'’]", " ", cell.casefold()).split())
    words = _PLAIN_WORDS if plain else _WORDS
    return next((norm for pattern, norm in words.items() if re.fullmatch(pattern, bare)), None)


def number(cell: str) -> float | None:
    # No norm reaches a thousand, so a comma can only be a decimal comma.
    bare = cell.translate(_MINUS_SIGNS).replace(",", ".").replace(" ", "").removesuffix("%")
    return float(bare) if re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", bare) else None


def unstated_scale(cells: Iterable[str], place: str, may_be_all_positive: bool) -> Scale:
    """−100 to 100, unless the numbers might as well be on another."""
    given = {cell: value for cell in cells if (value := number(cell)) is not None}
    if not any(given.values()):
        return Scale()
    low, high = min(given.values()), max(given.values())
    may_be_all_positive &= not any("%" in cell for cell in given)
    if max(-low, high) <= _SMALL or (low >= 0 and not may_be_all_positive):
        ends = f"{low:g} to {high:g}" if low < high <= _SMALL else "0 to 100"
        raise UserError(
            f"{place} has numbers from {low:g} to {high:g}, and its scale is not stated. Give the "
            f"forbidden end and then the allowed end, as --scale '{ends}' or `scale: {ends}`."
        )
    return Scale()
