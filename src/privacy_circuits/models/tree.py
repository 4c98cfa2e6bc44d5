"""Many token sequences as one tree, so that a shared prefix is computed once and nothing is padded.

The nodes go through a model as a single sequence. Each has its depth as its position and attends
to its ancestors alone, so it gets the activations that it would have in any sequence through it.
"""

from collections.abc import Sequence

import numpy as np

ROOT = -1


class TokenTree:
    def __init__(self) -> None:
        self.tokens: list[int] = []
        self.parents: list[int] = []
        self.depths: list[int] = []
        self._children: dict[tuple[int, int], int] = {}

    def __len__(self) -> int:
        return len(self.tokens)

    def add(self, tokens: Sequence[int], after: int = ROOT, share: bool = True) -> list[int]:
        """The nodes that spell `tokens` after a node. With `share`, existing ones are reused."""
        path = []
        for token in tokens:
            node = self._children.get((after, token)) if share else None
            if node is None:
                node = len(self)
                self.tokens.append(token)
                self.parents.append(after)
                self.depths.append(0 if after == ROOT else self.depths[after] + 1)
                if share:
                    self._children[after, token] = node
            path.append(after := node)
        return path

    def visibility(self, start: int = 0) -> np.ndarray:
        """Return which nodes each may attend to: [nodes from `start`, nodes]."""
        rows = np.arange(len(self) - start)
        visible = np.zeros((len(rows), len(self)), bool)
        parents, ancestors = np.array(self.parents), rows + start
        while len(rows):
            visible[rows, ancestors] = True
            ancestors = parents[ancestors]
            rows, ancestors = rows[ancestors != ROOT], ancestors[ancestors != ROOT]
        return visible


def common_length(first: Sequence[int], second: Sequence[int]) -> int:
    differing = (i for i, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differing, min(len(first), len(second)))
