"""From a task's scores to one circuit, its one held-out test, and forms that a person can read."""

from functools import partial
from itertools import product
from typing import Any

import numpy as np
import polars as pl

from privacy_circuits.circuits import choice
from privacy_circuits.circuits.choice import LEARNED, RANKINGS, SWAPPED, EdgeChoice, ReadableChoice
from privacy_circuits.circuits.faithfulness import Yardstick
from privacy_circuits.circuits.graph import Graph
from privacy_circuits.circuits.runs import NO_RUNS
from privacy_circuits.circuits.selection import edge_count, ranking, select, unit_count
from privacy_circuits.circuits.variants import EFFECT, Variant
from privacy_circuits.flows.split import DISCOVERY, EVALUATION, VALIDATION, on_side
from privacy_circuits.pipeline.job import Job, Seeded, job_network, setting

_Candidates = dict[tuple[str, str, str, int], np.ndarray]  # by method, metric, ranking and size


class Choose(Seeded):
    """It never runs a held-out pair."""

    variants: list[Variant] = setting(lambda plan, w: plan.variants[w.task])
    rule: EdgeChoice = setting(lambda plan, w: EdgeChoice.within(plan.choice))

    def run(self, job: Job) -> None:
        from privacy_circuits.attribution.task_runs import run_labelled
        from privacy_circuits.attribution.training import Training

        graph, pairs, scores = Graph.of(job.model.shape), job.read("pairs"), job.read("scores")
        validation, metric = on_side(pairs, VALIDATION), self.variants[0].metric
        counts = sorted({edge_count(size, graph) for size in self.rule.sizes})

        def curves(candidates: _Candidates) -> pl.DataFrame:
            circuits = (
                ((*name, int(mask.sum())), mask)
                for name, values in candidates.items()
                for mask in select(graph, values, [name[-1]])
            )
            labels, network = choice.CHOICE_LABELS, partial(job_network, job)
            runs = run_labelled(network, circuits, labels, validation, metric)
            return Yardstick(job.model.memory.least_gap, self.seed).curves(runs, labels.names()[:4])

        candidates: _Candidates = {}
        for variant, order in product(self.variants if len(scores) else [], self.rule.rankings):
            values = RANKINGS[order](scores[variant.column()].to_numpy())
            candidates |= {(*variant, order, count): values for count in counts}
        shards, swaps = job.shards(), self.rule.swap_rounds
        table = shards.get("given", partial(curves, candidates))
        if self.rule.refinement_steps and table["ndf"].count():
            start = candidates[table.top_k(1, by="ndf").row(0)[:4]]
            sides = on_side(pairs, DISCOVERY), validation
            training = Training(job_network(job), sides, metric, counts, self.seed)
            trained, rounds = training.run(start, self.rule.refinement_steps, shards)
            job.facts["rounds"] = rounds
            refined: _Candidates = {("refined", metric, LEARNED, n): trained for n in counts}
            for n in counts if swaps else []:
                refined["refined", metric, SWAPPED, n] = training.swap(trained, n, swaps, shards)
            table, candidates = pl.concat([table, curves(refined)]), candidates | refined
        table = self.rule.marked(table, "requested_edges")
        circuit = graph.edge_table().with_columns(score=pl.lit(0, pl.Float32), in_circuit=False)
        for name in table.filter("chosen").select(table.columns[:4]).rows():
            values, (order, count) = candidates[name], name[2:]
            if order in (LEARNED, SWAPPED) and self.rule.final_steps:
                values = training.finish(trained, count, self.rule.final_steps, shards)
                if order == SWAPPED:
                    values = training.swap(values, count, swaps, shards.within("final"))
            circuit = circuit.with_columns(
                score=values, in_circuit=select(graph, values, [count])[0]
            )
        circuit = circuit if len(table) else circuit.clear()
        job.write(choice=table, circuit=circuit.with_columns(scores[EFFECT][: len(circuit)]))


class Confirm(Seeded):
    metric: str = setting(lambda plan, w: plan.variants[w.task][0].metric)
    draws: int = setting(lambda plan, w: plan.choice.random_circuits)

    def run(self, job: Job) -> None:
        from privacy_circuits.attribution.task_runs import run_labelled

        graph, own = Graph.of(job.model.shape), job.read("circuit")["in_circuit"].to_numpy()
        control = next((t["score"].to_numpy() for t in job.read_each("control") if len(t)), None)
        circuits = (
            circuit
            for size in job.read("choice").filter("chosen")["requested_edges"]
            for circuit in choice.held_out_circuits(
                graph, own, size, control, self.draws, self.seed
            )
        )
        network, pairs = partial(job_network, job), on_side(job.read("pairs"), EVALUATION)
        runs = run_labelled(network, circuits, choice.HELD_OUT_LABELS, pairs, self.metric)
        yardstick = Yardstick(job.model.memory.least_gap, self.seed)
        job.write(held_out_runs=runs, held_out=choice.held_out_summary(runs, yardstick))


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


class ReadCircuit(Seeded):
    metric: str = setting(lambda plan, w: plan.variants[w.task][0].metric)
    rule: ReadableChoice = setting(lambda plan, w: ReadableChoice.within(plan.choice))

    def run(self, job: Job) -> None:
        from privacy_circuits.attribution.readable import Reader

        pairs, yardstick = job.read("pairs"), Yardstick(job.model.memory.least_gap, self.seed)
        reader = None
        if all(len(on_side(pairs, side)) for side in (DISCOVERY, VALIDATION, EVALUATION)):
            reader = Reader(
                job_network(job), pairs, next(job.read_each("flows"), None), self.metric
            )

        def curves(level: str, side: str, circuits: dict[tuple, np.ndarray]) -> pl.DataFrame:
            used = on_side(pairs, side) if circuits else pairs.clear()
            runs = reader.run(level, [*circuits.values()], used) if reader and circuits else NO_RUNS
            labels = pl.DataFrame(
                [(level, side, *key) for key in circuits], _READABLE, orient="row"
            )
            table = runs.table(labels, used.select("pair", "cluster"))
            return yardstick.curves(table, _READABLE.names())

        found = []
        for level, sizes in ("nodes", self.rule.node_sizes), ("spans", self.rule.span_sizes):
            schema = pl.Schema({"unit": int, **_UNITS[level]})
            units = reader.units(level).cast(schema) if reader else pl.DataFrame(schema=schema)
            circuits = {}
            for name, size in product(self.rule.rankings, sizes if reader else []):
                order = ranking(np.abs(RANKINGS[name](units["score"].to_numpy())))
                count = min(unit_count(size, len(units)), len(units))
                circuits[name, count] = units["unit"].to_numpy()[order[:count]]
            tried = self.rule.marked(curves(level, VALIDATION, circuits), "units")
            best = {key: circuits[key] for key in tried.filter("chosen")["ranking", "units"].rows()}
            found += [tried, curves(level, EVALUATION, best).with_columns(chosen=True)]
            inside = pl.col("unit").is_in(
                [int(unit) for chosen in best.values() for unit in chosen]
            )
            units = units.with_columns(in_circuit=inside).sort(-pl.col("score").abs(), "unit")
            job.write(**{level: units.drop("unit")})
        heads = pl.DataFrame([*reader.top_heads()] if reader else [], _TOP_HEADS, orient="row")
        job.write(readable=pl.concat(found), top_heads=heads)
