"""What a user can say about their table of flows, on the command line, in a config or in Python."""

import shlex
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import AfterValidator, BeforeValidator

from privacy_circuits.files.documents import Strict
from privacy_circuits.files.fields import Texts
from privacy_circuits.flows.vocabulary import Part, Role

_MEANINGS = {"allowed": 100.0, "forbidden": -100.0, "depends": 0.0, "undecided": None}


def norm_of_meaning(meaning: str) -> float | None:
    """The norm that a word stands for, from what the user said that it means."""
    if meaning.casefold() in _MEANINGS:
        return _MEANINGS[meaning.casefold()]
    if meaning.lstrip("-+").replace(".", "", 1).isdecimal() and abs(float(meaning)) <= 100:
        return float(meaning)
    raise ValueError(f"a word means {', '.join(_MEANINGS)} or a number from -100 to 100")


def _checked_meaning(meaning: str) -> str:
    norm_of_meaning(meaning)
    return meaning


def _with_text_keys(words: Any) -> Any:
    """YAML reads the keys `yes` and `no` as booleans."""
    if not isinstance(words, dict):
        return words
    return {("no", "yes")[key] if isinstance(key, bool) else key: words[key] for key in words}


Meaning = Annotated[str, AfterValidator(_checked_meaning)]


class TableOptions(Strict):
    template: str | None = None
    """Each flow's sentence, with a `{column}` slot for each value."""
    parameters: Texts | None = None
    """The columns that flows differ in, in place of those that the reader finds."""
    norm_columns: Texts = []
    """The columns that hold the norm. Several are averaged."""
    columns: dict[str, Role] = {}
    """The role of each column whose header does not say."""
    words: Annotated[dict[str, Meaning], BeforeValidator(_with_text_keys)] = {}
    """What each word among the norms means."""
    yes_means: Literal["allowed", "forbidden"] | None = None
    """Whether yes means `allowed` or `forbidden`."""
    scale: str | None = None
    """The forbidden end of the norms' numbers and then the allowed end, as in `1 to 5`."""
    matrix: Literal[Part, "text"] | None = None
    """For a table with a norm in each cell, the part of a flow that stands across the top."""
    sheet: str | None = None
    """The one sheet of a workbook to read."""


class Doubt(NamedTuple):
    """Something that the table leaves unclear, and the options that settle each way to read it."""

    unclear: str
    ways: dict[str, str]  # "If yes allows a flow": "--yes-means allowed"


def option(name: str, *values: str) -> str:
    """A repeatable option, as it is typed in a shell."""
    return " ".join(f"--{name} {shlex.quote(value)}" for value in values)
