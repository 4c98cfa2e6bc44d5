"""Draws flows in groups that are much alike and have opposite norms.

What a group's flows share cancels out of its gradient, which leaves what decides the norm. That is
often a combination, such as a diagnosis with a doctor and a debt with a bank, which flows drawn one
by one hardly teach. A group also shares many of its tokens.
"""

import re
from itertools import pairwise

import numpy as np
import polars as pl
import scipy

from privacy_circuits.editing.mixture import SET, chances

GROUP = 4
# Added to the Jaccard index, so that the parameter with the fewest words does not always win.
_JITTER = 0.15


class Neighbours:
    def __init__(self, flows: pl.DataFrame) -> None:
        self.table = flows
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

    def flows(self, count: int, rng: np.random.Generator) -> pl.DataFrame:
        return self.table[self.draw(count, rng)]

    def draw(self, count: int, rng: np.random.Generator) -> list[int]:
        groups = (self._group(GROUP, rng) for _ in range(0, count, GROUP))
        return [row for group in groups for row in group][:count]

    def _group(self, size: int, rng: np.random.Generator) -> list[int]:
        """Each flow is near the one before it, and the last is also near the first."""
        rows = [int(rng.choice(len(self.chances), p=self.chances))]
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
