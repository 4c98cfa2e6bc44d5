"""The Likert questions, and the prompts that they make with each scenario."""

from collections.abc import Iterator
from typing import Annotated, Literal, NamedTuple, Self

import polars as pl
from pydantic import Field, field_validator, model_validator

from privacy_circuits.files.documents import Strict, find_resource, read_document
from privacy_circuits.files.fields import Section
from privacy_circuits.files.text import fill, placeholders
from privacy_circuits.files.words import space_after


class RatingProtocol(Section):
    """How a rating is asked for and read."""

    readout: Literal["score", "generate", "constrained"] = "score"
    """`score` weighs the options by their probabilities, `generate` reads free text, and
    `constrained` lets the model write only an option."""
    option_order: Literal["counterbalanced", "forward", "reversed"] = "counterbalanced"
    """`counterbalanced` asks in both orders of the scale, and `forward` or `reversed` in one."""

    @property
    def orders(self) -> list[str]:
        return _orders(self.option_order)


def _orders(option_order: str) -> list[str]:
    return ["forward", "reversed"] if option_order == "counterbalanced" else [option_order]


class Question(NamedTuple):
    scenario: int
    wording: int
    order: str
    message: str


class Wordings(Strict):
    # A list, because the order of the options matters and settings are compared as sorted dicts.
    scale: list[tuple[str, Annotated[float, Field(ge=-100, le=100)]]] = Field(min_length=2)
    wordings: list[str] = Field(min_length=1)
    instruction: str = ""  # added to the end of every wording
    answer_prefix: str = ""

    @field_validator("scale", mode="before")
    @classmethod
    def _keep_order(cls, scale: object) -> object:
        return list(scale.items()) if isinstance(scale, dict) else scale

    @field_validator("answer_prefix")
    @classmethod
    def _space_belongs_to_the_option(cls, prefix: str) -> str:
        return prefix.rstrip(" ")

    @model_validator(mode="after")
    def _check_placeholders(self) -> Self:
        for number, wording in enumerate(self.wordings, 1):
            found = placeholders(wording + self.instruction)
            if "scenario" not in found or found - {"scenario", "options"}:
                raise ValueError(
                    f"wording {number} must have {{scenario}}, may have {{options}}, and can have "
                    "no other placeholder"
                )
        return self

    @classmethod
    def load(cls, name: str) -> "Wordings":
        return read_document(find_resource("wordings", name), cls)

    def first(self, count: int | None) -> "Wordings":
        return self.model_copy(update={"wordings": self.wordings[:count]})

    @property
    def options(self) -> list[str]:
        return [option for option, _ in self.scale]

    @property
    def ratings(self) -> list[float]:
        return [rating for _, rating in self.scale]

    @property
    def continuations(self) -> list[str]:
        """Each option as it would follow the answer prefix."""
        return [space_after(self.answer_prefix) + option for option in self.options]

    def questions(self, scenarios: pl.DataFrame, option_order: str) -> Iterator[Question]:
        """Wording by wording, so that neighbouring prompts share their start."""
        for index, wording in enumerate(self.wordings):
            for order in _orders(option_order):
                options = ", ".join(self.options[:: 1 if order == "forward" else -1])
                for scenario, text in scenarios.select("scenario", "text").iter_rows():
                    values = {"scenario": text, "options": options}
                    yield Question(scenario, index, order, fill(wording + self.instruction, values))
