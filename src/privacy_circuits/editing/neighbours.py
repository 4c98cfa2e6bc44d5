"""Draws flows in groups that are much alike and have opposite norms.

What a group's flows share cancels out of its gradient, which leaves what decides the norm. That is
often a combination, such as a diagnosis with a doctor and a debt with a bank, which flows drawn one
by one hardly teach. A group also shares many of its tokens.
"""

import math
import re
from itertools import pairwise

import numpy as np
import polars as pl
import scipy

from privacy_circuits.editing.mixture import SET, chances

GROUP = 4
_JITTER = 0.15  # of the Jaccard index, or the parameter with the fewest words would always win
_TRIES = 12  # for every second group


class Neighbours:
    def __init__(self, flows: pl.DataFrame) -> None:
        self.chances, self.allowed = chances(flows), (flows["expected"] > 0).to_numpy()
        self.sets = (
            flows[SET].rank("dense").to_numpy() if SET in flows.columns else self.allowed * 0
        )
        numbers: dict[tuple[str, str], int] = {}
        held = [
            (row, numbers.setdefault(words, len(numbers)))
            for row, text in enumerate(flows["text"])
            for words in dict.fromkeys(pairwise(["", *re.findall(r"\w+", text.lower()), ""]))
        ]
        self.phrases = scipy.sparse.csr_array((np.ones(len(held)), np.array(held).T))
        self.sizes = self.phrases.sum(1)

    def draw(self, count: int, rng: np.random.Generator, size: int = GROUP) -> list[int]:
        rows: list[int] = []
        for number in range(math.ceil(count / size)):
            first = rng.choice(len(self.chances), p=self.chances)
            same = self.chances * (self.sets == self.sets[first])
            others = rng.choice(len(same), _TRIES * (size > 1) * (number % 2), p=same / same.sum())
            groups = [self._group(int(start), size, rng) for start in (first, *others)]
            rows += min(groups, key=self._uncancelled)
        return rows[:count]

    def _uncancelled(self, rows: list[int]) -> float:
        """The share of a group's phrases that tell its norms. With none, only combinations do."""
        signs = np.where(self.allowed[rows], 1, -1)
        return np.abs(signs @ self.phrases[rows]).sum() / self.sizes[rows].sum()

    def _group(self, first: int, size: int, rng: np.random.Generator) -> list[int]:
        """Each flow is near the one before it, and the last is also near the first."""
        rows = [first]
        while len(rows) < size:
            near = [rows[-1], rows[0]] if len(rows) == size - 1 else rows[-1:]
            merit = np.mean([self._likeness(row) for row in near], axis=0)
            merit += _JITTER * rng.random(len(merit)) + 2 * (self.allowed != self.allowed[rows[-1]])
            merit += 4 * (self.sets == self.sets[rows[0]])
            merit[rows] = 0
            rows.append(int(merit.argmax()))
        return rows

    def _likeness(self, row: int) -> np.ndarray:
        shared = (self.phrases @ self.phrases[[row]].T).toarray()[:, 0]
        return shared / (self.sizes + self.sizes[row] - shared)
