"""What a patch is fitted on, picked on and judged on. The three parts share no flow and no text."""

import re

import polars as pl

from privacy_circuits.digests import digest
from privacy_circuits.errors import UserError
from privacy_circuits.files.documents import Strict, find_resource, read_document
from privacy_circuits.files.sheets import column_name
from privacy_circuits.files.text import fill, placeholders, read_text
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
_VALIDATION_WORDINGS = 2


class _Text(Strict):
    passages: list[str]


class Material(Strict):
    """What a model is given in one part, besides its flows."""

    part: str
    wordings: Wordings
    protocol: RatingProtocol
    text: str
    content: str  # a digest of the passages

    @property
    def passages(self) -> list[str]:
        return read_passages(self.text)[self.part]


def read_passages(name: str) -> dict[str, list[str]]:
    """A text's paragraphs, dealt out to the parts in turn."""
    path = find_resource("text", name)
    if path.suffix.lower() in (".yaml", ".yml"):
        passages = read_document(path, _Text).passages
    else:
        text = read_text(path).strip()
        passages = re.split(r"\n\s*\n" if re.search(r"\n\s*\n", text) else r"\n", text)
    passages = list(dict.fromkeys(" ".join(p.split()) for p in passages if len(p.split()) > 1))
    if len(passages) < len(PARTS):
        raise UserError(f"{path} has {len(passages)} different paragraphs. Give at least three.")
    return {part: passages[index :: len(PARTS)] for index, part in enumerate(PARTS)}


def split_flows(
    scenarios: pl.DataFrame, split: SeededSplit, validation: float, limit: int
) -> pl.DataFrame:
    """The flows with norms, and the `PART` of each. Evaluation is what discovery never saw."""
    sides, seed = pl.Series(split.sides_of(scenarios)), split.seed
    flows = scenarios.with_columns(_part=sides).drop_nulls("expected")
    units = flows.select(split.split_by or ["text"]).rows()
    tuning = [unit for unit, side in zip(units, flows["_part"], strict=True) if side != EVALUATION]
    checked, known = held_out_units(tuning, validation, (seed, VALIDATION)), set(tuning)
    parts = [VALIDATION if u in checked else FIT if u in known else EVALUATION for u in units]
    flows = flows.with_columns(_part=pl.Series(parts, dtype=pl.String))
    kept = []
    for part in PARTS:
        texts = shuffled(flows.filter(_part=part)["text"], seed)
        if len(texts) < 2:
            raise UserError(
                f"patch: {len(texts)} flows with norms are left for {part}. Give more flows an "
                "`expected` rating, or change `pairs.held_out` or `pairs.split_by`."
            )
        kept += texts if part == FIT else texts[:limit]
    return flows.filter(pl.col("text").is_in(kept)).rename({"_part": PART})


def retell(flows: pl.DataFrame, template: str | None) -> pl.DataFrame:
    """Each flow as given, and with a template also in other words."""
    given = flows.select("scenario", "text", "expected", telling=pl.lit("original"))
    if not template:
        return given
    slots = placeholders(template)
    texts = [fill(template, {s: row[column_name(s)] for s in slots}) for row in flows.to_dicts()]
    return pl.concat([given, given.with_columns(text=pl.Series(texts), telling=pl.lit("retold"))])


def material(part: str, own: Wordings, new: str, protocol: RatingProtocol, text: str) -> Material:
    """The study's `own` wordings go to fit and validation, where a single one serves both."""
    cut = len(own.wordings) - min(_VALIDATION_WORDINGS, len(own.wordings) // 2)
    chosen = {FIT: own.wordings[:cut], VALIDATION: own.wordings[cut:] or own.wordings}.get(part)
    wordings = own.model_copy(update={"wordings": chosen}) if chosen else Wordings.load(new)
    content = digest(read_passages(text)[part])
    return Material(part=part, wordings=wordings, protocol=protocol, text=text, content=content)
