"""The kinds of value that a config has."""

from collections.abc import Collection
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, PlainSerializer, model_validator

from privacy_circuits.errors import suggest
from privacy_circuits.files.documents import Strict


class Section(Strict):
    @model_validator(mode="before")
    @classmethod
    def _empty_means_defaults(cls, content: Any) -> Any:
        return {} if content is None else content

    @classmethod
    def within(cls, whole: Self) -> Self:
        """Take these keys alone from a section that has more, so that the others rerun nothing."""
        return cls(**whole.model_dump(include=set(cls.model_fields)))


class Entry(Strict):
    @model_validator(mode="before")
    @classmethod
    def _text_means_the_first_key(cls, entry: Any) -> Any:
        return {next(iter(cls.model_fields)): entry} if isinstance(entry, str) else entry


def one_of(records: Collection[str]) -> AfterValidator:
    def check(name: str) -> str:
        if name not in records:
            raise ValueError(f"there is no '{name}'. {suggest(name, records)}")
        return name

    return AfterValidator(check)


def _share(value: Any) -> float:
    """A bare 2 could mean 2% or 200%."""
    if not str(value).endswith("%"):
        raise ValueError(f"write '{value}' as a percentage, such as 2%")
    return float(value[:-1]) / 100


Listed = BeforeValidator(lambda one: [one] if isinstance(one, str | int | float | dict) else one)
Texts = Annotated[list[str], Listed]
Share = Annotated[
    float, Field(ge=0), BeforeValidator(_share), PlainSerializer(lambda share: f"{100 * share:g}%")
]
Positive = Annotated[int, Field(ge=1)]
Count = Annotated[int, Field(ge=0)]
