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
    parameters: Texts | None = None
    norm_columns: Texts = []
    columns: dict[str, Role] = {}
    words: Annotated[dict[str, Meaning], BeforeValidator(_with_text_keys)] = {}
    yes_means: Literal["allowed", "forbidden"] | None = None
    scale: str | None = None
    matrix: Literal[Part, "text"] | None = None
    sheet: str | None = None


class Doubt(NamedTuple):
    """Something that the table leaves unclear, and the options that settle each way to read it."""

    unclear: str
    ways: dict[str, str]  # "If yes allows a flow": "--yes-means allowed"


def option(name: str, *values: str) -> str:
    """A repeatable option, as it is typed in a shell."""
    return " ".join(f"--{name} {shlex.quote(value)}" for value in values)
