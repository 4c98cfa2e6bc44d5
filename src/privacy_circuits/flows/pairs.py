"""A task's candidate pairs, and a count of those that each step dropped.

Scenarios that agree on all other parameters form a cluster. Pairs are only sought inside one, so
no two clusters share a scenario. The bootstrap and the split halves take clusters whole.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice, product, zip_longest
from math import comb
from typing import Any, NamedTuple

import numpy as np
import polars as pl
import scipy

from privacy_circuits.digests import digest
from privacy_circuits.files.text import fill
from privacy_circuits.flows.pair_files import LISTS, PAIR_COLUMNS
from privacy_circuits.flows.scenarios import parameters_of
from privacy_circuits.flows.split import Sampling, shuffled
from privacy_circuits.flows.tasks import Task
from privacy_circuits.flows.templates import Template
from privacy_circuits.flows.votes import APPROPRIATE, INAPPROPRIATE, UNSTABLE

CANDIDATES = "candidates"
_FROM_A_FILE = (*PAIR_COLUMNS, *LISTS, "origin")
_SCHEMA = {
    **dict.fromkeys(["pair", "cluster", "half", "clean_scenario", "corrupted_scenario"], pl.Int64),
    **dict.fromkeys(["split", "clean_message", "corrupted_message"], pl.String),
    **dict.fromkeys([*PAIR_COLUMNS, "origin"], pl.String),
}


class Candidates(NamedTuple):
    pairs: pl.DataFrame
    attrition: pl.DataFrame


class Flow(NamedTuple):
    scenario: int
    values: dict[str, str]  # the parameters, and the text under "scenario"
    label: str
    side: str


def clusters_of(
    task: Task, scenarios: pl.DataFrame, labels: Sequence[str], sides: Sequence[str], seed: int
) -> list[list[Flow]]:
    """Group flows into clusters, ordered by their content and the seed, and not by their rows."""
    parameters = parameters_of(scenarios)
    fixed = ["text"] if task.form == "label" else [p for p in parameters if p != task.subject]
    clusters: dict[tuple, list[Flow]] = defaultdict(list)
    for row, label, side in zip(scenarios.iter_rows(named=True), labels, sides, strict=True):
        values = {name: row[name] for name in parameters} | {"scenario": row["text"]}
        flow = Flow(row["scenario"], values, label, side)
        clusters[tuple(row[name] for name in fixed)].append(flow)
    return [
        sorted(clusters[key], key=lambda flow: digest(seed, flow.values))
        for key in shuffled(clusters, seed)
    ]


def scenario_pairs(
    task: Task,
    scenarios: pl.DataFrame,
    labels: Sequence[str],
    template: Template,
    label_words: Sequence[str],
    sampling: Sampling,
) -> Candidates:
    ordered = clusters_of(task, scenarios, labels, sampling.sides_of(scenarios), sampling.seed)
    counts: Counter[str] = Counter()
    for flows in ordered:
        counts.update(_count(task, flows))
    words = dict(zip((APPROPRIATE, INAPPROPRIATE), label_words, strict=True))

    def rows(flows: list[Flow], side: str, flip: int) -> Iterator[dict[str, Any]]:
        usable = [flow for flow in flows if flow.side == side and flow.label != UNSTABLE]
        for number, pair in enumerate(_matches(task, usable)):
            # Alternating directions keeps a model's liking for one answer out of the means.
            clean, corrupted = pair[:: -1 if (number + flip) % 2 else 1]
            yield render_pair(task, template, words, clean, corrupted)

    sides = {flow.side for flows in ordered for flow in flows}
    by_side = {side: [rows(f, side, n) for n, f in enumerate(ordered)] for side in sides}
    return sample_pairs(by_side, counts, sampling)


def clusters_of_rows(pairs: pl.DataFrame, split_by: Sequence[str] = ()) -> list[int]:
    """The cluster of each row of a pairs file. A cluster is resampled and held out whole.

    The file's own `cluster` decides, and else `split_by`. With neither, rows that are linked by a
    shared prompt count as one scenario.
    """
    if "cluster" in pairs.columns:
        numbers = pairs["cluster"].cast(pl.Int64, strict=False)
        return (pairs["cluster"].rank("dense") if numbers.has_nulls() else numbers).to_list()
    if split_by:
        return pairs.select(pl.struct(split_by).rank("dense")).to_series().to_list()
    prompts = pl.concat([pairs["clean"], pairs["corrupted"]]).rank("dense").to_numpy() - 1
    size = int(prompts.max()) + 1
    ends = prompts.reshape(2, -1)
    links = scipy.sparse.coo_array((np.ones(len(pairs)), tuple(ends)), shape=(size, size))
    return scipy.sparse.csgraph.connected_components(links, directed=False)[1][ends[0]].tolist()


def file_pairs(pairs: pl.DataFrame, sampling: Sampling) -> Candidates:
    """A pairs file's rows, on the sides that its own `split` gives, or else `sampling`."""
    clusters = clusters_of_rows(pairs, sampling.split_by)
    units = pairs.with_columns(cluster=pl.Series(clusters))
    by_unit = sampling.model_copy(update={"split_by": sampling.split_by or ["cluster"]})
    sides = by_unit.given_sides(units) if "split" in pairs.columns else by_unit.sides_of(units)
    members = defaultdict(list)
    own = pairs.select(name for name in pairs.columns if name in _FROM_A_FILE)
    for side, cluster, row in zip(sides, clusters, own.to_dicts(), strict=True):
        members[cluster, side].append(row | {"cluster": cluster})
    by_side = defaultdict(list)
    for cluster, side in sorted(members, key=lambda key: digest(sampling.seed, key[0])):
        by_side[side].append(iter(members[cluster, side]))
    return sample_pairs(by_side, Counter({CANDIDATES: len(pairs)}), sampling)


