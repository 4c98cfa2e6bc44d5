"""A study's model jobs: how many, roughly how many forward passes each, and their memory."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from privacy_circuits.circuits.choice import RANKINGS
from privacy_circuits.circuits.variants import REFINEMENT_STEPS
from privacy_circuits.disclosure.from_flows import FLOWS
from privacy_circuits.disclosure.settings import SCREENED
from privacy_circuits.editing.edits import OTHER_EDITS, TRAINED
from privacy_circuits.editing.settings import FLOWS_PER_GPU_PASS, FLOWS_PER_PASS
from privacy_circuits.elicitation.elicit import Elicitation
from privacy_circuits.flows.datasets import DATASETS
from privacy_circuits.flows.scenarios import Scenarios
from privacy_circuits.models.memory import Memory
from privacy_circuits.models.served import announcement
from privacy_circuits.models.shape import Shape
from privacy_circuits.pipeline.plan import Plan

PROMPT_TOKENS, _FLOW_TOKENS = 128, 40  # the second are those that a pass shares with no other
_WITH_BACKWARD = 2  # passes, since no weight needs a gradient; a patched run is counted as much
# In floating-point operations a second. The GPU's is a guess for an A100, on small batches.
_TWO_CORE_RATE, _GPU_RATE = 1.5e11, 5e13
FITS = "patch_search", "patch_baseline", "patch_lora"
_AROUND_A_FIT, _TRIAL = 4000, 1600  # passes: to rate doubts and set caution; to try a candidate
_TASK_PASSES = 30  # a disclosure task's prompt is long, and none of it is shared


def model_jobs(plan: Plan) -> dict[str, int]:
    """Count one model's jobs, by rule."""
    study, tasks = plan.study, len(plan.tasks)
    jobs = {"elicit": len(plan.shards) * bool(study.scenarios)}
    jobs["probe"] = bool(study.audit)
    jobs["precision"] = bool(tasks or plan.queries)
    jobs["margins"] = len({t.material for t in plan.tasks.values() if t.form == "contrast"})
    jobs |= {"score": tasks, "run_circuits": tasks}
    jobs["run_transfer"] = bool(tasks > 1 and study.overlap.transfer_sizes)
    jobs["ablate"] = len(study.ablations)
    if study.choice:
        jobs |= dict.fromkeys(["choose", "confirm"], len(plan.chosen_tasks))
        jobs["read_circuit"] = len(plan.readable_tasks)
    if study.patch:
        jobs |= {
            "patch_search": 1,
            "patch_baseline": sum(arm in OTHER_EDITS for arm in plan.arms),
            "patch_lora": "lora" in plan.arms,
            "patch_judge": len(plan.arms),
        }
    if study.disclosure:
        jobs |= {"screen": SCREENED in plan.disclosure_arms, "disclose": len(plan.disclosure_arms)}
    jobs |= {"explain": len(plan.queries), "features": len(plan.with_features)}
    jobs["train_saes"] = plan.trains_saes
    return {rule: int(count) for rule, count in jobs.items() if count}


def announcements(plan: Plan, jobs: Iterable[tuple[str, Mapping[str, str]]]) -> Iterator[str]:
    """Say what each server will be sent by these jobs, each given by its rule and wildcards."""
    totals: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(2, int))
    for rule, wildcards in jobs:
        if model := plan.served.get(wildcards.get("model", "")):
            totals[model.host] += _questions(plan, rule, wildcards)
    yield from (announcement(host, *total) for host, total in totals.items() if total.any())


def _questions(plan: Plan, rule: str, wildcards: Mapping[str, str]) -> tuple[int, int]:
    """Count a job's questions, and the options in all of them. A writing task has one."""
    if rule == "elicit":
        first, last = plan.shards[int(wildcards["shard"])]
        return Elicitation(plan.wordings, plan.protocol).count(last - first)
    if rule == "probe":
        asked = plan.scenario_count * len(plan.yes_no.messages)
        tasks = sum(map(plan.count_tasks, [FLOWS, *plan.audit.tasks]))
        return asked + tasks, 2 * asked + tasks
    each = (
        min(plan.count_tasks(name), plan.disclosure.max_tasks) for name in plan.disclosure.tasks
    )
    tasks = sum(each) if rule == "disclose" else 0
    return tasks, tasks


def least_memory(plan: Plan, rule: str, memory: Memory, tokens: int = PROMPT_TOKENS) -> int:
    """Predict a job's bytes for one prompt or pair at a time. Batches grow into what is left."""
    if rule in FITS:
        flows = _FLOW_TOKENS * FLOWS_PER_GPU_PASS  # a CPU's two workers hold nearly as many
        return memory.peak(memory.saved_per_token(), tokens + flows)
    steps = {"precision": plan.steps, "score": plan.steps, "choose": 2, "read_circuit": 2}
    steps["explain"] = max((queries.steps for queries in plan.queries.values()), default=1)
    if rule in steps:
        return memory.peak(memory.scoring_per_token(steps[rule]), tokens)
    if rule in ("run_circuits", "run_transfer", "confirm", "features", "ablate"):
        return memory.peak(memory.circuit_run_per_token(), tokens)
    return memory.peak(
        memory.elicitation_per_token(), tokens * (8 if rule in ("disclose", "probe") else 1)
    )


