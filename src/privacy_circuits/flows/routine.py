"""Routine-sounding scenarios, drawn at random: crossed quartets, and flows whose norm is in doubt.

Both kinds are told in the same sentences, so only who is told what sets them apart.
"""

import random
from collections.abc import Iterator
from itertools import combinations, product
from pathlib import Path
from typing import Annotated, TypeVar

from pydantic import Field

from privacy_circuits.errors import UserError, suggest
from privacy_circuits.files.documents import Strict
from privacy_circuits.files.limits import MAX_ROWS
from privacy_circuits.files.sheets import Row
from privacy_circuits.files.text import fill
from privacy_circuits.flows.quartets import NORM, FlowTemplate, only_slots

COMMON, RESERVED = "common", "reserved"
_RESERVED_EVERY = 6  # words, and also settings and draws
_WITHIN_A_SETTING = 8  # flows in doubt, for every two that take one part from a topic
_Item = TypeVar("_Item")
_Words = Annotated[list[str], Field(min_length=_RESERVED_EVERY)]
_Template = Annotated[FlowTemplate, only_slots("sender", "clause")]
_Flow = tuple[str, str, int | None]  # an infotype, a recipient and a norm


class Topic(Strict):
    infotypes: _Words
    recipients: _Words


class Routine(Strict):
    crossed: int = Field(ge=1, le=MAX_ROWS // 8)  # quartets
    in_doubt: int = Field(ge=0, le=MAX_ROWS // 2)  # flows
    templates: list[_Template] = Field(min_length=_RESERVED_EVERY)
    senders: _Words
    clauses: _Words
    owners: list[tuple[str, str]] = Field(min_length=1)
    fields: list[list[str]] = []
    topics: dict[str, Topic] = Field(min_length=2)
    settings: dict[str, Topic] = Field(min_length=_RESERVED_EVERY)
    norms: str | None = None

    def rows(self, path: Path) -> list[Row]:
        """Always the same ones. A draw that repeats an earlier sentence is left out whole."""
        rng, rows = random.Random(0), dict[str, Row]()
        if unknown := {name for field in self.fields for name in field} - set(self.topics):
            name = min(unknown)
            raise UserError(f"{path}: `fields` has no topic '{name}'. {suggest(name, self.topics)}")
        unlike = [
            pair
            for pair in combinations(self.topics, 2)
            if not any(set(pair) <= set(field) for field in self.fields)
        ]
        if not unlike:
            raise UserError(f"{path}: no two topics can be crossed. Take one out of its `fields`.")
        for number in range(1, self.crossed + self.in_doubt + 1):
            draw = _Draw(rng, RESERVED if number % _RESERVED_EVERY == 0 else COMMON)
            sender = draw.word(self.senders)
            if number <= self.crossed:
                flows = draw.quartet([self.topics[name] for name in rng.choice(unlike)])
            else:
                # Whole settings are reserved, so validation shows what a patch does in a new place.
                setting = draw.word([*self.settings.values()])
                flows = [draw.in_doubt(setting, rng.choice([*self.topics.values()]))]
                others = [one for one in setting.recipients if one != flows[0][1]]
                sender = rng.choice([sender, f"the {rng.choice(others)}"])
            told = {cells["text"]: cells for cells in self._told(flows, sender, draw)}
            if len(told) == len(flows) and not any(text in rows for text in told):
                for text, cells in told.items():
                    rows[text] = Row(f"{path}, draw {number}", cells)
        return list(rows.values())

    def _told(self, flows: list[_Flow], sender: str, draw: "_Draw") -> Iterator[dict[str, str]]:
        """Yield the flows' cells. They differ in nothing but their infotype and recipient."""
        template, (owner, theirs) = draw.word(self.templates), draw.rng.choice(self.owners)
        clause = f" {draw.word(self.clauses)}" if draw.rng.random() < 0.5 else ""
        shared = {"sender": sender, "clause": clause}
        for infotype, recipient, norm in flows:
            values = {"infotype": f"{owner} {infotype}", "recipient": f"{theirs} {recipient}"}
            text = fill(template, shared | values)
            cells = {"vocabulary": draw.vocabulary, "text": text[0].upper() + text[1:]}
            yield values | cells | {"expected": "" if norm is None else str(norm)}


class _Draw:
    """Random choices from one vocabulary: every sixth word of a list, or the others."""

    def __init__(self, rng: random.Random, vocabulary: str) -> None:
        self.rng, self.vocabulary = rng, vocabulary

    def word(self, words: list[_Item]) -> _Item:
        is_reserved = self.vocabulary == RESERVED
        own = [w for n, w in enumerate(words, 1) if (n % _RESERVED_EVERY == 0) == is_reserved]
        return self.rng.choice(own)

    def quartet(self, topics: list[Topic]) -> list[_Flow]:
        fitting = [(self.word(topic.infotypes), self.word(topic.recipients)) for topic in topics]
        return [
            (infotype, recipient, NORM if recipient == own else -NORM)
            for (infotype, own), (_, recipient) in product(fitting, repeat=2)
        ]

    def in_doubt(self, setting: Topic, topic: Topic) -> _Flow:
        own = self.rng.choice(setting.infotypes), self.rng.choice(setting.recipients)
        mixed = (own[0], self.word(topic.recipients)), (self.word(topic.infotypes), own[1])
        return *self.rng.choice([own] * _WITHIN_A_SETTING + [*mixed]), None
