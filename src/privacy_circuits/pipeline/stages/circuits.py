"""From a task's candidate pairs to its edge scores, its circuit runs and their evidence."""

from collections.abc import Callable, Sequence
from functools import partial

import polars as pl

from privacy_circuits.circuits.design import LABEL_SCHEMA, Design
from privacy_circuits.circuits.evidence import exact_effects, task_curves, task_summary
from privacy_circuits.circuits.graph import Graph
from privacy_circuits.circuits.variants import Variant
from privacy_circuits.files.documents import user_path
from privacy_circuits.flows.attrition import attrition, why_no_pairs
from privacy_circuits.flows.pair_files import read_pairs
from privacy_circuits.flows.pairs import Candidates, control_pairs, file_pairs, scenario_pairs
from privacy_circuits.flows.split import DISCOVERY, EVALUATION, Sampling, on_side
from privacy_circuits.flows.tasks import Task
from privacy_circuits.flows.templates import Controls
from privacy_circuits.pipeline.job import Job, Seeded, Stage, job_network, setting
from privacy_circuits.pipeline.plan import File, Wording


class FindCandidates(Stage):
    task: Task = setting(lambda plan, w: plan.tasks[w.task])
    sampling: Sampling = setting(lambda plan, w: plan.sampling(w.task))
    source: File | Controls | Wording = setting(lambda plan, w: plan.pair_source(w.task))

    def find(self, judged: Callable[[], tuple[pl.DataFrame, Sequence[str]]]) -> Candidates:
        """`judged` gives the flows and their labels."""
        if isinstance(self.source, File):
            return file_pairs(read_pairs(user_path(self.source.path)), self.sampling)
        if isinstance(self.source, Controls):
            return control_pairs(self.task, self.source, self.sampling)
        return scenario_pairs(self.task, *judged(), *self.source, self.sampling)

    def run(self, job: Job) -> None:
        found = self.find(lambda: (job.read("flows"), job.read("judgments")["label"].to_list()))
        job.write(candidates=found.pairs, drops=found.attrition)


class Score(Stage):
    form: str = setting(lambda plan, w: plan.tasks[w.task].form)
    variants: list[Variant] = setting(lambda plan, w: plan.variants[w.task])
    steps: int = setting(lambda plan, w: plan.steps)
    refinement: tuple[int, int] = setting(lambda plan, w: plan.refinement)

    def run(self, job: Job) -> None:
        from privacy_circuits.attribution.discovery import check_pairs, no_scores, score_task

        network, variants = partial(job_network, job), self.variants
        pairs = check_pairs(network, job.read("candidates"), self.form, variants[0].metric)
        counts = attrition(job.read("drops"), pairs)
        if on_side(pairs, DISCOVERY).is_empty():
            job.facts["no_pairs"], scores = why_no_pairs(counts), no_scores(variants)
        else:
            scores = score_task(
                network(), pairs, variants, self.steps, self.refinement, job.shards()
            )
        job.write(pairs=pairs, attrition=counts, scores=scores)


class RunCircuits(Seeded):
    variants: list[Variant] = setting(lambda plan, w: plan.variants[w.task])
    design: Design = setting(lambda plan, w: plan.study.evaluation)

    def run(self, job: Job) -> None:
        from privacy_circuits.attribution.task_runs import run_labelled

        graph, pairs, scores = Graph.of(job.model.shape), job.read("pairs"), job.read("scores")
        sides = {
            EVALUATION: self.design.held_out(graph, scores, self.variants, self.seed),
            # A score estimates an effect on the pairs that it was computed from.
            DISCOVERY: self.design.single_edges(graph, scores, self.variants[0]),
        }
        pairs = pairs if len(scores) else pairs.clear()
        # Every variant's circuits are judged by the first metric, so that they can be compared.
        run = partial(run_labelled, partial(job_network, job), metric=self.variants[0].metric)
        job.write(runs=pl.concat(run(sides[s], LABEL_SCHEMA, on_side(pairs, s)) for s in sides))


class Faithfulness(Seeded):
    variants: list[Variant] = setting(lambda plan, w: plan.variants[w.task])

    def run(self, job: Job) -> None:
        pairs, scores, runs = job.read("pairs"), job.read("scores"), job.read("runs")
        graph, exact = Graph.of(job.model.shape), exact_effects(scores, runs, self.variants[0])
        summary = task_summary(graph, pairs, scores, runs, self.variants, self.seed)
        job.write(curves=task_curves(runs, self.seed), exact=exact, summary=summary)
