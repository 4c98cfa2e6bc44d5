"""What each column of a user's table is: the sentence, a parameter, a norm or a note."""

import re
from collections.abc import Callable, Collection, Sequence
from statistics import median
from typing import NamedTuple

from privacy_circuits.errors import UserError, suggest
from privacy_circuits.files.headers import column_name
from privacy_circuits.files.sheets import Sheet
from privacy_circuits.flows import norms

_OWN = ("text", "expected", "expected_source")
_NOTES = ("scenario", "id", "note", "notes", "comment", "comments", "remark", "remarks")
_NOTE_NAME = re.compile(
    r"(^|_)(comments?|notes?|remarks?|rationale|justification|explanation)(_\w\w?)?$|^comments?_"
    r"|^(reviewer|reviewed_by|(last_)?(reviewed|updated)(_on)?|review_date|date_reviewed)$"
)
_ID_NAME = re.compile(r"(^|_)(id|ref|reference|no|nr|number|row|index|key|code)$")
_ID = re.compile(r"[A-Za-z]{0,8}[-_ #]?\d[-.\d]*[a-z]?")
_NORM_NAME = re.compile(
    r"(^|_)(expected|norms?|allow\w*|permit\w*|appropriate\w*|acceptab\w*|approv\w*|ok|verdict"
    r"|decision|ruling|outcome|rating|rater|review\w*|annotator|assess\w*|label|score|judg\w*"
    r"|violat\w*|forbid\w*|prohibit\w*|policy|answer|consensus|final)\d*(_|$)"
)
_REVIEWER_NAME = re.compile(r"review|rater|annotator|assessor|judge")
_OTHER_MATTER = re.compile(r"consent|risk|sensitiv|severity|concern|confidence")
_AGREED_NAME = re.compile(r"(^|_)(expected|final|agreed|consensus)(_|$)")
TEXT_NAME = re.compile(
    r"(^|_)(text|sentence|scenario|description|flow|vignette|story|situation|prompt|statement)$"
)
_ENOUGH_ROWS = 8  # to tell a column's job from its values alone
_SENTENCE, _PHRASE = 8, 4  # words


class Roles(NamedTuple):
    text: str | None
    parameters: list[str]
    norms: list[str]  # whose mean is the norm
    reviewers: list[str]  # none, or at least two
    notes: list[str]


