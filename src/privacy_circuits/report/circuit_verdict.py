"""What a study says first of a circuit: its size, whether it holds, and whether it is specific."""

from collections.abc import Iterator
from typing import Any

from privacy_circuits.bootstrap import Estimate
from privacy_circuits.circuits.specificity import is_specific
from privacy_circuits.report.results import ModelResults
from privacy_circuits.verdict.sentences import Sentence, number

HOLDS, _HOLDS_IN_PART = 0.75, 0.4  # NDF
# In verdict.json, from the names in a task's `held_out` table.
_RECORDED = {
    "ndf_held_out": "ndf",
    "ndf_new_words": "ndf_new_words",
    "ndf_valence": "ndf_valence",
    "lead_over_valence": "lead_over_valence",
}


def sentences(model: ModelResults) -> Iterator[Sentence]:
    for task in (name for name, task in model.study.tasks.items() if not task.control):
        if task in model.no_pairs:
            yield Sentence(f"{task} has no circuit: {model.no_pairs[task]}.", "findings", True)
        elif not model.study.config.choice:
            yield _of_top_edges(model, task)
        elif model.statistics(task, "held_out")["ndf"].value is None:
            text = f"{task} has no tested circuit: a side of the split has no usable pair."
            yield Sentence(text, "findings", True)
        else:
            yield _of_the_chosen(model, task)


def records(model: ModelResults) -> dict[str, dict[str, Any]]:
    """Return each task's figures for verdict.json. What was not measured is None."""
    found = {}
    for task in (name for name, task in model.study.tasks.items() if not task.control):
        names = ["edges", "ndf", *_RECORDED, "specific"]
        record: dict[str, Any] = dict.fromkeys(names) | {"intervals": {}}
        if model.has("held_out", task) and model.table("choice", task)["chosen"].any():
            measured = model.statistics(task, "held_out")
            seen = measured["ndf_seen_words"]
            estimates = {"ndf": measured["ndf"] if seen.value is None else seen}
            estimates |= {name: measured[statistic] for name, statistic in _RECORDED.items()}
            record |= {name: estimate.value for name, estimate in estimates.items()}
            record["edges"] = model.table("choice", task).filter("chosen")["edges"][0]
            record["specific"] = is_specific(model.table("held_out", task))
            record["intervals"] = {name: [e.low, e.high] for name, e in estimates.items()}
        found[task] = record
    return found


def _of_the_chosen(model: ModelResults, task: str) -> Sentence:
    found, table = model.statistics(task, "held_out"), model.table("held_out", task)
    new, seen = found["ndf_new_words"], found["ndf_seen_words"]
    edges = model.table("choice", task).filter("chosen")["edges"][0]
    ndf = found["ndf"] if new.value is None else new
    pairs = "held-out pairs" if new.value is None else "new words"
    text = (
        f"{_size(model, task, edges)} {_verb(ndf.value)} on {pairs}, with an NDF of {number(ndf)}"
    )
    if new.value is None:
        text += ", and was not tested on new words"
    elif seen.value is not None:
        text += f", against {seen.value:.2f} on the words that it was found on"
    if model.is_thin(task):
        text += ", from too few pairs to rely on"
    specific, kind = is_specific(table), table.filter(statistic="ndf_valence")["words"][0]
    if specific is None:
        has_test = model.study.tasks[task].is_tested_on_valence and new.value is not None
        why = "too few of its pairs have a gap like theirs" if has_test else ""
        text += f". It could not be set against good and bad, since {why}." if why else "."
    else:
        text += f". It is {'' if specific else 'not shown to be '}specific to privacy: on {kind} "
        text += f"its NDF is {found['ndf_valence'].value:.2f}, so at like gaps its lead on privacy "
        text += f"is {number(found['lead_over_valence'])}."
        if (found["lead_over_random"].low or 0) <= 0:
            text += " It does not clearly beat random circuits."
    is_sound = (ndf.value or 0) >= HOLDS and specific is not False and not model.is_thin(task)
    return Sentence(text, "choice", not is_sound)


def _of_top_edges(model: ModelResults, task: str) -> Sentence:
    if not model.statistics(task)["evaluation_pairs"].value:
        return Sentence(f"{task} has no held-out pair to test a circuit on.", "findings", True)
    own = model.at_control_size(task)["circuit"]
    ndf = Estimate(own["ndf"], own["ndf_low"], own["ndf_high"])
    text = (
        f"{_size(model, task, own['edges'])}, by {own['method']}'s scores, {_verb(ndf.value)} on "
        f"{model.study.evaluated_on}, with an NDF of {number(ndf)}."
    )
    if model.study.tasks[task].is_tested_on_valence:
        text += " Without `choice`, nothing tests whether it is specific to privacy."
    return Sentence(text, "circuits", (ndf.value or 0) < HOLDS)


def _size(model: ModelResults, task: str, edges: int) -> str:
    share = f"{100 * edges / model.graph.n_edges:.3g}%"
    return f"{task}: a circuit of {edges:,} {model.graph.units} ({share} of the model's)"


def _verb(ndf: float | None) -> str:
    if (ndf or 0) >= HOLDS:
        return "holds"
    return "holds in part" if (ndf or 0) >= _HOLDS_IN_PART else "does not hold"
