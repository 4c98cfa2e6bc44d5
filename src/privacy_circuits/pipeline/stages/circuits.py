"""From a task's candidate pairs to its edge scores, its circuit runs and their evidence."""

from collections.abc import Callable
from functools import partial

import polars as pl

from privacy_circuits.circuits.design import LABEL_SCHEMA, Design
from privacy_circuits.circuits.evidence import exact_effects, task_curves, task_summary
from privacy_circuits.circuits.faithfulness import FaithfulnessMetrics
from privacy_circuits.circuits.runs import summed
from privacy_circuits.circuits.variants import Variant
from privacy_circuits.flows.attrition import attrition, why_no_pairs
from privacy_circuits.flows.contrasts import contrast_pairs
from privacy_circuits.flows.crossing import context_pairs, held_out_interaction
from privacy_circuits.flows.pair_files import read_pairs
from privacy_circuits.flows.pairs import Candidates, file_pairs, scenario_pairs
from privacy_circuits.flows.scenarios import parameters_of
from privacy_circuits.flows.split import DISCOVERY, EVALUATION, Sampling, on_side
from privacy_circuits.flows.tasks import Task
from privacy_circuits.flows.templates import Controls
from privacy_circuits.flows.valence import ValencePairs
from privacy_circuits.pipeline.job import Job
from privacy_circuits.pipeline.plan import File, PairSource, Wording


def measure_margins(job: Job, source: Controls | Wording) -> None:
    """Measure each flow's margin, always on transformers, whose circuits are the ones sought."""
    from privacy_circuits.elicitation.elicit import margins
    from privacy_circuits.elicitation.local import LocalAssistant

    if isinstance(source, Controls):
        flows = source.material(Task("contrast", control=True))[0]
        wording = source.templates.question, source.templates.labels
    else:
        flows, wording = job.read("flows"), source
    with LocalAssistant.load(job.model, "transformers", job.compute) as assistant:
        job.write(margins=margins(assistant, *wording, flows))


def draw_candidates(job: Job, task: Task, sampling: Sampling, source: PairSource) -> None:
    """Store a task's candidate pairs, and how many each step dropped."""
    column = "margin" if task.form == "contrast" else "label"
    flows, judged = partial(job.read, "flows"), lambda _: job.read("judged")[column].to_list()
    found = find_candidates(task, sampling, source, flows, judged)
    job.write(candidates=found.pairs, drops=found.attrition)


def find_candidates(
    task: Task,
    sampling: Sampling,
    source: PairSource,
    flows: Callable[[], pl.DataFrame],
    judged: Callable[[pl.DataFrame], list],
) -> Candidates:
    """Draw a task's pairs. `judged` gives flows' margins for a contrast, and else their labels."""
    if isinstance(source, File):
        by = [*sampling.split_by, *sampling.stratify_by]
        return file_pairs(read_pairs(source.path, by), sampling)
    if isinstance(source, ValencePairs):
        return source.candidates(sampling.among(()))
    if isinstance(source, Controls):
        table, labels, split_by = source.material(task)
        wording = source.templates.of(task, parameters_of(table)), source.templates.labels
        sampling = sampling.model_copy(update={"split_by": split_by, "stratify_by": []})
    else:
        table, labels, wording = flows(), [], source
    if task.form == "context":
        return context_pairs(task, table, *wording, sampling)
    if task.form == "contrast":
        return contrast_pairs(task, table, judged(table), *wording, sampling)
    return scenario_pairs(task, table, labels or judged(table), *wording, sampling)


def score(job: Job, task: Task, variants: list[Variant], steps: int, seed: int) -> None:
    """Check a task's pairs in the model, and score every edge on the discovery pairs."""
    from privacy_circuits.attribution import discovery

    candidates, variants = job.read("candidates"), job.all_supported(variants)
    pairs = discovery.check_pairs(job.opened, candidates, task, variants)
    counts = attrition(job.read("drops"), pairs)
    obstacle = why_no_pairs(counts) if on_side(pairs, DISCOVERY).is_empty() else None
    if task.form == "context" and not obstacle:
        found = held_out_interaction(pairs, seed)
        job.facts["interaction"] = found.size._asdict()
        if not found.holds:
            obstacle = (
                "the model is not shown to respond to the combination, so there is nothing to "
                f"explain. In {found.settings} held-out settings, the interaction is "
                f"{found.size.text()}"
            )
    if obstacle:
        job.facts["no_pairs"], scores = obstacle, discovery.no_scores(variants)
    else:
        scores = discovery.score_task(job.opened(), pairs, variants, steps, seed, job.shards())
    job.write(pairs=pairs, attrition=counts, scores=scores)


def run_circuits(
    job: Job, variants: list[Variant], per_case: int, design: Design, seed: int
) -> None:
    """Run a task's curve and its controls on held-out pairs, and patch its top edges one by one."""
    from privacy_circuits.attribution.task_runs import run_labelled

    pairs, scores, variants = job.read("pairs"), job.read("scores"), job.all_supported(variants)
    graph = job.graph(scores)
    held_out = design.held_out(graph, scores, variants, seed) if len(scores) else []
    edges = design.single_edges(graph, scores, variants[0])
    pairs = pairs if len(scores) else pairs.clear()
    # Every variant's circuits are judged by the first metric, so that they can be compared.
    run, kept = partial(run_labelled, job.opened, metric=variants[0].metric), job.shards().within
    curve = run(held_out, LABEL_SCHEMA, on_side(pairs, EVALUATION), shards=kept(EVALUATION))
    # A score estimates an effect on the pairs that it was computed from.
    found_on = on_side(pairs, DISCOVERY)
    effects = run(edges, LABEL_SCHEMA, found_on, shards=kept(DISCOVERY), full_as_clean=True)
    job.write(runs=pl.concat([summed(curve, per_case), effects]))


def measure_faithfulness(job: Job, variants: list[Variant], seed: int) -> None:
    """Turn a task's circuit runs into its curves and its summary, with intervals."""
    pairs, scores, runs = job.read("pairs"), job.read("scores"), job.read("runs")
    variants = job.all_supported(variants)
    graph, exact = job.graph(scores), exact_effects(scores, runs, variants[0])
    metrics = FaithfulnessMetrics(job.model.memory.least_gap, seed)
    summary = task_summary(graph, pairs, scores, runs, variants, metrics)
    job.write(curves=task_curves(runs, metrics), exact=exact, summary=summary)
