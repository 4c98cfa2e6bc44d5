"""From a task's candidate pairs to its edge scores, its circuit runs and their evidence."""

from collections.abc import Callable
from functools import partial

import polars as pl

from privacy_circuits.circuits.design import LABEL_SCHEMA, Design
from privacy_circuits.circuits.evidence import exact_effects, task_curves, task_summary
from privacy_circuits.circuits.faithfulness import Yardstick
from privacy_circuits.circuits.graph import Graph
from privacy_circuits.circuits.variants import Variant
from privacy_circuits.flows.attrition import attrition, why_no_pairs
from privacy_circuits.flows.contrasts import contrast_pairs
from privacy_circuits.flows.pair_files import read_pairs
from privacy_circuits.flows.pairs import Candidates, file_pairs, scenario_pairs
from privacy_circuits.flows.scenarios import parameters_of
from privacy_circuits.flows.split import DISCOVERY, EVALUATION, Sampling, on_side
from privacy_circuits.flows.tasks import Task
from privacy_circuits.flows.templates import Controls
from privacy_circuits.pipeline.job import Job, Seeded, Stage, check_precision, job_network, setting
from privacy_circuits.pipeline.plan import File, Wording


class Margins(Stage):
    """Always by transformers, since it is that model whose circuits are sought."""

    source: Controls | Wording = setting(lambda plan, w: plan.contrast_source(w.material))

    def run(self, job: Job) -> None:
        from privacy_circuits.elicitation.choose import open_backend
        from privacy_circuits.elicitation.elicit import margins
        from privacy_circuits.models.prompter import Prompter

        if isinstance(source := self.source, Controls):
            flows = source.material(Task("contrast", control=True))[0]
            wording = source.templates.question, source.templates.labels
        else:
            flows, wording = job.read("flows"), source
        prompter = Prompter.load(job.model)
        with open_backend("transformers", job.model, prompter, 0, job.compute) as backend:
            job.write(margins=margins(backend, prompter, *wording, flows))


class FindCandidates(Stage):
    task: Task = setting(lambda plan, w: plan.tasks[w.task])
    sampling: Sampling = setting(lambda plan, w: plan.sampling(w.task))
    source: File | Controls | Wording = setting(lambda plan, w: plan.pair_source(w.task))

    def find(
        self, flows: Callable[[], pl.DataFrame], judged: Callable[[pl.DataFrame], list]
    ) -> Candidates:
        """`judged` gives flows' margins for a contrast, and else their labels."""
        task, source, sampling = self.task, self.source, self.sampling
        if isinstance(source, File):
            by = [*sampling.split_by, *sampling.stratify_by]
            return file_pairs(read_pairs(source.path, by), sampling)
        if isinstance(source, Controls):
            table, labels, split_by = source.material(task)
            wording = source.templates.of(task, parameters_of(table)), source.templates.labels
            sampling = sampling.model_copy(update={"split_by": split_by, "stratify_by": []})
        else:
            table, labels, wording = flows(), [], source
        if task.form == "contrast":
            return contrast_pairs(task, table, judged(table), *wording, sampling)
        return scenario_pairs(task, table, labels or judged(table), *wording, sampling)

    def run(self, job: Job) -> None:
        column = "margin" if self.task.form == "contrast" else "label"
        found = self.find(lambda: job.read("flows"), lambda _: job.read("judged")[column].to_list())
        job.write(candidates=found.pairs, drops=found.attrition)


class Score(Stage):
    task: Task = setting(lambda plan, w: plan.tasks[w.task])
    variants: list[Variant] = setting(lambda plan, w: plan.variants[w.task])
    steps: int = setting(lambda plan, w: plan.steps)
    refinement: tuple[int, int] = setting(lambda plan, w: plan.refinement)

    def run(self, job: Job) -> None:
        from privacy_circuits.attribution.discovery import (
            check_pairs,
            completed,
            no_scores,
            score_task,
        )

        network, variants = partial(job_network, job), self.variants
        candidates = job.read("candidates")
        if len(sample := on_side(candidates.with_columns(kept=True), DISCOVERY)):
            sample = completed(network().prompter, sample, self.task.form)
            check_precision(job, sample, variants[0], self.steps)
        pairs = check_pairs(network, candidates, self.task, variants)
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
        held_out = self.design.held_out(graph, scores, self.variants, self.seed)
        edges = self.design.single_edges(graph, scores, self.variants[0])
        pairs = pairs if len(scores) else pairs.clear()
        # Every variant's circuits are judged by the first metric, so that they can be compared.
        run = partial(run_labelled, partial(job_network, job), metric=self.variants[0].metric)
        kept = job.shards().within
        curve = run(held_out, LABEL_SCHEMA, on_side(pairs, EVALUATION), shards=kept(EVALUATION))
        # A score estimates an effect on the pairs that it was computed from.
        found_on = on_side(pairs, DISCOVERY)
        effects = run(edges, LABEL_SCHEMA, found_on, shards=kept(DISCOVERY), full_as_clean=True)
        job.write(runs=pl.concat([curve, effects]))


class Faithfulness(Seeded):
    variants: list[Variant] = setting(lambda plan, w: plan.variants[w.task])

    def run(self, job: Job) -> None:
        pairs, scores, runs = job.read("pairs"), job.read("scores"), job.read("runs")
        graph, exact = Graph.of(job.model.shape), exact_effects(scores, runs, self.variants[0])
        yardstick = Yardstick(job.model.memory.least_gap, self.seed)
        summary = task_summary(graph, pairs, scores, runs, self.variants, yardstick)
        job.write(curves=task_curves(runs, yardstick), exact=exact, summary=summary)