def minutes(plan: Plan, rule: str, shape: Shape, on_gpu: bool, rate: float | None = None) -> float:
    """Estimate the time of a rule's largest job, once its model is loaded.

    `rate` is the machine's floating-point operations a second, if they were measured.
    """
    operations = 2 * shape.layer_parameters * _FLOW_TOKENS * passes(plan, rule)
    if on_gpu and rule in FITS:
        operations *= FLOWS_PER_GPU_PASS // FLOWS_PER_PASS
    return operations / (rate or (_GPU_RATE if on_gpu else _TWO_CORE_RATE)) / 60


def passes(plan: Plan, rule: str) -> int:
    """Estimate the forward passes of a rule's largest job."""
    if rule == "elicit":
        scenarios = min(plan.scenario_count, plan.study.compute.scenarios_per_job)
        return 2 * scenarios * len(plan.wordings.wordings)
    if rule == "probe":
        tasks = sum(map(plan.count_tasks, [FLOWS, *plan.audit.tasks]))
        return plan.scenario_count * len(plan.yes_no.messages) + _TASK_PASSES * tasks
    if rule == "margins":
        return plan.scenario_count
    if rule == "precision":
        return 2 * _WITH_BACKWARD * 4 * (plan.steps + 1)
    if rule in ("disclose", "screen"):
        return _TASK_PASSES * plan.disclosure.max_tasks * len(plan.disclosure.tasks)
    if rule.startswith("patch"):
        return _patch_passes(plan, rule)
    if rule in ("explain", "features", "train_saes"):
        return _query_passes(plan, rule)
    study, evaluation = plan.study, plan.study.evaluation
    variants = max(map(len, plan.variants.values()))
    samplings = [plan.sampling(task) for task in plan.tasks]
    discovery = max(sampling.max_discovery for sampling in samplings)
    if rule == "score":
        refined = REFINEMENT_STEPS if "refined" in study.attribution.methods else 0
        # The variants share their forward passes, and each metric has a backward pass of its own.
        metrics = max(len({v.metric for v in own}) for own in plan.variants.values())
        each_pair = 3 + plan.steps * (1 + metrics) + variants
        return discovery * each_pair + _WITH_BACKWARD * 6 * refined
    held_out = max(s.max_evaluation for s in samplings) if study.pairs.held_out else discovery
    choice, tried = plan.choice, study.pairs.max_validation * len(RANKINGS)
    if rule == "choose":
        steps = choice.refinement_steps
        swapping = choice.swap_rounds * (len(choice.sizes) + 1) * discovery
        return _WITH_BACKWARD * (tried * variants * len(choice.sizes) + 2 * steps + 2 * swapping)
    if rule == "confirm":
        valence = sum(len(kind.pairs) for kind in plan.valence.valence.kinds.values())
        return _WITH_BACKWARD * (held_out * 6 + valence)
    if rule == "read_circuit":
        return _WITH_BACKWARD * (2 * discovery + tried * len(choice.node_sizes + choice.span_sizes))
    if rule == "ablate":
        runs = max(len(one.by) * (one.random_draws + 5) for one in study.ablations)
        return _WITH_BACKWARD * held_out * len(plan.tasks) * runs
    if rule == "run_transfer":
        return _WITH_BACKWARD * held_out * len(plan.tasks) ** 2 * len(study.overlap.transfer_sizes)
    controls = len(evaluation.control_sizes) * (variants + evaluation.random_circuits + 1)
    circuits = len(evaluation.sizes) + controls + 20 * evaluation.areas
    return _WITH_BACKWARD * (held_out * circuits + discovery * evaluation.exact_edges)


def fitting_passes(plan: Plan) -> int:
    """Estimate the passes of one fit's steps, each of which runs the system prompt again."""
    letters = max(len(model.system or "") for model in plan.models.values())
    system = letters // (4 * _FLOW_TOKENS)  # a token has about four letters
    return _WITH_BACKWARD * plan.patch.steps * 2 * (FLOWS_PER_PASS + system)


def _patch_passes(plan: Plan, rule: str) -> int:
    patch, fit = plan.patch, fitting_passes(plan) + _AROUND_A_FIT
    rating = 4 * round(plan.scenario_count * plan.study.pairs.held_out)
    gated = 4 * sum(_size(plan, entry) for entry in patch.gate.sets)
    trains = TRAINED in patch.interventions
    if rule == "patch_search":
        return len(patch.sizes) * (trains * fit + len(patch.interventions) * _TRIAL) + _TRIAL
    if rule == "patch_baseline":
        return patch.random_draws * trains * fit + 4 * _TRIAL
    return fit if rule == "patch_lora" else max(rating + gated, patch.random_draws * rating)


def _size(plan: Plan, entry: Scenarios) -> int:
    public = DATASETS.get(entry.source)
    return public.size if public else len(plan.patch_sets[entry.name])


def _query_passes(plan: Plan, rule: str) -> int:
    if rule != "explain":
        return 1000
    sets = plan.study.queries
    work = (
        q.wanted * (4 * q.fit_steps + q.candidates * (q.steps + 4 * len(q.all_sizes))) for q in sets
    )
    return _WITH_BACKWARD * max(work)
