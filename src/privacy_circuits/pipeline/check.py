"""`privacy-circuits check`: what a study will do and cost, before anything is queued."""

import math
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import polars as pl

from privacy_circuits.attribution.alignment import tokenize_pairs
from privacy_circuits.attribution.discovery import completed
from privacy_circuits.attribution.self_check import TOLERANCES, self_check
from privacy_circuits.circuits.graph import Graph
from privacy_circuits.disclosure.asking import Asking
from privacy_circuits.disclosure.from_flows import FLOWS, flow_tasks
from privacy_circuits.disclosure.settings import SCREENED, TOLD
from privacy_circuits.disclosure.task_files import read_tasks
from privacy_circuits.elicitation.choose import resolve_backend
from privacy_circuits.elicitation.elicit import Elicitation
from privacy_circuits.errors import UserError
from privacy_circuits.flows.pairs import CANDIDATES, Candidates
from privacy_circuits.flows.votes import APPROPRIATE, INAPPROPRIATE
from privacy_circuits.models.hub import PinnedModel, pin_model
from privacy_circuits.models.memory import GB
from privacy_circuits.models.prompter import Prompter
from privacy_circuits.pipeline.config_files import read_config
from privacy_circuits.pipeline.plan import Plan
from privacy_circuits.pipeline.preflight import check_model
from privacy_circuits.pipeline.stages.circuits import FindCandidates
from privacy_circuits.pipeline.workload import passes, timed_minutes

# Rough rates, in floating-point operations a second, and the tokens that a pass does not share.
_RATES = {"two CPU cores": 1e11, "a GPU": 5e13}
_UNSHARED_TOKENS = 25


def check_study(config: Path, model_checks: bool) -> Iterator[str]:
    plan = Plan(read_config(config), config.name)
    yield f"{config} is valid. Results go to {plan.root}/."
    scenarios = None
    if plan.study.scenarios:
        scenarios = plan.study.scenarios.open().table()
        yield (
            f"Scenarios: {len(scenarios):,}, of which {scenarios['expected'].count():,} have "
            f"norms. Parameters: {', '.join(plan.parameters) or 'none'}."
        )
    tasks = {name: _possible_pairs(plan, name, scenarios) for name in plan.tasks}
    for name, found in tasks.items():
        possible, limits = dict(found.attrition.rows())[CANDIDATES], plan.sampling(name)
        vote = ", before the model is asked" * plan.tasks[name].uses_flows
        yield (
            f"  {name}: {possible:,} possible pairs{vote}; at most {limits.max_discovery} for "
            f"discovery and {limits.max_evaluation} for evaluation"
        )
    jobs = {"elicit": len(plan.shards), "score": len(tasks), "run_circuits": len(tasks)}
    jobs |= {"run_transfer": int(len(tasks) > 1), "explain": len(plan.queries)}
    jobs["margins"] = len(
        {task.material for task in plan.tasks.values() if task.form == "contrast"}
    )
    if plan.study.choice:
        jobs |= {
            "choose": len(tasks),
            "confirm": len(tasks),
            "read_circuit": len(plan.readable_tasks),
        }
    if plan.study.patch:
        jobs |= {"patch_search": 1, "patch_judge": len(plan.arms)}
        jobs |= {"patch_lora": int("lora" in plan.arms)}
    if plan.study.disclosure:
        jobs |= {"disclose": len(plan.disclosure_arms), "screen": SCREENED in plan.disclosure_arms}
    work = sum(count * passes(plan, rule) for rule, count in jobs.items() if count)
    timed = sum(count * timed_minutes(plan, rule) for rule, count in jobs.items())
    for name in plan.models:
        check_model(plan, name)
    for name, model in plan.models.items():
        pinned = replace(pin_model(*plan.model_location(name), model_checks), dtype=model.dtype)
        yield from _describe(plan, name, pinned, work)
        if timed:
            yield f"  And up to {timed:g} min of fitting against the clock"
        yield from _prompts(plan, Prompter.load(pinned), scenarios, tasks)
        if model_checks:
            yield from _prove(pinned, plan.study.compute.device)


