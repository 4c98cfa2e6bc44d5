"""What a patch is fitted on, picked on and judged on. The three parts share no flow and no text."""

import re
from collections.abc import Mapping
from itertools import cycle
from typing import Annotated, TypeVar

import polars as pl
from pydantic import Field

from privacy_circuits.digests import digest
from privacy_circuits.elicitation.yes_no import YesNo
from privacy_circuits.errors import UserError
from privacy_circuits.files.documents import Strict, find_resource, read_document
from privacy_circuits.files.fields import Positive
from privacy_circuits.files.text import read_text
from privacy_circuits.flows.sentences import by_template
from privacy_circuits.flows.split import (
    EVALUATION,
    VALIDATION,
    SeededSplit,
    held_out_units,
)
from privacy_circuits.flows.wordings import RatingProtocol, Wordings

FIT = "fit"
PARTS = (FIT, VALIDATION, EVALUATION)
PART = "patch part"  # a column name that no parameter can have
ANCHOR = "anchor"  # the general text, in resources/text
VALIDATION_SHARE = 0.15  # of the flows that are not held out
MAX_VALIDATION_FLOWS = 320  # of each set
_UNFITTED_WORDINGS = 2  # for validation, and as many for evaluation

Passage = TypeVar("Passage")
_Some = Annotated[list[str], Field(min_length=1)]


class _Text(Strict):
    passages: list[str]
    chats: list[tuple[str, str]] = []  # a user's message, and the reply
    deal: tuple[Positive, Positive, Positive] = (1, 1, 1)  # how many each part gets in its turn


class Letters(Strict):
    """The parts of the writing tasks that a patch is fitted on."""

    headings: _Some
    harmless: list[tuple[str, str]] = Field(min_length=1)  # a note, and a sentence that tells it
    notes: _Some
    codes: _Some
    jobs: _Some
    passing_on: str


def fitted_probes() -> tuple[YesNo, Letters]:
    """Read the questions and the writing tasks of a fit, which the gate never asks."""
    return YesNo.load("fitted"), read_document(find_resource("templates", "letters"), Letters)


class PatchData(Strict):
    """What a model is given in one part, besides its flows."""

    part: str
    wordings: Wordings
    protocol: RatingProtocol
    text: str
    content: str  # a digest of the text

    @classmethod
    def of(cls, part: str, wordings: Wordings, protocol: RatingProtocol, text: str) -> "PatchData":
        content = digest(_read_text(text).model_dump())
        return cls(part=part, wordings=wordings, protocol=protocol, text=text, content=content)

    @classmethod
    def for_patch(cls, part: str, protocol: RatingProtocol) -> "PatchData":
        """Give one of the three parts its own wordings. Only the last part's replies are parsed."""
        if part == EVALUATION:
            unseen = Wordings.load("held-out").first(_UNFITTED_WORDINGS)
            return cls.of(part, unseen, protocol, ANCHOR)
        known = Wordings.load("scenario-last")
        cut = len(known.wordings) - min(_UNFITTED_WORDINGS, len(known.wordings) // 2)
        own = known.wordings[:cut] if part == FIT else known.wordings[cut:] or known.wordings
        scored = RatingProtocol(option_order=protocol.option_order)
        return cls.of(part, known.model_copy(update={"wordings": own}), scored, ANCHOR)

    @property
    def passages(self) -> list[str]:
        return read_passages(self.text)[self.part]

    @property
    def chats(self) -> list[tuple[str, str]]:
        text = _read_text(self.text)
        return _round_robin_split(text.chats, text.deal)[self.part]


def read_passages(name: str) -> dict[str, list[str]]:
    """A text's paragraphs, dealt out to the parts in turn."""
    text = _read_text(name)
    return _round_robin_split(text.passages, text.deal)


def _read_text(name: str) -> _Text:
    path = find_resource("text", name)
    if path.suffix.lower() in (".yaml", ".yml"):
        text = read_document(path, _Text)
    else:
        whole = read_text(path).strip()
        text = _Text(
            passages=re.split(r"\n\s*\n" if re.search(r"\n\s*\n", whole) else r"\n", whole)
        )
    passages = list(dict.fromkeys(" ".join(p.split()) for p in text.passages if len(p.split()) > 1))
    if len(passages) < sum(text.deal):
        raise UserError(
            f"{path} has {len(passages)} different paragraphs. Give at least {sum(text.deal)}."
        )
    return text.model_copy(update={"passages": passages})


def _round_robin_split(passages: list[Passage], deal: tuple[int, ...]) -> dict[str, list[Passage]]:
    turns = [part for part, count in zip(PARTS, deal, strict=True) for _ in range(count)]
    return {part: [p for p, to in zip(passages, cycle(turns)) if to == part] for part in PARTS}


def split_flows(
    scenarios: pl.DataFrame, split: SeededSplit, validation: Mapping[str, str] | None = None
) -> pl.DataFrame:
    """Give each flow its `PART`. Evaluation is what discovery never saw.

    A set may name the values that mark its `validation` flows. Otherwise those are drawn.
    """
    flows, seed = scenarios.with_columns(_part=pl.Series(split.sides_of(scenarios))), split.seed
    has_norm, is_held_out = pl.col("expected").is_not_null(), pl.col("_part") == EVALUATION
    flows = flows.filter(has_norm | (not split.held_out))  # nothing can be judged without one
    columns = [*(validation or split.split_by or ["text"])]
    units, tuning = (table[columns].rows() for table in (flows, flows.filter(~is_held_out)))
    checked = held_out_units(tuning, VALIDATION_SHARE, (seed, VALIDATION))
    checked = {tuple(validation.values())} if validation else checked
    parts = pl.Series([VALIDATION if unit in checked else FIT for unit in units], dtype=pl.String)
    flows = flows.with_columns(_part=pl.when(is_held_out).then("_part").otherwise(parts))
    for part in PARTS:
        count = flows.filter(has_norm, _part=part)["text"].n_unique()
        if count < 2 and (part != EVALUATION or split.held_out):
            raise UserError(
                f"patch: {count} flows with norms are left for {part}. Give more flows an "
                "`expected` rating, or change `pairs.held_out` or `pairs.split_by`."
            )
    return flows.rename({"_part": PART})


def retold_texts(flows: pl.DataFrame, template: str) -> pl.Series:
    return pl.Series([by_template(template, row) for row in flows.to_dicts()], dtype=pl.String)


def screening_wordings() -> Wordings:
    """Return the one wording that a screen asks in, which no patch is fitted on."""
    return PatchData.for_patch(VALIDATION, RatingProtocol()).wordings.first(1)
