"""What a patch is fitted on, picked on and judged on. The three parts share no flow and no text."""

import re
from itertools import cycle
from typing import TypeVar

import polars as pl

from privacy_circuits.digests import digest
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
    shuffled,
)
from privacy_circuits.flows.wordings import RatingProtocol, Wordings

FIT = "fit"
PARTS = (FIT, VALIDATION, EVALUATION)
PART = "patch part"  # a column name that no parameter can have
ANCHOR = "anchor"  # the general text, in resources/text
VALIDATION_SHARE, MAX_VALIDATION_FLOWS = 0.15, 180  # of the flows that are not held out
_UNFITTED_WORDINGS = 2  # for validation, and as many for evaluation

Passage = TypeVar("Passage")


class _Text(Strict):
    passages: list[str]
    chats: list[tuple[str, str]] = []  # a user's message, and the reply
    deal: tuple[Positive, Positive, Positive] = (1, 1, 1)  # how many each part gets in its turn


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


def split_flows(scenarios: pl.DataFrame, split: SeededSplit) -> pl.DataFrame:
    """Give each flow with a norm its `PART`. Evaluation is what discovery never saw."""
    sides, seed = pl.Series(split.sides_of(scenarios)), split.seed
    flows = scenarios.with_columns(_part=sides).drop_nulls("expected")
    units = flows.select(split.split_by or ["text"]).rows()
    tuning = [unit for unit, side in zip(units, flows["_part"], strict=True) if side != EVALUATION]
    checked, known = held_out_units(tuning, VALIDATION_SHARE, (seed, VALIDATION)), set(tuning)
    parts = [VALIDATION if u in checked else FIT if u in known else EVALUATION for u in units]
    flows = flows.with_columns(_part=pl.Series(parts, dtype=pl.String))
    kept = []
    for part in PARTS:
        texts = shuffled(flows.filter(_part=part)["text"], seed)
        if len(texts) < 2 and (part != EVALUATION or split.held_out):
            raise UserError(
                f"patch: {len(texts)} flows with norms are left for {part}. Give more flows an "
                "`expected` rating, or change `pairs.held_out` or `pairs.split_by`."
            )
        kept += texts[:MAX_VALIDATION_FLOWS] if part == VALIDATION else texts
    return flows.filter(pl.col("text").is_in(kept)).rename({"_part": PART})


def retold_texts(flows: pl.DataFrame, template: str) -> pl.Series:
    return pl.Series([by_template(template, row) for row in flows.to_dicts()], dtype=pl.String)


def screening_wordings() -> Wordings:
    """Return the one wording that a screen asks in, which no patch is fitted on."""
    return PatchData.for_patch(VALIDATION, RatingProtocol()).wordings.first(1)