def _possible_pairs(plan: Plan, name: str, scenarios: pl.DataFrame | None) -> Candidates:
    """With made-up margins or labels, which are enough to count pairs and to render some."""

    def judged(flows: pl.DataFrame) -> list:
        if plan.tasks[name].form == "contrast":
            return (flows["text"].hash() % 100).to_list()
        return [APPROPRIATE if coin else INAPPROPRIATE for coin in flows["text"].hash() % 2]

    stage = FindCandidates.from_plan(plan, SimpleNamespace(task=name))
    return stage.find(lambda: pl.DataFrame(scenarios), judged)


def _describe(plan: Plan, name: str, pinned: PinnedModel, work: int) -> Iterator[str]:
    shape, memory, study = pinned.shape, pinned.memory, plan.study
    yield (
        f"\n{name}: {shape.family}, {shape.parameters / 1e6:,.0f}M parameters, "
        f"{Graph.of(shape).n_edges:,} edges, {memory.dtype}, revision {pinned.revision}"
    )
    if study.scenarios:
        backend = resolve_backend(study.elicitation.backend, study.compute, pinned)
        yield f"  Back end on this machine: {backend}"
    peak = memory.peak(memory.scoring_per_token(study.attribution.steps), tokens=128)
    yield f"  Memory, predicted: {peak / GB:.1f} GB to score a pair of 128 tokens"
    operations = 2 * shape.layer_parameters * _UNSHARED_TOKENS * work
    times = (f"{math.ceil(operations / rate / 60):,} min on {on}" for on, rate in _RATES.items())
    yield f"  Time, a rough estimate without loading: {', or '.join(times)}"


def _prompts(
    plan: Plan, prompter: Prompter, scenarios: pl.DataFrame | None, tasks: dict[str, Candidates]
) -> Iterator[str]:
    def spelled(labels: list[list[int]]) -> str:
        pieces = ("|".join(prompter.tokenizer.decode([token]) for token in ids) for ids in labels)
        return ", ".join(map(repr, pieces))

    if not prompter.is_chat:
        yield "  It has no chat template, so it gets plain prompts."
    if scenarios is not None:
        elicitation = Elicitation(prompter, plan.wordings, plan.protocol)
        longest = scenarios.top_k(1, by=pl.col("text").str.len_bytes())
        questions = list(plan.wordings.questions(longest, plan.protocol.option_order))
        first, *_ = map(elicitation.request, questions)
        yield f"  The longest scenario's first rating prompt, {len(first.prompt)} tokens:"
        yield f"    {elicitation.prompt(questions[0])!r}\n    Options: {spelled(first.options)}"
    for name, found in tasks.items():
        pairs = completed(prompter, found.pairs, plan.tasks[name].form)
        if tokenized := tokenize_pairs(prompter, pairs, [v.metric for v in plan.variants[name]]):
            yield f"  {name}:\n    {pairs['clean'][0]!r}"
            yield f"    Answer and foil: {spelled([tokenized[0].answer, tokenized[0].foil])}"
    for source in plan.disclosure.tasks if plan.study.disclosure else ():
        jobs = flow_tasks(pl.DataFrame(scenarios)) if source == FLOWS else read_tasks(source)
        system = plan.disclosure.system_prompt if TOLD in plan.disclosure_arms else None
        asking = Asking(prompter, plan.disclosure.max_new_tokens, system)
        yield f"  {source}: {len(jobs):,} tasks, of at most {asking.longest(jobs):,} tokens in all:"
        yield f"    {asking.prompt(jobs[0])!r}"


def _prove(pinned: PinnedModel, device: str) -> Iterator[str]:
    for claim, error in self_check(pinned, device).items():
        if not error <= TOLERANCES[pinned.memory.dtype]:
            raise UserError(
                f"{pinned.source} fails the check that {claim}: it is off by {error:.2g} of the "
                "logits' spread. Try `dtype: float32`; if that fails too, do not use this model."
            )
        yield f"  Checked: {claim} (off by {error:.1g} of the logits' spread)"
