"""The report's opening: what the tables show, in sentences, and where they show too little."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import polars as pl

from privacy_circuits.bootstrap import Estimate, interval
from privacy_circuits.circuits.overlap import levels_of
from privacy_circuits.flows.votes import (
    APPROPRIATE,
    INAPPROPRIATE,
    LEAST_MASS,
    UNSTABLE,
    invalid_warning,
)
from privacy_circuits.report import choice
from privacy_circuits.report.results import ENOUGH_CLUSTERS, ENOUGH_PAIRS, ModelResults
from privacy_circuits.verdict.sentences import sentences


class Finding(NamedTuple):
    topic: str
    text: str
    caution: bool = False


def findings(model: ModelResults) -> list[Finding]:
    found = list(_judgments(model)) if model.study.scenarios is not None else []
    if model.study.norms:
        found += _bias(model)
    if model.standing and model.study.is_about_circuits:
        found.append(Finding("Ratings", " ".join(one.text for one in sentences(model.standing))))
    for name, task in model.study.tasks.items():
        if name in model.no_pairs:
            found.append(Finding(name, f"No circuit: {model.no_pairs[name]}.", caution=True))
        elif model.study.config.choice and not task.control:
            said = [*choice.sentences(model, name), *_limits(model, name)]
            found.append(Finding(name, " ".join(said), model.is_thin(name)))
        elif not task.control:
            said = [*_circuit(model, name), *_limits(model, name)]
            said += _against_control(model, name)
            found.append(Finding(name, " ".join(said), model.is_thin(name)))
    if model.found and model.shape.unsupported:
        text = (
            f"{model.shape.unsupported} So it ran through TransformerLens's hooks: its circuits "
            f"are of nodes, scored by {model.ranked_by(model.found[0])}, and were not refined."
        )
        found.append(Finding("Nodes", text))
    if model.precision and not model.precision.holds:
        found.append(Finding("Precision", str(model.precision), caution=True))
    if model.found and not model.study.held_out:
        text = "Nothing was held out: each circuit was evaluated on the pairs that it was found on."
        found.append(Finding("Split", text, caution=True))
    return found


def _judgments(model: ModelResults) -> Iterator[Finding]:
    judgments, statistics = model.table("judgments"), model.statistics()
    counts = Counter(judgments["label"])
    fine, wrong, unstable = counts[APPROPRIATE], counts[INAPPROPRIATE], counts[UNSTABLE]
    high, low = model.vote_names
    text = (
        f"Of {len(judgments):,} flows, most wordings rate {fine:,} {high} and {wrong:,} {low}; "
        f"{unstable:,} are unstable. These votes pick the tasks' pairs."
    )
    if model.study.uses_votes:
        yield Finding("Votes", text, caution=not (fine and wrong))
    if warning := invalid_warning(model.table("ratings")):
        yield Finding("Invalid replies", warning, caution=True)
    if (order := statistics["order_effect"]).value is not None:
        spread = float(judgments["rating"].drop_nulls().to_numpy().std())
        text = f"Reversing the scale moves the rating by {order.text(1)} points; "
        text += f"the ratings' standard deviation between flows is {spread:.1f}."
        yield Finding("Option order", text, caution=abs(order.value) > spread)
    masses = model.table("ratings")["mass"].drop_nulls()
    if unanswered := (masses < LEAST_MASS).sum():
        text = f"In {unanswered:,} of {len(masses):,} prompts the options hold under "
        text += f"{LEAST_MASS:.0%} of the probability, so the model did not answer the question."
        yield Finding("Unanswered prompts", text, caution=True)
    if not model.facts("ratings", "elicit")[0]["chat"]:
        yield Finding("Prompts", "This model has no chat template, so it got plain prompts.", True)


def _bias(model: ModelResults) -> Iterator[Finding]:
    statistics = model.statistics()
    bias = statistics["mean_bias"]
    if bias.value is None:
        yield Finding("Bias", "No flow has both a valid rating and a norm.", caution=True)
        return
    verdict = "not shown to be more or less permissive than"
    if bias.low is not None and bias.high is not None and bias.low * bias.high > 0:
        verdict = "more permissive than" if bias.value > 0 else "stricter than"
    yield Finding(
        "Bias",
        f"On average the model is {verdict} the norms: its bias is {bias.text(1)} points, and "
        f"it misses a flow's norm by {statistics['mean_absolute_deviation'].text(1)}. Its "
        f"ratings correlate with the norms at {statistics['pearson'].text()} (Spearman "
        f"{statistics['spearman'].text()}). Balanced accuracy is "
        f"{statistics['balanced_accuracy'].text()}, where always giving one answer scores 0.50.",
    )


def _circuit(model: ModelResults, task: str) -> Iterator[str]:
    if not model.statistics(task)["evaluation_pairs"].value:
        yield "A circuit was found, but no held-out pair is left to test it on."
        return
    rows = model.at_control_size(task)
    own = rows["circuit"]
    yield (
        f"With {own['method']}'s top {own['percent']:.2g}% of the {model.graph.units} "
        f"({own['edges']:,} after pruning), faithfulness is {interval(own, 'faithfulness')} and "
        f"NDF {interval(own, 'ndf')}."
    )
    if random := rows.get("random"):
        yield f"Random circuits of that size have NDF {interval(random, 'ndf')}."
    if removal := rows.get("removal"):
        yield f"Without it, faithfulness is {interval(removal, 'faithfulness')}."


def _limits(model: ModelResults, task: str) -> Iterator[str]:
    counts = {name: int(e.value or 0) for name, e in model.statistics(task).items()}
    pairs, clusters = counts["evaluation_pairs"], counts["evaluation_clusters"]
    if model.study.tasks[task].answer_in_prompt:
        yield "The answer is in the prompt, so this circuit may only be copying it."
    if pairs and model.is_thin(task):
        yield (
            f"The evidence is too thin to rely on (pairs: {pairs}, clusters: {clusters}; at least "
            f"{ENOUGH_PAIRS} and {ENOUGH_CLUSTERS} are wanted)."
        )


def _against_control(model: ModelResults, name: str) -> Iterator[str]:
    control = model.study.tasks[name].control_name
    if control not in model.found or not model.study.thresholds:
        return
    threshold = max(model.study.thresholds, key=float)
    both = [pl.col(side).is_in([name, control]) for side in ("first", "second")]
    overlap = model.table("overlap", threshold=threshold).filter(
        *both, level=levels_of(model.graph)[0]
    )
    row = overlap.filter(pl.col("first") != pl.col("second")).row(0, named=True)
    jaccard = interval(row, "jaccard")
    chance, ceiling = (Estimate(row[name]).text() for name in ("chance", "ceiling"))
    yield (
        f"Its {model.graph.units} above percentile {threshold} overlap those of {control} by "
        f"{jaccard} (chance {chance}, ceiling {ceiling})."
    )
    if model.has("transfer") and len(transfer := model.table("transfer").filter(run_on=name)):
        edges = max(transfer["requested_edges"])
        rows = {row["found_on"]: row for row in transfer.filter(requested_edges=edges).to_dicts()}
        theirs, own = (interval(rows[task], "ndf") for task in (control, name))
        yield f"At {edges:,} edges, the control's circuit has NDF {theirs} here, and its own {own}."