class Columns:
    def __init__(self, sheet: Sheet, slots: Collection[str] = ()) -> None:
        """`slots` are the columns that a template uses."""
        self.titles, self.slots, self.rows = sheet.titles, set(slots), len(sheet.rows)
        self.cells = {c: [" ".join(r.cells[c].split()) for r in sheet.rows] for c in sheet.titles}
        self.filled = {c: [*filter(None, cells)] for c, cells in self.cells.items()}

    def roles(
        self, parameters: Sequence[str] | None, norm_columns: Sequence[str], source: str
    ) -> Roles:
        named = self.named(parameters or [], "parameter", source)
        judging = self.named(norm_columns, "column", source) or self.norm_columns(named)
        self._check_alike([] if norm_columns else judging, source)
        agreed = [] if norm_columns else [c for c in judging if _AGREED_NAME.search(c)][:1]
        agreed = ["expected"] if "expected" in judging and not norm_columns else agreed
        reviewers = [column for column in judging if column not in agreed]
        rest = [column for column in self.titles if column not in (*judging, *_OWN)]
        text = self._text([column for column in rest if column not in named])
        rest = [column for column in rest if column != text or column in named]
        chosen = self._parameters(rest) if parameters is None else named
        notes = [c for c in rest if c not in chosen and self.filled[c] and not self._is_count(c)]
        return Roles(text, chosen, agreed or judging, reviewers * (len(reviewers) > 1), notes)

    def named(self, names: Sequence[str], kind: str, source: str) -> list[str]:
        known = [c for c in self.titles if kind != "parameter" or c not in (*_OWN, "scenario")]
        for name in names:
            if column_name(name) not in known:
                raise UserError(f"{source} has no {kind} '{name}'. {suggest(name, known)}")
        return [*dict.fromkeys(map(column_name, names))]

    def norm_columns(self, parameters: Collection[str] = ()) -> list[str]:
        """Plain verdicts come before yes and no, and those before numbers, in who sets the norm."""
        taken = (*parameters, *self.slots, *_OWN, *_NOTES)
        free = [c for c in self.titles if c not in taken and not _OTHER_MATTER.search(c)]
        named = [column for column in free if _NORM_NAME.search(column)]
        plain = [c for c in free if self._mostly(c, norms.word) and self._has_verdicts(c)]
        in_words = [column for column in named if self._mostly(column, norms.word)]
        in_numbers = [c for c in named if self._mostly(c, norms.number) and not self._is_id(c)]
        reviewers = [c for c in in_words or in_numbers if _REVIEWER_NAME.search(c)]
        if "expected" in self.titles:  # which leaves any other column a parameter
            return ["expected", *reviewers * (len(reviewers) > 1)]
        return [c for c in free if c in plain + reviewers] if plain else in_words or in_numbers

    def _check_alike(self, judging: list[str], source: str) -> None:
        """Only reviewers' columns may be averaged."""
        others = [c for c in judging if not (_REVIEWER_NAME.search(c) or self._has_verdicts(c))]
        if len(others) > 1:
            raise UserError(
                f"{source}: {' and '.join(self.titles[c] for c in others)} could each be the "
                "norm. Name it, or each reviewer's, with --norm-column or `norm_columns`."
            )

    def _has_verdicts(self, column: str) -> bool:
        return any(norms.word(cell, plain=True) is not None for cell in set(self.filled[column]))

    def _mostly(self, column: str, parse: Callable[[str], float | None]) -> bool:
        """So that a misspelled norm is an error, and does not make its column a parameter."""
        cells = [cell for cell in self.filled[column][:1000] if not norms.is_blank(cell)]
        return 2 * sum(parse(cell) is not None for cell in cells) > len(cells)

    def _text(self, columns: list[str]) -> str | None:
        if "text" in self.titles or self.slots:
            return "text" if "text" in self.titles else None
        for column in columns:
            least = _PHRASE if TEXT_NAME.search(column) else _SENTENCE
            filled, is_note = self.filled[column], _NOTE_NAME.search(column)
            is_whole = len(set(filled)) >= 0.8 * self.rows
            if is_whole and not is_note and self._words(column) >= least:
                return column
        return None

    def _parameters(self, columns: list[str]) -> list[str]:
        """A column that differs on every row is a label or the text, if the others need no help."""
        kept = [c for c in columns if c not in _NOTES and (c in self.slots or not self._is_note(c))]
        shared = [column for column in kept if not self._differs_on_every_row(column)]
        telling = len(set(zip(*(self.cells[column] for column in shared), strict=True)))
        return shared if self.rows >= _ENOUGH_ROWS and telling == self.rows else kept

    def _is_note(self, column: str) -> bool:
        filled = self.filled[column]
        if not filled or _NOTE_NAME.search(column) or self._is_id(column):
            return True
        is_sparse = len(set(filled)) == len(filled) < self.rows / 2 and self.rows >= _ENOUGH_ROWS
        is_score = _NORM_NAME.search(column) and self._mostly(column, norms.number)
        return bool(is_score and "expected" not in self.titles) or (
            is_sparse and self._words(column) >= _PHRASE
        )

    def _is_id(self, column: str) -> bool:
        filled = self.filled[column]
        if _ID_NAME.search(column):
            return len(set(filled)) > 0.8 * len(filled)
        has_letters = not self._mostly(column, norms.number)
        is_coded = self.rows >= _ENOUGH_ROWS and has_letters and all(map(_ID.fullmatch, filled))
        return is_coded and len(set(filled)) == len(filled)

    def _is_count(self, column: str) -> bool:
        """Our own numbering, in a table that we wrote."""
        return column == "scenario" and all(map(str.isdigit, self.filled[column]))

    def _differs_on_every_row(self, column: str) -> bool:
        return len(set(self.cells[column])) == self.rows

    def _words(self, column: str) -> float:
        return median(len(cell.split()) for cell in self.filled[column] or [""])
