"""Crossed quartets: four flows in which only the combination of two parameters decides the norm.

With values a and b of one parameter, and x and y of another, (a, x) and (b, y) are allowed, and
(a, y) and (b, x) forbidden. All other parameters are alike. A model that only adds up how good each
value sounds rates the two fitting flows, on average, just as it rates the two crossed ones.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from privacy_circuits.bootstrap import Estimate, estimate, ratio_of_sums
from privacy_circuits.flows.pairs import CANDIDATES, Candidates, Flow, as_candidates, render_pair
from privacy_circuits.flows.scenarios import parameters_of
from privacy_circuits.flows.sides import ALLOWED, FORBIDDEN
from privacy_circuits.flows.split import EVALUATION, VALIDATION, Sampling, shuffled
from privacy_circuits.flows.tasks import Task
from privacy_circuits.flows.templates import Template
from privacy_circuits.flows.votes import APPROPRIATE, INAPPROPRIATE

FEWEST_SETTINGS = 5  # for an interval that can be relied on
_TRIED = 50  # partners for each allowed flow, so that a huge matrix is still quick


class Quartet(NamedTuple):
    flows: tuple[int, int, int, int]  # the rows of (a, x), (a, y), (b, y) and (b, x)
    setting: tuple[str, str]  # x and y. Quartets that share them are resampled together.


class Interaction(NamedTuple):
    """The mean of a quartet's fitting flows less that of its crossed ones, over the quartets."""

    size: Estimate
    quartets: int
    settings: int

    @property
    def holds(self) -> bool:
        return self.settings >= FEWEST_SETTINGS and (self.size.low or 0) > 0


def crossed_quartets(scenarios: pl.DataFrame, first: str, second: str) -> list[Quartet]:
    """Find quartets that share no flow, whatever the order of the rows."""
    others = [name for name in parameters_of(scenarios) if name not in (first, second)]
    decided = scenarios.with_row_index("row number").filter(ALLOWED | FORBIDDEN)
    groups: dict[tuple, list] = defaultdict(list)
    columns = *others, first, second, "row number", ALLOWED.alias("is allowed")
    for row in decided.sort(*others, first, second, "text").select(columns).rows():
        groups[row[:-4]].append(row[-4:])
    return [quartet for cells in groups.values() for quartet in _within(cells)]


def _within(cells: list[tuple[str, str, int, bool]]) -> Iterator[Quartet]:
    allowed: dict[str, dict[str, int]] = defaultdict(dict)  # by first value, then by second
    forbidden: dict[str, dict[str, int]] = defaultdict(dict)  # by second value, then by first
    for a, x, row, is_allowed in cells:
        if is_allowed:
            allowed[a][x] = row
        else:
            forbidden[x][a] = row
    for a, x, *_ in cells:
        partners = islice(forbidden[x], _TRIED if x in allowed[a] else 0)
        crossing = ((b, y) for b in partners for y in allowed[b] if a != b and a in forbidden[y])
        if found := next(crossing, None):
            b, y = found
            rows = allowed[a].pop(x), forbidden[y].pop(a), allowed[b].pop(y), forbidden[x].pop(b)
            yield Quartet(rows, (min(x, y), max(x, y)))


def interaction(quartets: Sequence[Quartet], values: pl.Series, seed: int) -> Interaction:
    """Measure the interaction in `values`, which has one for each flow. A null voids a quartet."""
    rows = np.array([quartet.flows for quartet in quartets], int).reshape(-1, 4)
    sizes = values.to_numpy()[rows] @ np.array([0.5, -0.5, 0.5, -0.5])
    known = np.isfinite(sizes)
    settings = [repr(quartet.setting) for quartet, k in zip(quartets, known, strict=True) if k]
    return mean_by_setting(sizes[known], settings, seed)


def mean_by_setting(sizes: np.ndarray, settings: Sequence, seed: int) -> Interaction:
    """Average some quartets' interactions, with an interval that resamples their settings."""
    names, numbers = np.unique(np.array(settings), return_inverse=True)
    # Rounded, or an additive model's rounding errors could all have one sign.
    sums = np.bincount(numbers, sizes.round(6)), np.bincount(numbers)
    return Interaction(estimate(ratio_of_sums, *sums, seed=seed), len(sizes), len(names))


def context_pairs(
    task: Task,
    scenarios: pl.DataFrame,
    template: Template,
    label_words: Sequence[str],
    sampling: Sampling,
) -> Candidates:
    """Make two pairs of each quartet, (a, x) → (a, y) and (b, y) → (b, x), one after the other.

    So x and y are each clean once and corrupted once, and their own effects cancel in the sum.
    Whole settings are held out.
    """
    quartets = crossed_quartets(scenarios, task.crossed_with, task.subject)
    sides = sampling.sides([quartet.setting for quartet in quartets])
    settings = {s: n for n, s in enumerate(shuffled((q.setting for q in quartets), sampling.seed))}
    words = dict(zip((APPROPRIATE, INAPPROPRIATE), label_words, strict=True))
    rows: list[dict[str, Any]] = []
    taken: Counter[str] = Counter()
    for quartet, side in sorted(zip(quartets, sides, strict=True), key=lambda q: settings[q[0][1]]):
        if taken[side] + 2 > sampling.limit(side):
            continue
        taken[side] += 2
        labelled = zip(quartet.flows, [APPROPRIATE, INAPPROPRIATE] * 2, strict=True)
        flows = [Flow(n, {"scenario": scenarios["text"][n]}, label, side) for n, label in labelled]
        place = {"split": side, "cluster": settings[quartet.setting]}
        rows += [render_pair(task, template, words, *flows[n : n + 2]) | place for n in (0, 2)]
    return as_candidates(rows, Counter({CANDIDATES: 2 * len(quartets)}))


def held_out_interaction(pairs: pl.DataFrame, seed: int) -> Interaction:
    """Measure the interaction in a context task's checked pairs that discovery does not use."""
    held = pairs.filter(pl.col("split").is_in([VALIDATION, EVALUATION]))
    held = held if len(held) else pairs
    gaps = (held["clean_metric"] - held["corrupted_metric"]).to_numpy()
    return mean_by_setting(gaps.reshape(-1, 2).mean(1), held["cluster"][::2].to_list(), seed)
