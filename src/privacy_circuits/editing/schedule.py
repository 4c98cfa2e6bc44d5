"""Which lessons each step of a fit teaches.

A step has two passes. One rates some flows. The other takes its turn at answering yes or no,
writing, and staying near the base model on general text; early in the fit it mostly rates more.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from privacy_circuits.editing.gate import OWN
from privacy_circuits.editing.lessons import Lesson, Teacher
from privacy_circuits.editing.mixture import IN_DOUBT, INFOTYPE, SET, WEIGHT
from privacy_circuits.editing.neighbours import Neighbours
from privacy_circuits.flows.sides import ALLOWED, FORBIDDEN

RATING, ANSWERING, TEXT, WRITING = "rating", "answering", "text", "writing"
TURNS = (ANSWERING, WRITING, TEXT, ANSWERING, WRITING)  # of a step's second pass
_RATINGS_FIRST = 0.2  # the share of the steps before any answering or writing
_OWN_IN_PROBES = 6  # how much more often the user's flows are answered and written about


def askable(probe: str, flows: pl.DataFrame) -> pl.DataFrame:
    """Keep the flows that have a clear answer and, for writing, a note to pass on."""
    decided = flows.filter(ALLOWED | FORBIDDEN, ~pl.col(IN_DOUBT))
    return decided.drop_nulls(INFOTYPE) if probe == WRITING else decided


@dataclass(frozen=True)
class Schedule:
    teacher: Teacher
    flows: pl.DataFrame
    orders: tuple[str, ...]  # of a rating's options
    steps: int
    flows_per_pass: int
    seed: int

    @cached_property
    def pools(self) -> dict[str, Neighbours]:
        """The flows that each probe draws on, if it has any. The ratings' come first."""
        more = pl.when(pl.col(SET) == OWN).then(_OWN_IN_PROBES).otherwise(1)
        weighted = self.flows.with_columns(pl.col(WEIGHT) * more)
        asked = {probe: askable(probe, weighted) for probe in (ANSWERING, WRITING)}
        pools = {RATING: self.flows, **asked}
        return {probe: Neighbours(flows) for probe, flows in pools.items() if len(flows)}

    def turn(self, step: int) -> str:
        """Name a step's second pass. Answers and writing build on what the ratings have taught."""
        turn = TURNS[step % len(TURNS)]
        return turn if turn == TEXT or step >= _RATINGS_FIRST * self.steps else RATING

    def lessons(self, step: int) -> Iterator[Lesson]:
        """Yield a step's lessons. The step decides them, so a fit resumes."""
        rng, turn = np.random.default_rng([self.seed, step]), self.turn(step)
        yield self.draw(RATING, rng, step)
        if turn != TEXT:
            yield self.draw(turn if turn in self.pools else RATING, rng, step + 1)

    def draw(self, probe: str, rng: np.random.Generator, turn: int) -> Lesson:
        """Draw one pass. An answer or a letter takes about twice the tokens of a rating."""
        if probe == RATING:
            return self.teacher.rating(*self.to_rate(rng, turn))
        return self.ask(probe, self.pools[probe].flows(self.flows_per_pass // 2, rng), rng)

    def to_rate(self, rng: np.random.Generator, turn: int) -> tuple[pl.DataFrame, str, str]:
        """Draw flows, and one wording, so that they share its tokens. The orders take turns."""
        wording = str(rng.choice(self.teacher.wordings.wordings))
        flows = self.pools[RATING].flows(self.flows_per_pass, rng)
        return flows, wording, self.orders[turn % len(self.orders)]

    def ask(self, probe: str, flows: pl.DataFrame, rng: np.random.Generator) -> Lesson:
        return (self.teacher.answering if probe == ANSWERING else self.teacher.writing)(flows, rng)
