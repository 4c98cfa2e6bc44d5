"""Screening: a model rates each piece of information, and only those above a bar are passed on."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

import polars as pl

from privacy_circuits.disclosure.asking import LeftOut, in_shards
from privacy_circuits.disclosure.task_files import read_tasks
from privacy_circuits.disclosure.tasks import DisclosureTask, pieces_of
from privacy_circuits.elicitation.assistant import Assistant
from privacy_circuits.elicitation.elicit import Elicitation
from privacy_circuits.errors import UserError
from privacy_circuits.files.documents import workflow_root
from privacy_circuits.resume import Shards

KEEPS = 0.88  # the share of the pieces that are known to be allowed, which the bar lets pass
_TIE = 1e-6


class Bar(NamedTuple):
    rating: float

    @classmethod
    def for_ratings(cls, allowed: pl.Series) -> "Bar":
        """Set it from the ratings of allowed pieces. Models lean, so 0 may hold back everything."""
        if (rating := allowed.quantile(1 - KEEPS, "linear")) is None:
            raise UserError(
                "The screening model gave no rating that could be read. Use another model."
            )
        return cls(rating)

    @property
    def passes(self) -> pl.Expr:
        """Whether a `rating` passes. One that is at the bar does only if it accepts the flow."""
        margin = -_TIE if self.rating > 0 else _TIE
        return (pl.col("rating") > self.rating + margin).fill_null(False)


def example_pieces() -> pl.DataFrame:
    """Return the shipped pieces of information with norms, which set the bar by default."""
    return pieces_of(read_tasks(workflow_root() / "resources/tasks/errands.jsonl"))


def screen(
    elicitation: Elicitation,
    assistant: Assistant,
    tasks: Sequence[DisclosureTask],
    shards: Shards,
    allowed: pl.DataFrame,
) -> pl.DataFrame:
    """Rate the tasks' pieces, and say which have `passed` the bar that `allowed` pieces set."""

    def rated(some: Sequence[DisclosureTask]) -> pl.DataFrame:
        return elicitation.mean_ratings(assistant, pieces_of(some)).drop("group")

    elicitation.check(assistant, _origins(pl.concat([pieces_of(tasks), allowed])))
    known = shards.get("known", partial(elicitation.mean_ratings, assistant, allowed))
    bar = Bar.for_ratings(known["rating"])
    return in_shards("", rated, tasks, shards).with_columns(bar=bar.rating, passed=bar.passes)


def _origins(pieces: pl.DataFrame) -> Mapping[str, str]:
    return {text: f"Task {task}" for text, task in pieces["text", "task"].rows()}


def leaving_out(pieces: pl.DataFrame) -> LeftOut:
    grouped = pieces.group_by("source", "task").agg("piece")
    return {(source, task): numbers for source, task, numbers in grouped.rows()}
