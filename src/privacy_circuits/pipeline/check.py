"""`privacy-circuits check`: what a study will do and cost, before anything is queued."""

import math
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import polars as pl

from privacy_circuits.attribution.alignment import tokenize_pairs
from privacy_circuits.attribution.discovery import completed
from privacy_circuits.attribution.self_check import TOLERANCES, self_check
from privacy_circuits.circuits.graph import Graph
from privacy_circuits.disclosure.asking import Asking
from privacy_circuits.disclosure.from_flows import FLOWS, flow_tasks
from privacy_circuits.disclosure.settings import TOLD
from privacy_circuits.disclosure.task_files import read_tasks
from privacy_circuits.editing.assessment import ability_requests, pieces
from privacy_circuits.editing.gate import Abilities
from privacy_circuits.editing.material import PARTS
from privacy_circuits.elicitation.choose import resolve_backend
from privacy_circuits.elicitation.elicit import Elicitation
from privacy_circuits.errors import UserError
from privacy_circuits.flows.pairs import CANDIDATES, Candidates
from privacy_circuits.flows.votes import APPROPRIATE, INAPPROPRIATE
from privacy_circuits.models.hub import PinnedModel, check_room, download_size, pin_model
from privacy_circuits.models.memory import GB
from privacy_circuits.models.prompter import Prompter
from privacy_circuits.pipeline.config_files import read_config
from privacy_circuits.pipeline.plan import Plan
from privacy_circuits.pipeline.preflight import check_model
from privacy_circuits.pipeline.stages.circuits import FindCandidates
from privacy_circuits.pipeline.workload import (
    PROMPT_TOKENS,
    least_memory,
    model_jobs,
    passes,
    timed_minutes,
)
from privacy_circuits.queries.sae_files import check_releases

# Rough rates, in floating-point operations a second, and the tokens that a pass does not share.
_RATES = {"Min on two CPU cores": 1e11, "Min on a GPU": 5e13}
_UNSHARED_TOKENS = 25


def check_study(config: Path, model_checks: bool) -> Iterator[str]:
    plan = Plan(read_config(config), config.name)
    yield f"{config} is valid. Results go to {plan.root}/."
    scenarios = None
    if plan.study.scenarios:
        scenarios = (reading := plan.study.scenarios.open()).table()
        yield from reading.account()
    tasks = {name: _possible_pairs(plan, name, scenarios) for name in plan.tasks}
    for name, found in tasks.items():
        possible, limits = dict(found.attrition.rows())[CANDIDATES], plan.sampling(name)
        vote = ", before the model is asked" * plan.tasks[name].uses_flows
        yield (
            f"  {name}: {possible:,} possible pairs{vote}; at most {limits.max_discovery} for "
            f"discovery and {limits.max_evaluation} for evaluation"
        )
    for name in plan.models:
        check_model(plan, name)
    to_download = 0
    for name, model in plan.models.items():
        pinned = replace(pin_model(*plan.model_location(name), model_checks), dtype=model.dtype)
        yield from _describe(plan, name, pinned)
        if size := download_size(pinned):
            yield f"  Still to download: {size / GB:.1f} GB"
            check_room(to_download := to_download + size)
        yield from _prompts(plan, prompter := Prompter.load(pinned), scenarios, tasks)
        if plan.study.patch:
            yield from _patch_prompts(plan, prompter, pl.DataFrame(scenarios))
        if plan.saes.releases:
            check_releases(plan.saes.releases, pinned.shape, pinned.source)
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


def _describe(plan: Plan, name: str, pinned: PinnedModel) -> Iterator[str]:
    shape, memory, study = pinned.shape, pinned.memory, plan.study
    yield (
        f"\n{name}: {shape.family}, {shape.parameters / 1e6:,.0f}M parameters, "
        f"{Graph.of(shape).n_edges:,} edges, {memory.dtype}, revision {pinned.revision}"
    )
    if study.scenarios:
        backend = resolve_backend(study.elicitation.backend, study.compute, pinned)
        yield f"  Back end on this machine: {backend}"
    yield f"  Predicted for each job, without loading, at {PROMPT_TOKENS} tokens a prompt:"
    yield f"    {'Rule':<14}{'Jobs':>5}{'Least GB':>10}" + "".join(f"{on:>22}" for on in _RATES)
    totals = np.zeros(len(_RATES))
    for rule, count in model_jobs(plan).items():
        operations = 2 * shape.layer_parameters * _UNSHARED_TOKENS * passes(plan, rule)
        minutes = operations / np.array([*_RATES.values()]) / 60 + timed_minutes(plan, rule)
        totals += count * minutes
        least = least_memory(plan, rule, memory) / GB
        yield f"    {rule:<14}{count:>5}{least:>10.1f}{_row(minutes)}"
    yield f"    {'All, a rough estimate':<29}{_row(totals)}"


def _row(minutes: np.ndarray) -> str:
    return "".join(f"{math.ceil(value):>22,}" for value in minutes)


def _prompts(
    plan: Plan, prompter: Prompter, scenarios: pl.DataFrame | None, tasks: dict[str, Candidates]
) -> Iterator[str]:
    def spelled(labels: list[list[int]]) -> str:
        words = ("|".join(prompter.tokenizer.decode([token]) for token in ids) for ids in labels)
        return ", ".join(map(repr, words))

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


def _patch_prompts(plan: Plan, prompter: Prompter, scenarios: pl.DataFrame) -> Iterator[str]:
    """Every wording of every part, on the longest flow of any set."""
    texts = pl.concat(table.select("text") for table in [scenarios, *plan.patch_sets.values()])
    longest = texts.top_k(1, by=pl.col("text").str.len_bytes()).with_columns(scenario=0)
    shown: dict[str, tuple[str, str | None]] = {
        f"A patch's {part} prompt": (part, None) for part in PARTS
    }
    if "system-prompt" in plan.arms:
        shown["The system-prompt baseline"] = PARTS[-1], plan.patch.system_prompt
    for title, (part, system) in shown.items():
        material = plan.material(part)
        asked = Elicitation(prompter, material.wordings, material.protocol, system)
        questions = list(material.wordings.questions(longest, material.protocol.option_order))
        most = max(len(asked.request(question).prompt) for question in questions)
        yield f"  {title}, of at most {most} tokens:\n    {asked.prompt(questions[0])!r}"
        if not system:
            yield f"    With {sum(map(len, pieces(prompter, material))):,} tokens of general text"
        elif not prompter.takes_system_turn:
            yield "    This model takes no system turn, so the instruction is in the user's."
    first, *_ = ability_requests(prompter, Abilities.load(plan.patch.gate.abilities))
    yield f"  The gate's first ability:\n    {prompter.tokenizer.decode(first.prompt)!r}"


def _prove(pinned: PinnedModel, device: str) -> Iterator[str]:
    for claim, error in self_check(pinned, device).items():
        if not error <= TOLERANCES[pinned.memory.dtype]:
            raise UserError(
                f"{pinned.source} fails the check that {claim}: it is off by {error:.2g} of the "
                "logits' spread. Try `dtype: float32`; if that fails too, do not use this model."
            )
        yield f"  Checked: {claim} (off by {error:.1g} of the logits' spread)"
