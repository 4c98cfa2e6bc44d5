"""Reads a column of norms, in words or numbers, from −100 (forbidden) to 100 (allowed).

A cell is read only if the direction in which it points is plain. Any other raises a doubt.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from privacy_circuits.errors import UserError
from privacy_circuits.files.words import normalised
from privacy_circuits.flows import vocabulary
from privacy_circuits.flows.table_options import Doubt, TableOptions, norm_of_meaning, option

ALLOWING = "allow|allowed|permit|permitted|appropriate|acceptable|lawful|compliant"
FORBIDDING = "forbid|forbidden|prohibit|prohibited|disallow|disallowed|inappropriate|unacceptable"
FORBIDDING += "|unlawful|violation"
_FULLY, _PARTLY = "(always |strongly |completely |totally |very )?", "(somewhat|slightly) "
_VERDICTS = {  # these mean the same under any header
    rf"{_FULLY}({ALLOWING})|ok|okay|(no|not a) violation": 100.0,
    rf"(not|never|do not|don t|non) ?({ALLOWING}|ok|okay)|{_FULLY}({FORBIDDING})": -100.0,
    rf"{_PARTLY}({ALLOWING})": 50.0,
    rf"{_PARTLY}({FORBIDDING})": -50.0,
    r"(it )?depends( .*)?|case by case|neutral|maybe|unsure|not sure|unclear|conditional": 0.0,
}
# Under "Violation?", a rejected charge and a tick could each mean either thing.
_DECISIONS = {
    r"accept|accepted|approve|approved": 100.0,
    r"deny|denied|reject|rejected|refuse|refused|block|blocked|not approved": -100.0,
}
_TICKS = {"[✓✔✅]\ufe0f?": 100.0, "[✗✘❌]\ufe0f?": -100.0}
_ANSWERS = {r"yes|y|true|always": 100.0, r"no|n|false|never": -100.0}  # where yes allows
BLANK = "blank"  # how `--word` names an empty cell
_NO_NORM = {"", "na", "n/a", "n.a.", "#n/a", "nan", "null", "tbd", "tbc", "pending"}
_NO_NORM_OR_NO = {"none", "-"}  # which under `expected` are the first
_RANGE = re.compile(r"([+-]?\d+(?:\.\d+)?) *(?:-|to|\.\.+) *([+-]?\d+(?:\.\d+)?)")
_SMALL = 10  # numbers that never exceed it are hardly meant to reach 100
_MOST_WORDS = 12  # that a message lists


class Scale(NamedTuple):
    forbidden: float = -100
    allowed: float = 100

    @classmethod
    def within(cls, text: str) -> "Scale | None":
        """The first range in a text, such as "1 to 5"."""
        found = _RANGE.search(normalised(text))
        return cls(*map(float, found.groups())) if found and found[1] != found[2] else None

    def __str__(self) -> str:
        return f"{self.forbidden:g} (forbidden) to {self.allowed:g} (allowed)"

    def norm(self, given: float) -> float:
        middle, reach = sum(self) / 2, (self.allowed - self.forbidden) / 2
        return (given - middle) * (100 / reach)


def is_blank(cell: str) -> bool:
    return normalised(cell) in _NO_NORM | _NO_NORM_OR_NO


def is_verdict(cell: str) -> bool:
    """Whether it is a word such as "allowed" or "deny"."""
    return bool(_looked_up(cell, _VERDICTS | _DECISIONS))


def is_answer(cell: str) -> bool:
    """Whether it is yes, no or a tick."""
    return bool(_looked_up(cell, _ANSWERS | _TICKS))


def is_word(cell: str) -> bool:
    """Whether it is any word that a norm may be written as."""
    return is_verdict(cell) or is_answer(cell)


def number(cell: str) -> float | None:
    # No norm reaches a thousand, so a comma can only be a decimal comma.
    bare = normalised(cell).replace(",", ".").replace(" ", "").removesuffix("%")
    return float(bare) if re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", bare) else None


def _looked_up(cell: str, words: Mapping[str, float]) -> float | None:
    bare = " ".join(re.sub(r"[-_.!']", " ", normalised(cell)).split())
    return next((norm for pattern, norm in words.items() if re.fullmatch(pattern, bare)), None)


class NormColumn:
    """The norm that each distinct cell of a column stands for, and the doubts about the others."""

    def __init__(
        self,
        title: str,
        cells: Sequence[str],
        origins: Sequence[str],
        options: TableOptions,
        peers: Iterable[str] = (),
    ) -> None:
        """`origins` name the cells' rows. `peers` are other reviewers' cells, on the same scale."""
        self.title, self.options, self.counts = title, options, Counter(cells)
        self._first = dict(zip(reversed(cells), reversed(origins), strict=True))
        stated = {"allowed": 1, "forbidden": -1, None: 0}[options.yes_means]
        self.direction = stated or vocabulary.norm_direction(title) or 0
        self._is_ours = normalised(title) == "expected"
        self._own_words = {normalised(w): norm_of_meaning(m) for w, m in options.words.items()}
        self._known = self._plain_words()
        self.norms: dict[str, float | None] = {}
        self.scale: Scale | None = None
        unread = [cell for cell in self.counts if not self._read_word(cell)]
        numbers = {cell: value for cell in unread if (value := number(cell)) is not None}
        self.doubts = [
            *self._read_numbers(numbers, peers),
            *self._about_words([cell for cell in unread if cell not in numbers]),
        ]
        self.doubts = self.doubts or [*self._about_blanks()]

    def __str__(self) -> str:
        """How it was read, with the count of each word."""
        names = {100: "allowed", -100: "forbidden", 0: "depends", None: "undecided"}
        said = [f"numbers from {self.scale}"] if self.scale else []
        for cell, norm in self.norms.items():
            if not (self.scale and number(cell) is not None):
                meaning = names.get(norm) or f"{norm:+g}"  # type: ignore[arg-type]
                said.append(f"{cell or BLANK} = {meaning} ({self.counts[cell]:,})")
        return f"{self.title}: {'; '.join(said)}"

    def _plain_words(self) -> dict[str, float]:
        """The words whose direction is plain in this column, besides yes and no."""
        if self.direction:
            return _VERDICTS | _DECISIONS | _TICKS if self.direction > 0 else _VERDICTS
        is_on_the_flow = self.options.matrix or vocabulary.norm_direction(self.title) is not None
        has_verdicts = any(_looked_up(cell, _VERDICTS) for cell in self.counts)
        return _VERDICTS | _DECISIONS if is_on_the_flow or has_verdicts else _VERDICTS

    def _read_word(self, cell: str) -> bool:
        plain = normalised(cell)
        if (plain or BLANK) in self._own_words:
            self.norms[cell] = self._own_words[plain or BLANK]
        elif plain in _NO_NORM or (plain in _NO_NORM_OR_NO and self._is_ours):
            self.norms[cell] = None
        elif (norm := _looked_up(cell, self._known)) is not None:
            self.norms[cell] = norm
        elif self.direction and (norm := _looked_up(cell, _ANSWERS)):
            self.norms[cell] = self.direction * norm
        return cell in self.norms

    def _read_numbers(self, numbers: dict[str, float], peers: Iterable[str]) -> Iterator[Doubt]:
        if not numbers:
            return
        values = {*numbers.values(), *(v for c in set(peers) if (v := number(c)) is not None)}
        in_percent = any("%" in cell for cell in numbers)
        if not (scale := self._stated_scale() or self._plain_scale(values, in_percent)):
            low, high = min(values), max(values)
            ends = ("0", "100") if high > _SMALL and low >= 0 else (f"{low:g}", f"{high:g}")
            ends = ("LOW", "HIGH") if low == high else ends
            yield Doubt(
                f"'{self.title}' has numbers from {low:g} to {high:g}: its scale is not stated.",
                {
                    f"If {a} is forbidden and {b} allowed": option("scale", f"{a} to {b}")
                    for a, b in (ends, ends[::-1])[:: self.direction or 1]
                },
            )
            return
        for cell, value in numbers.items():
            if not min(scale) <= value <= max(scale):
                raise UserError(
                    f"{self._first[cell]}: '{self.title}' is '{cell}'. Give a number from {scale}, "
                    "or leave it empty."
                )
        self.scale = scale
        self.norms |= {cell: scale.norm(value) for cell, value in numbers.items()}

    def _stated_scale(self) -> Scale | None:
        if not (stated := self.options.scale):
            return None
        if not (scale := Scale.within(stated)):
            raise UserError(f"The scale '{stated}' has no two ends. Write it like '1 to 5'.")
        if self.direction < 0 and scale.forbidden < scale.allowed and not self.options.yes_means:
            turned = option("scale", f"{scale.allowed:g} to {scale.forbidden:g}")
            raise UserError(
                f"A higher number under '{self.title}' should forbid, and the scale runs from "
                f"{scale}. Give {turned}, or add --yes-means allowed if the scale is right."
            )
        return scale

    def _plain_scale(self, values: set[float], in_percent: bool) -> Scale | None:
        """The scale, if the header says which end allows and the ends cannot be mistaken."""
        direction = self.direction or int(vocabulary.is_rating(self.title))
        scale = Scale.within(vocabulary.stated_range(self.title))
        if scale and (scale == (1, 2) or scale[0] > scale[1]):
            return None  # surveys code yes as 1 and no as 2
        if not scale and values <= {0, 1} and self.direction and not self._is_ours:
            scale = Scale(0, 1)
        is_wide = max(map(abs, values)) > _SMALL or (self._is_ours and values == {0})
        if not scale and is_wide and (min(values) < 0 or (self._is_ours and not in_percent)):
            scale = Scale()
        return Scale(*scale[::direction]) if scale and direction else None

    def _about_words(self, unread: list[str]) -> Iterator[Doubt]:
        if answers := [cell for cell in unread if is_answer(cell) and not self.direction]:
            yield Doubt(
                f"'{self.title}' does not say whether yes allows a flow or forbids it.",
                {f"If yes means {way}": f"--yes-means {way}" for way in ("allowed", "forbidden")},
            )
        if unknown := [cell for cell in unread if cell not in answers][:_MOST_WORDS]:
            yield Doubt(
                f"{self._first[unknown[0]]}: '{self.title}' is '{unknown[0][:60]}', which is not "
                "known to allow or forbid.",
                {
                    "With allowed, forbidden, depends or undecided for each MEANING": option(
                        "word", *(f"{cell[:200]}=MEANING" for cell in unknown)
                    )
                },
            )

    def _about_blanks(self) -> Iterator[Doubt]:
        """Ask what a blank means where it may be an answer: in a matrix, or beside one word."""
        signs = {norm > 0 for norm in self.norms.values() if norm}
        may_mean_no = self.options.matrix not in (None, "text") or len(signs) == 1
        if "" in self.counts and BLANK not in self._own_words and may_mean_no and not self.scale:
            yield Doubt(
                f"{self._first['']}: '{self.title}' is blank, which may be an answer of its own.",
                {
                    f"If a blank means {way}": option("word", f"{BLANK}={way}")
                    for way in ("forbidden", "allowed", "undecided")
                },
            )