def _matches(task: Task, flows: list[Flow]) -> Iterator[tuple[Flow, Flow]]:
    """Lazily, since a cluster can allow far more pairs than are wanted."""
    fine = [flow for flow in flows if flow.label == APPROPRIATE]
    wrong = [flow for flow in flows if flow.label == INAPPROPRIATE]
    if task.form == "label":
        yield from ((flow, flow) for flow in flows if flow.label == task.subject)
        return
    if task.form == "value":
        shifts = range(1, len(flows))
        shifted = (zip(same, same[n:], strict=False) for n in shifts for same in (fine, wrong))
        found: Iterator[tuple[Flow, Flow]] = chain.from_iterable(shifted)
    else:
        turns = product(range(len(wrong)), enumerate(fine))
        found = ((first, wrong[(index + shift) % len(wrong)]) for shift, (index, first) in turns)
    yield from (p for p in found if p[0].values[task.subject] != p[1].values[task.subject])


def count_pairs(task: Task, members: list[Flow], *agreeing: str) -> int:
    """Count a cluster's pairs that differ in the parameter and agree in the named fields."""
    keys = [tuple(getattr(flow, field) for field in agreeing) for flow in members]
    twins = Counter(zip(keys, (flow.values[task.subject] for flow in members), strict=True))
    together, alike = (sum(comb(n, 2) for n in c.values()) for c in (Counter(keys), twins))
    return together - alike


def _count(task: Task, flows: list[Flow]) -> dict[str, int]:
    """A cluster's candidates and drops, by arithmetic instead of by listing them."""
    stable = [flow for flow in flows if flow.label != UNSTABLE]
    if task.form == "label":
        return {
            CANDIDATES: len(flows),
            "unstable label": len(flows) - len(stable),
            "other label": sum(flow.label != task.subject for flow in stable),
        }

    pairs = partial(count_pairs, task)
    same, same_and_together = pairs(stable, "label"), pairs(stable, "label", "side")
    if task.form == "value":
        reason, suitable, together = "opposite labels", same, same_and_together
    else:
        reason, suitable = "same label", pairs(stable) - same
        together = pairs(stable, "side") - same_and_together
    return {
        CANDIDATES: pairs(flows),
        "unstable label": pairs(flows) - pairs(stable),
        reason: pairs(stable) - suitable,
        "across the split": suitable - together,
    }


def render_pair(
    task: Task, template: Template, words: dict[str, str], clean: Flow, corrupted: Flow
) -> dict[str, Any]:
    labels = [clean.label, corrupted.label]
    if task.form == "label":
        labels[1] = INAPPROPRIATE if clean.label == APPROPRIATE else APPROPRIATE
    row: dict[str, Any] = {"origin": f"The {task.form} template, scenario {clean.scenario}"}
    roles = zip(("clean", "corrupted"), ("answer", "foil"), (clean, corrupted), labels, strict=True)
    for prompt, answer, flow, label in roles:
        row[f"{prompt}_message"], row[prompt] = template.render(
            flow.values | {"label": words[label]}
        )
        row[f"{prompt}_scenario"] = None if task.control else flow.scenario
        text = flow.values[task.subject] if task.form == "value" else words[label]
        row[answer] = template.as_answer(fill(text, flow.values) if task.discloses else text)
    return row


def sample_pairs(
    by_side: dict[str, list[Iterator[dict[str, Any]]]], counts: Counter[str], sampling: Sampling
) -> Candidates:
    """Take one pair from each cluster in turn, so that a limit keeps as many clusters as it can."""
    rows: list[dict[str, Any]] = []
    for side in sorted(by_side):
        turns = zip_longest(*by_side[side])
        found = ((cluster, row) for turn in turns for cluster, row in enumerate(turn) if row)
        rows += [{"split": side, "cluster": c} | r for c, r in islice(found, sampling.limit(side))]
    return as_candidates(rows, counts)


def as_candidates(rows: list[dict[str, Any]], counts: Counter[str]) -> Candidates:
    """Numbers the pairs, and deals their clusters out to two halves.

    A cluster goes to the half that is shorter of its answers. Dealt in turn, the halves would
    follow the pairs' alternating directions, and their overlap would measure that.
    """
    clusters: dict[tuple, list[dict[str, Any]]] = defaultdict(list)
    for number, row in enumerate(rows):
        clusters[row["split"], row["cluster"]].append(row | {"pair": number})
    held: dict[tuple[str, int], Counter[str]] = defaultdict(Counter)
    dealt = []
    for (side, _), members in clusters.items():
        answers, halves = [row["answer"] for row in members], (held[side, 0], held[side, 1])
        loads = [(sum(half[answer] for answer in answers), half.total()) for half in halves]
        halves[half := loads.index(min(loads))].update(answers)
        dealt += [row | {"half": half} for row in members]
    counts["over the limit"] = 2 * counts[CANDIDATES] - counts.total() - len(rows)
    attrition = pl.DataFrame({"step": list(counts), "pairs": list(counts.values())})
    lists = {name: pl.List(inner) for name, inner in LISTS.items() if rows and name in rows[0]}
    return Candidates(pl.DataFrame(dealt, _SCHEMA | lists).sort("pair"), attrition)
