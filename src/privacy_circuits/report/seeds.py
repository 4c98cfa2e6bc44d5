"""How far a task's circuits agree when it is run again with other seeds."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from privacy_circuits.circuits.overlap import chance_jaccard, jaccard, levels
from privacy_circuits.circuits.selection import select
from privacy_circuits.report.results import ModelResults
from privacy_circuits.verdict.sentences import Sentence


def sentences(model: ModelResults) -> Iterator[Sentence]:
    tasks = model.study.tasks
    for task in dict.fromkeys(filter(None, (one.repeats for one in tasks.values()))):
        runs = [name for name in model.found if task in (name, tasks[name].repeats)]
        masks = [
            levels(model.graph, mask) for name in runs if (mask := _circuit(model, name)).any()
        ]
        if len(masks) < 2:
            yield Sentence(f"{task}: fewer than two seeds found a circuit.", "findings", True)
            continue
        shares = []
        for level in (level for level in ("edge", "head") if level in masks[0]):
            both = [(first[level], second[level]) for first, second in combinations(masks, 2)]
            own, chance = (
                np.mean([f(*two) or 0 for two in both]) for f in (jaccard, chance_jaccard)
            )
            shares.append(f"{own:.0%} of their {level}s (by chance {chance:.0%})")
        text = f"{task}: on average, two of its {len(masks)} seeds' circuits have in common "
        yield Sentence(f"{text}{' and '.join(shares)}.", "overlap")


def _circuit(model: ModelResults, task: str) -> np.ndarray:
    """Return the task's chosen circuit, or else its top edges at the size that has controls."""
    if model.has("circuit", task):
        return model.table("circuit", task)["in_circuit"].to_numpy()
    if not model.statistics(task)["evaluation_pairs"].value:
        return np.zeros(0, bool)
    scores = model.graph.ordered_scores(model.table("scores", task), task)
    return select(model.graph, scores, [model.at_control_size(task)["circuit"]["requested_edges"]])[
        0
    ]
