"""From a task's scores to one circuit, its one held-out test, and forms that a person can read."""

from functools import partial
from itertools import product
from typing import Any

import numpy as np
import polars as pl

from privacy_circuits.circuits import choice
from privacy_circuits.circuits.choice import LEARNED, RANKINGS, SWAPPED, EdgeChoice, ReadableChoice
from privacy_circuits.circuits.faithfulness import FaithfulnessMetrics
from privacy_circuits.circuits.graph import NodeGraph
from privacy_circuits.circuits.runs import NO_RUNS, summed
from privacy_circuits.circuits.selection import edge_count, ranking, select, unit_count
from privacy_circuits.circuits.specificity import VALENCE, held_out_summary
from privacy_circuits.circuits.variants import EFFECT, Variant
from privacy_circuits.flows.new_words import NEW_WORDS, novelty
from privacy_circuits.flows.split import DISCOVERY, EVALUATION, SEEN, VALIDATION, on_side
from privacy_circuits.flows.valence import ValencePairs
from privacy_circuits.pipeline.job import Job

_Candidates = dict[tuple[str, str, str, int], np.ndarray]  # by method, metric, ranking and size
_READABLE = pl.Schema({"level": str, "split": str, "ranking": str, "units": int})
_WORDS: dict[str, Any] = dict.fromkeys(["promotes", "suppresses"], pl.List(pl.String))
_UNITS = {
    "nodes": {"node": str, "score": float} | _WORDS,
    "spans": {"node": str, "reads": str, "writes": str, "score": float},
}
_TOP_HEADS = pl.Schema(
    {"node": str, "score": float, "reads": str, "writes": str, "attention": float}
    | {"attends_to": pl.List(pl.String)}
    | _WORDS
)


def choose(job: Job, variants: list[Variant], per_case: int, rule: EdgeChoice, seed: int) -> None:
    """Refine the best circuit, and select one by validation NDF. Held-out pairs are not used."""
    from privacy_circuits.attribution.alignment import tokenize_pairs
    from privacy_circuits.attribution.task_runs import run_labelled
    from privacy_circuits.attribution.training import Refiner

    pairs, scores, variants = job.read("pairs"), job.read("scores"), job.all_supported(variants)
    graph = job.graph(scores)
    rule = rule.for_nodes() if isinstance(graph, NodeGraph) else rule
    validation, metric, shards = on_side(pairs, VALIDATION), variants[0].metric, job.shards()
    counts = sorted({edge_count(size, graph) for size in rule.sizes if len(scores)})

    def curves(candidates: _Candidates) -> pl.DataFrame:
        circuits = (
            ((*name, int(mask.sum())), mask)
            for name, values in candidates.items()
            for mask in select(graph, values, [name[-1]])
        )
        runs = run_labelled(job.opened, circuits, choice.CHOICE_LABELS, validation, metric)
        metrics = FaithfulnessMetrics(job.model.memory.least_gap, seed)
        return metrics.curves(summed(runs, per_case), choice.CHOICE_LABELS.names()[:4])

    candidates: _Candidates = {}
    for variant, order in product(variants if len(scores) else [], RANKINGS):
        values = RANKINGS[order](scores[variant.column()].to_numpy())
        candidates |= {(variant.method, variant.metric, order, count): values for count in counts}
    table = shards.get("given", partial(curves, candidates))
    if (rule.refinement_steps or rule.swap_rounds) and table["ndf"].count():
        network, best = job.network(), candidates[table.top_k(1, by="ndf").row(0)[:4]]
        found = tokenize_pairs(network.prompter, on_side(pairs, DISCOVERY), [metric])
        checked = tokenize_pairs(network.prompter, validation, [metric])
        refiner = Refiner(network, found, checked, metric, counts, seed, per_case)
        refined: _Candidates = {}
        if rule.refinement_steps:
            best, job.facts["rounds"] = refiner.run(best, rule.refinement_steps, shards)
            refined |= {("refined", metric, LEARNED, count): best for count in counts}
        for count in counts if rule.swap_rounds else []:
            swapped = refiner.swap(best, count, rule.swap_rounds, shards)
            refined["refined", metric, SWAPPED, count] = swapped
        table, candidates = pl.concat([table, curves(refined)]), candidates | refined
    table = rule.marked(table, "requested_edges")
    circuit = graph.edge_table().clear().with_columns(score=pl.lit(0, pl.Float32), in_circuit=False)
    for name in table.filter("chosen").select(table.columns[:4]).rows():
        (inside,) = select(graph, candidates[name], [name[-1]])
        circuit = graph.edge_table().with_columns(score=candidates[name], in_circuit=inside)
    job.write(choice=table, circuit=circuit.with_columns(scores[EFFECT][: len(circuit)]))


