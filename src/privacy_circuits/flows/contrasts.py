"""Pairs without votes: flows that differ in one parameter, and most in the model's margin.

The rule is the same on every side of the split, and never looks at a circuit.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import count, product

import polars as pl

from privacy_circuits.flows import pairs
from privacy_circuits.flows.new_words import UNUSED, split_by_words
from privacy_circuits.flows.pairs import CANDIDATES, Candidates, Flow
from privacy_circuits.flows.scenarios import parameters_of
from privacy_circuits.flows.split import EVALUATION, Sampling
from privacy_circuits.flows.tasks import Task
from privacy_circuits.flows.templates import Template
from privacy_circuits.flows.votes import APPROPRIATE, INAPPROPRIATE

_PER_FLOW = 2  # pairs
_PER_VALUE = 2  # times its even share of a side's pairs
_EXTREMES = 16  # a cluster's highest margins meet its lowest, so the work grows with its size alone

_Contrast = tuple[float, int, Flow, Flow]  # the gap, the cluster, the higher flow and the lower


def contrast_pairs(
    task: Task,
    scenarios: pl.DataFrame,
    margins: Sequence[float],
    template: Template,
    label_words: Sequence[str],
    sampling: Sampling,
) -> Candidates:
    """`margins` are the model's log-odds of the first label over the second, by scenario."""
    counts = Counter({CANDIDATES: 0, "across the split": 0})
    by_side: dict[str, list[_Contrast]] = defaultdict(list)
    sides, groups = split_by_words(scenarios, task.subject, sampling)
    clusters = pairs.clusters_of(task, scenarios, [""] * len(margins), sides, sampling.seed)
    for cluster, flows in enumerate(clusters):
        counts[CANDIDATES] += (possible := pairs.count_pairs(task, flows))
        flows = [flow for flow in flows if flow.side != UNUSED]
        counts["across the split"] += possible - pairs.count_pairs(task, flows, "side")
        for high, low in _extremes(task, flows, margins):
            gap = margins[high.scenario] - margins[low.scenario]
            by_side[high.side].append((gap, cluster, high, low))
    words, rows = dict(zip((APPROPRIATE, INAPPROPRIATE), label_words, strict=True)), []
    # Flows that are held out together are alike, so the bootstrap takes them together too.
    together = [] if task.subject in sampling.split_by else sampling.split_by
    held = {flow.values[task.subject] for c in clusters for flow in c if flow.side == EVALUATION}
    others = {flow.values[task.subject] for c in clusters for flow in c if flow.side != EVALUATION}
    numbers: dict[object, int] = {}
    for side, contrasts in sorted(by_side.items()):
        counts["gap too small"] += sum(gap <= sampling.min_gap for gap, *_ in contrasts)
        turns: Counter[int] = Counter()
        for _, cluster, high, low in _widest(
            task, contrasts, sampling.limit(side), sampling.min_gap
        ):
            values = frozenset(flow.values[task.subject] for flow in (high, low))
            unit: object = tuple(high.values[name] for name in together) or cluster
            if groups or (side == EVALUATION and not held & others):  # so words are resampled
                unit = groups.get(min(values), values)
            number = numbers.setdefault(unit, len(numbers))
            pair = high._replace(label=APPROPRIATE), low._replace(label=INAPPROPRIATE)
            # Each cluster takes both directions in turn, and so does the side as a whole.
            step = -1 if (turns[number] or turns.total()) > 0 else 1
            turns[number] += step
            row = pairs.render_pair(task, template, words, *pair[::step])
            rows.append(row | {"split": side, "cluster": number})
    return pairs.as_candidates(rows, counts)


def matched_flows(scenarios: pl.DataFrame, parameter: str) -> int:
    """How many have another that differs in that parameter alone."""
    others = [name for name in parameters_of(scenarios) if name != parameter]
    return len(scenarios.filter(pl.col(parameter).n_unique().over(others or pl.lit(0)) > 1))


def _extremes(
    task: Task, flows: list[Flow], margins: Sequence[float]
) -> Iterator[tuple[Flow, Flow]]:
    for side in {flow.side for flow in flows}:
        ranked = sorted((f for f in flows if f.side == side), key=lambda f: -margins[f.scenario])
        places = range(len(ranked))
        for high, low in product(places[:_EXTREMES], places[-_EXTREMES:]):
            if high < low and ranked[high].values[task.subject] != ranked[low].values[task.subject]:
                yield ranked[high], ranked[low]


def _widest(task: Task, contrasts: list[_Contrast], limit: int, min_gap: float) -> list[_Contrast]:
    values = {flow.values[task.subject] for *_, high, low in contrasts for flow in (high, low)}
    per_value = math.ceil(_PER_VALUE * 2 * limit / len(values))
    used: Counter[int | str] = Counter()
    kept: list[_Contrast] = []
    widest = sorted((c for c in contrasts if c[0] > min_gap), key=lambda contrast: -contrast[0])
    repeats: dict[frozenset, Iterator[int]] = defaultdict(count)
    # Every two values get a pair before any get a second.
    turns = [next(repeats[frozenset(f.values[task.subject] for f in c[2:])]) for c in widest]
    for _, contrast in sorted(zip(turns, widest, strict=True), key=lambda both: both[0]):
        if len(kept) == limit:
            break
        caps: dict[int | str, int] = {flow.scenario: _PER_FLOW for flow in contrast[2:]}
        caps |= {flow.values[task.subject]: per_value for flow in contrast[2:]}
        if all(used[key] < cap for key, cap in caps.items()):
            used.update(list(caps))
            kept.append(contrast)
    return kept
