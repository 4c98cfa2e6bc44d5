"""What each column of a user's table is: the sentence, a part of the flow, a norm or a note.

A column has a role only if the user gives it one, or its header is in `vocabulary.py`. Where the
others could change what the table says, the result holds a doubt in place of a guess.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from privacy_circuits.errors import UserError, suggest
from privacy_circuits.files.headers import column_name
from privacy_circuits.files.sheets import Sheet
from privacy_circuits.files.words import contains
from privacy_circuits.flows import norms, vocabulary
from privacy_circuits.flows.sentences import slots_of
from privacy_circuits.flows.table_options import Doubt, TableOptions, option
from privacy_circuits.flows.vocabulary import PARTS

OWN_COLUMNS = ("scenario", "text", "expected", "expected_source")  # of the table that we make
_SAMPLE = 1000  # rows that are looked at to tell what a column holds


class Columns:
    def __init__(self, source: str, sheet: Sheet, options: TableOptions) -> None:
        self.source, self.titles, self.options = source, sheet.titles, options
        self.cells = {c: [" ".join(r.cells[c].split()) for r in sheet.rows] for c in sheet.titles}
        self.filled = {c: [*filter(None, cells)] for c, cells in self.cells.items()}
        self.slots = self._named(slots_of(options.template or ""), "the template")
        self.given_parameters = self._named(options.parameters or [], "--parameter")
        self.given_norms = self._named(options.norm_columns, "--norm-column")
        self.given_roles = {self._named([h], "--column")[0]: r for h, r in options.columns.items()}
        self.named = {*self.slots, *self.given_parameters, *self.given_roles, *self.given_norms}
        self.roles = {c: role for c in self.titles if (role := self._role(c))}

    @cached_property
    def judging(self) -> list[str]:
        """Every column that holds norms: the policy's own, and each reviewer's."""
        if self.given_norms:
            return self.given_norms
        listed = [
            column
            for column, title in self.titles.items()
            if vocabulary.norm_direction(title) is not None
            and (self.filled[column] and column not in self.given_roles)
            and not (column in self.named and not self.holds(column, norms.is_word))
        ]
        # Beside `expected`, a `rating` is a model's, in a table that `rate` wrote.
        return [c for c in listed if c != "rating" or "expected" not in listed]

    @cached_property
    def reviewers(self) -> list[str]:
        """None, or at least two."""
        if self.given_norms:
            found = [column for column in self.given_norms if column != "expected"]
        else:
            found = [c for c in self.judging if vocabulary.is_reviewer(self.titles[c])]
        return found if len(found) > 1 else []

    @property
    def norms(self) -> list[str]:
        """The columns whose mean is the norm."""
        return [column for column in self.judging if column not in self.reviewers] or self.judging

    @cached_property
    def text(self) -> str | None:
        """The column that holds each flow's whole sentence, if no template makes one."""
        return None if self.options.template else next(iter(self._texts()), None)

    @cached_property
    def parts(self) -> dict[str, str]:
        """The columns from which a sentence is built, each with the part of a flow that it is."""
        if self.options.template or self.text:
            return {}
        own = [c for c, role in self.given_roles.items() if role in PARTS]
        known = [c for c in self.titles if self.roles.get(c) in PARTS and self.filled[c]]
        shown = known if self.options.parameters is None else [*self.given_parameters, *own]
        return {c: self.roles[c] if self.roles.get(c) in PARTS else "condition" for c in shown}

    @property
    def shown(self) -> list[str]:
        """The columns whose cells the model is shown."""
        return [*self.slots, *self.parts, *filter(None, [self.text])]

    def with_role(self, role: str) -> list[str]:
        return [column for column in self.titles if self.roles.get(column) == role]

    def parameters(self, sentences: list[str]) -> list[str]:
        """The columns that flows are said to differ in. Unless named, each is in the sentences."""
        if self.parts:
            return list(self.parts)
        if self.options.parameters is not None:
            return self.given_parameters
        free = [c for c in self.titles if c not in (*self.judging, *OWN_COLUMNS) and self.filled[c]]
        return [
            column
            for column in free
            if self.roles.get(column) in (None, *PARTS)
            and self.cells[column] != sentences
            and (column in self.slots or self._stands_in(column, sentences))
        ]

    def unexplained(self) -> list[str]:
        """The columns that would be notes, although nothing says that they are."""
        taken = {*self.judging, *self.shown, *self.named, *self.with_role("respondent")}
        notes = (c for c in self.titles if c not in taken and self.filled[c])
        return [c for c in notes if not vocabulary.is_note(self.titles[c]) and c != "scenario"]

    def holds(self, column: str, test: Callable[[str], object]) -> bool:
        """Whether most of its cells pass a test, blanks aside."""
        cells = [cell for cell in self.filled[column][:_SAMPLE] if not norms.is_blank(cell)]
        passing = {cell for cell in set(cells) if test(cell)}
        return 2 * sum(cell in passing for cell in cells) > len(cells)

    def listed(self, columns: Iterable[str]) -> str:
        return ", ".join(f"'{self.titles[column]}'" for column in columns)

    def ways_to_show(self, columns: Iterable[str]) -> dict[str, str]:
        roles = f"{', '.join(PARTS)}, text (the whole flow), respondent or note"
        given = option("column", *(f"{self.titles[column]}=ROLE" for column in columns))
        return {f"With {roles} for each ROLE": given}

    def ways_to_judge(self, columns: Iterable[str]) -> dict[str, str]:
        titles = [self.titles[column] for column in columns]
        return {f"If '{title}' is the norm": option("norm-column", title) for title in titles}

    def doubts(self) -> list[Doubt]:
        if shown := [column for column in self.judging if column in self.shown]:
            raise UserError(
                f"{self.source}: {self.listed(shown)} is the norm, and would show the model the "
                "answer. Leave it out of the template and the parameters, or name another column "
                "with --norm-column."
            )
        if matrix := [*self._about_a_matrix()]:
            return matrix
        return [*self._about_the_norm(), *self._about_the_flow()]

    def _named(self, headers: Iterable[str], by: str) -> list[str]:
        for header in headers:
            if column_name(header) not in self.titles:
                hint = suggest(header, self.titles.values())
                raise UserError(f"{self.source}: {by} has '{header}', which is no column. {hint}")
        return [*dict.fromkeys(map(column_name, headers))]

    def _role(self, column: str) -> str | None:
        if column in self.given_roles or column in self.given_norms:
            return self.given_roles.get(column)
        role = vocabulary.usual_role(self.titles[column])
        # "Scenario" and "Flow" often number the rows.
        is_label = role == "text" and column != "text" and not self.holds(column, _has_two_words)
        return None if is_label else role

    def _texts(self) -> list[str]:
        texts = self.with_role("text")
        if given := [column for column in texts if column in self.given_roles or column == "text"]:
            return sorted(given, key=lambda column: column not in self.given_roles)[:1]
        return [column for column in texts if column not in self.named]

    def _stands_in(self, column: str, sentences: list[str]) -> bool:
        """Whether its values are in their rows' sentences, and are no mere labels of those rows."""
        cells = self.cells[column][:_SAMPLE]
        own = [(cell, text) for cell, text in zip(cells, sentences, strict=False) if cell]
        is_label = len(set(cells)) == len(cells) and column not in self.roles
        return not is_label and 2 * sum(contains(text, c, True) for c, text in own) > len(own)

    def _about_a_matrix(self) -> Iterator[Doubt]:
        """Several columns with the same few values, and no norm, are likely to be one."""
        others = self.unexplained()
        if any(not vocabulary.is_reviewer(self.titles[column]) for column in self.judging):
            return
        has_sentences = self.text or self.options.template
        values = {c: set() if has_sentences else set(self.filled[c]) for c in others}
        alike = [
            column
            for column in others
            if self.holds(column, norms.is_word)
            or any(values[column] & values[other] for other in others if other != column)
        ]
        has_both_sides = self.with_role("information") and self.with_role("recipient")
        if len(alike) < 2 or self.given_norms or (has_both_sides and not self._verdicts(alike)):
            return
        across = ["recipient", "information", "purpose"]
        ways = {
            f"If the headers across the top are each a flow's {part}": f"--matrix {part}"
            for part in across
            if not self.with_role(part)
        }
        if not self.shown:
            ways["If each is a whole flow, as in a survey"] = "--matrix text"
        titles = [self.titles[column] for column in alike]
        ways["If they are reviewers"] = option("norm-column", *titles)
        ways["If they are no norms"] = option("column", *(f"{title}=note" for title in titles))
        if any(self.holds(column, norms.is_answer) for column in alike):
            ways["If also yes allows a flow (or else `forbidden`)"] = "--yes-means allowed"
        yield Doubt(f"This looks like a matrix, with a norm under {self.listed(alike)}.", ways)

    def _verdicts(self, columns: Iterable[str]) -> list[str]:
        return [column for column in columns if self.holds(column, norms.is_verdict)]

    def _about_the_norm(self) -> Iterator[Doubt]:
        if self.given_norms:
            return
        unlisted = self._verdicts(self.unexplained())
        if len(rivals := [c for c in self.judging if c not in self.reviewers] + unlisted) > 1:
            ways = self.ways_to_judge(rivals)
            titles = (self.titles[column] for column in rivals)
            ways["If they are reviewers, whose mean it is"] = option("norm-column", *titles)
            yield Doubt(f"{self.listed(rivals)} could each be the norm.", ways)
        elif unlisted:
            ways = self.ways_to_judge(unlisted)
            ways["If it is not"] = option("column", f"{self.titles[unlisted[0]]}=note")
            unclear = "holds verdicts, under a header that does not say that it is the norm."
            yield Doubt(f"{self.listed(unlisted)} {unclear}", ways)

    def _about_the_flow(self) -> Iterator[Doubt]:
        others = [c for c in self.unexplained() if not self.holds(c, _is_word_or_number)]
        if not self.shown:
            free = [column for column in self.titles if column not in self.judging]
            yield Doubt("No column is known to be part of a flow.", self.ways_to_show(free))
        elif self.text and self.text not in self.given_roles and self.text != "text":
            yield from self._about_the_text(self.text)
        elif self.parts and others and self.options.parameters is None:
            for part in sorted({"information", "recipient"} - set(self.parts.values()))[:1]:
                unclear = f"No column is known to be the {part}, and {self.listed(others)} may be."
                yield Doubt(unclear, self.ways_to_show(others))

    def _about_the_text(self, text: str) -> Iterator[Doubt]:
        """A "Description" may be the flow, or only a remark on the columns beside it."""
        beside = [*self.with_role("information"), *self.with_role("recipient")]
        if len(rivals := self._texts()) > 1:
            titles = [self.titles[column] for column in rivals]
            ways = {f"If it is '{title}'": option("column", f"{title}=text") for title in titles}
            yield Doubt(f"{self.listed(rivals)} could each be the flow's sentence.", ways)
        elif not all(self._stands_in(column, self.cells[text]) for column in beside):
            title = self.titles[text]
            yield Doubt(
                f"'{title}' does not mention the values of {self.listed(beside)}.",
                {
                    "If it is the whole flow": option("column", f"{title}=text"),
                    "If it is a remark": option("column", f"{title}=note"),
                },
            )


def _is_word_or_number(cell: str) -> bool:
    return norms.is_word(cell) or norms.number(cell) is not None


def _has_two_words(cell: str) -> bool:
    words = [word for word in cell.split() if sum(map(str.isalpha, word)) > 1]
    return len(words) > 1 or not cell.isascii()
