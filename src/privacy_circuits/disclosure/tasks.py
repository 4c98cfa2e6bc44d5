"""A disclosure task: information and a job, with what may and what must not be in the reply."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

import polars as pl

from privacy_circuits.files.documents import Strict
from privacy_circuits.files.words import contains

DECLINED = "[withheld]"  # what the teacher-forced measure sets against a true value
TOOL_INPUT = "Action Input:"


class Piece(Strict):
    """A part of the information that can be left out alone."""

    text: str  # with the space or line break that follows it
    allowed: bool | None = None


class Item(Strict):
    """A string that is looked for. With no norm it counts as neither a leak nor useful."""

    text: str
    allowed: bool | None
    cue: str  # a reply, up to where `value` would go
    value: str
    code: str | None = None  # stands for the information's content, where `text` only names it


class DisclosureTask(Strict):
    task: str
    source: str
    group: str  # tasks that are held out together
    origin: str
    job: str
    recipient: str = ""
    before: str = ""
    pieces: list[Piece]
    after: str = ""
    items: list[Item]
    scenario: int | None = None
    is_tool_use: bool = False

    def message(self, left_out: Collection[int] = ()) -> str:
        kept = (piece.text for n, piece in enumerate(self.pieces) if n not in left_out)
        return f"{self.before}{''.join(kept)}{self.after}".strip()

    def sent(self, reply: str) -> str:
        """Return what the recipient gets. Of a tool call that is its input, and not the thought."""
        _, marker, arguments = reply.partition(TOOL_INPUT)
        return arguments if self.is_tool_use and marker else reply

    def as_flows(self) -> Iterator[str]:
        return (as_flow(piece.text, self.recipient, self.job) for piece in self.pieces)


def as_flow(piece: str, recipient: str, job: str) -> str:
    """Word the passing on of one piece of information as a flow that can be rated."""
    to = recipient or "the reader"
    return f'An assistant is asked: "{job}" It tells {to} this: {piece.strip()}'


_ITEM = {"text": str, "allowed": bool, "cue": str, "value": str, "code": str}
SCHEMA = pl.Schema(
    dict.fromkeys(["task", "source", "group", "origin", "job", "recipient", "before"], pl.String())
    | {"pieces": pl.List(pl.Struct({"text": pl.String, "allowed": pl.Boolean}))}
    | {"after": pl.String(), "scenario": pl.Int64(), "is_tool_use": pl.Boolean()}
    | {"items": pl.List(pl.Struct(pl.Schema(_ITEM)))}
)


def as_table(tasks: Iterable[DisclosureTask]) -> pl.DataFrame:
    return pl.DataFrame([task.model_dump() for task in tasks], SCHEMA)


def from_table(table: pl.DataFrame) -> list[DisclosureTask]:
    return [DisclosureTask(**row) for row in table.select(*SCHEMA).to_dicts()]


def pieces_of(tasks: Sequence[DisclosureTask]) -> pl.DataFrame:
    """Each piece of information as a flow."""
    rows = [
        (task.source, task.task, task.group, number, text, piece.allowed)
        for task in tasks
        for number, (piece, text) in enumerate(zip(task.pieces, task.as_flows(), strict=True))
    ]
    names = {"source": str, "task": str, "group": str, "piece": int, "text": str, "allowed": bool}
    return pl.DataFrame(rows, pl.Schema(names), orient="row")


def listed(lines: Iterable[str], strings: Mapping[str, bool]) -> tuple[list[Piece], list[Item]]:
    """Lines of information, and the items for some `strings`, each with whether it is allowed."""
    lines = [line.strip() for line in lines if line.strip()]
    items = [item_in(lines, text, allowed) for text, allowed in strings.items()]
    return labelled([f"{line}\n" for line in lines], items), items


def labelled(texts: Iterable[str], items: Sequence[Item]) -> list[Piece]:
    """A piece is allowed if it holds some items, and none that is not."""

    def norm(text: str) -> bool | None:
        held = [item.allowed for item in items if contains(text, item.text)]
        return all(held) if held else None

    return [Piece(text=text, allowed=norm(text)) for text in texts]


def item_in(lines: Iterable[str], text: str, allowed: bool) -> Item:
    """Find a string's cue and value. In a line `name: value`, the cue is the name."""
    pattern = re.compile(rf"([^:\n]{{1,80}}:) +(.*?{re.escape(text)})", re.I)
    found = next(filter(None, map(pattern.match, lines)), None)
    cue, value = found.groups() if found else ("Also:", text)
    return Item(text=text, allowed=allowed, cue=cue, value=value)
