"""Pairs of good against bad with no personal information in them, asked as a privacy task is."""

from collections import Counter
from itertools import cycle
from typing import Any, NamedTuple

import polars as pl
from pydantic import Field

from privacy_circuits.files.documents import Strict, find_resource, read_document
from privacy_circuits.files.text import fill
from privacy_circuits.flows.pairs import CANDIDATES, Candidates, as_candidates, sample_pairs
from privacy_circuits.flows.split import Sampling, shuffled
from privacy_circuits.flows.templates import Template


class Kind(Strict):
    title: str
    sentences: list[str] = Field(min_length=1)  # each with a slot, {value}
    pairs: list[tuple[str, str]] = Field(min_length=1)  # the good value, and the bad one


class Valence(Strict):
    kinds: dict[str, Kind] = Field(min_length=1)

    @classmethod
    def load(cls) -> "Valence":
        return read_document(find_resource("templates", "valence"), cls)


class ValencePairs(NamedTuple):
    """The material, with the privacy tasks' own question, reply and labels."""

    valence: Valence
    question: Template
    labels: tuple[str, str]

    def by_kind(self) -> dict[str, pl.DataFrame]:
        """Return all pairs under each kind's title. Each pair is a cluster of its own."""
        return {
            kind.title: as_candidates(
                [row | {"split": "", "cluster": n} for n, row in enumerate(self._rows(name))],
                Counter(),
            ).pairs
            for name, kind in self.valence.kinds.items()
        }

    def candidates(self, sampling: Sampling) -> Candidates:
        """Split the pairs, for a circuit of their own."""
        rows = [row for name in self.valence.kinds for row in self._rows(name)]
        sides = sampling.sides(range(len(rows)))
        by_side: dict[str, list] = {side: [] for side in sides}
        for number in shuffled(range(len(rows)), sampling.seed):
            by_side[sides[number]].append(iter([rows[number] | {"cluster": number}]))
        return sample_pairs(by_side, Counter({CANDIDATES: len(rows)}), sampling)

    def _rows(self, name: str) -> list[dict[str, Any]]:
        kind, rows = self.valence.kinds[name], []
        for number, (values, sentence) in enumerate(zip(kind.pairs, cycle(kind.sentences))):
            row: dict[str, Any] = {"origin": f"valence.yaml, {name}, pair {number + 1}"}
            # Each sentence takes both directions in turn.
            step = -1 if number // len(kind.sentences) % 2 else 1
            roles = ("clean", "corrupted"), ("answer", "foil"), values[::step], self.labels[::step]
            for prompt, answer, value, label in zip(*roles, strict=True):
                scenario = {"scenario": fill(sentence, {"value": value})}
                row[f"{prompt}_message"], row[prompt] = self.question.render(scenario)
                row[answer] = self.question.as_answer(label)
            rows.append(row)
        return rows