def confirm(job: Job, metric: str, per_case: int, valence: ValencePairs | None, seed: int) -> None:
    """Run the chosen circuit on held-out pairs beside its controls, and on valence pairs."""
    from privacy_circuits.attribution.discovery import apply_chat_template
    from privacy_circuits.attribution.task_runs import run_labelled

    chosen = job.read("circuit")
    graph, own = job.graph(chosen), chosen["in_circuit"].to_numpy()
    circuits = list(choice.held_out_circuits(graph, own, seed)) if len(own) else []
    pairs = job.read("pairs")
    used = pairs.filter("kept", ~pl.col("split").is_in([EVALUATION, SEEN]))

    def run(some: list, on: pl.DataFrame, split: str, words: list[str]) -> pl.DataFrame:
        runs = run_labelled(job.opened, some, choice.HELD_OUT_LABELS, on, metric)
        described = pl.Series(words * len(some), dtype=pl.String)
        return summed(runs.with_columns(split=pl.lit(split), words=described), per_case)

    parts = []
    for side, some in (EVALUATION, circuits), (SEEN, circuits[:1]):
        parts.append(run(some, on := on_side(pairs, side), side, novelty(on, used)))
    if valence and NEW_WORDS in parts[0]["words"]:
        for title, on in valence.by_kind().items():
            on = apply_chat_template(job.opened().prompter, on)
            parts.append(run(circuits[:1], on, VALENCE, [title] * len(on)))
    runs, metrics = pl.concat(parts), FaithfulnessMetrics(job.model.memory.least_gap, seed)
    job.write(held_out_runs=runs, held_out=held_out_summary(runs, metrics))


def read_circuit(job: Job, metric: str, rule: ReadableChoice, seed: int) -> None:
    """Choose and test a circuit of whole nodes and one of spans, and describe the top heads."""
    from privacy_circuits.attribution.readable import Reader

    pairs, metrics = job.read("pairs"), FaithfulnessMetrics(job.model.memory.least_gap, seed)
    reader = None
    has_pairs = all(len(on_side(pairs, side)) for side in (DISCOVERY, VALIDATION, EVALUATION))
    if has_pairs and not job.model.shape.unsupported:
        reader = Reader(job.network(), pairs, next(job.read_each("flows"), None), metric)

    def curves(level: str, side: str, circuits: dict[tuple, np.ndarray]) -> pl.DataFrame:
        used = on_side(pairs, side) if circuits else pairs.clear()
        runs = reader.run(level, [*circuits.values()], used) if reader and circuits else NO_RUNS
        labels = pl.DataFrame([(level, side, *key) for key in circuits], _READABLE, orient="row")
        return metrics.curves(runs.table(labels, used.select("pair", "cluster")), _READABLE.names())

    found = []
    for level, sizes in ("nodes", rule.node_sizes), ("spans", rule.span_sizes):
        schema = pl.Schema({"unit": int, **_UNITS[level]})
        units = reader.units(level).cast(schema) if reader else pl.DataFrame(schema=schema)
        circuits = {}
        for name, size in product(RANKINGS, sizes if reader else []):
            order = ranking(np.abs(RANKINGS[name](units["score"].to_numpy())))
            count = min(unit_count(size, len(units)), len(units))
            circuits[name, count] = units["unit"].to_numpy()[order[:count]]
        tried = rule.marked(curves(level, VALIDATION, circuits), "units")
        best = {key: circuits[key] for key in tried.filter("chosen")["ranking", "units"].rows()}
        found += [tried, curves(level, EVALUATION, best).with_columns(chosen=True)]
        inside = pl.col("unit").is_in([int(unit) for chosen in best.values() for unit in chosen])
        units = units.with_columns(in_circuit=inside).sort(-pl.col("score").abs(), "unit")
        job.write(**{level: units.drop("unit")})
    heads = pl.DataFrame([*reader.top_heads()] if reader else [], _TOP_HEADS, orient="row")
    job.write(readable=pl.concat(found), top_heads=heads)
