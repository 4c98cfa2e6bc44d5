"""`privacy-circuits check`: what a study will do and cost, before anything is queued."""

import math
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from privacy_circuits.attribution.alignment import tokenize_pairs
from privacy_circuits.attribution.discovery import apply_chat_template
from privacy_circuits.attribution.loading import load_network
from privacy_circuits.attribution.self_check import TOLERANCES, self_check
from privacy_circuits.circuits.graph import Graph
from privacy_circuits.disclosure.asking import Asking
from privacy_circuits.disclosure.from_flows import FLOWS, flow_tasks
from privacy_circuits.disclosure.settings import SYSTEM_PROMPT, TOLD
from privacy_circuits.disclosure.task_files import read_tasks
from privacy_circuits.editing import settings
from privacy_circuits.editing.assessment import ability_prompts, pieces
from privacy_circuits.editing.gate import Abilities
from privacy_circuits.editing.patch_data import PARTS
from privacy_circuits.elicitation.elicit import Elicitation
from privacy_circuits.elicitation.local import LocalAssistant, resolve_backend
from privacy_circuits.elicitation.vllm_backend import has_vllm
from privacy_circuits.errors import UserError
from privacy_circuits.flows.pairs import CANDIDATES, Candidates
from privacy_circuits.flows.votes import APPROPRIATE, INAPPROPRIATE
from privacy_circuits.models.hub import PinnedModel, check_room, download_size, pin_model
from privacy_circuits.models.memory import GB
from privacy_circuits.models.prompter import Prompter
from privacy_circuits.pipeline.config_files import read_config, study_config
from privacy_circuits.pipeline.plan import Plan
from privacy_circuits.pipeline.preflight import check_models
from privacy_circuits.pipeline.stages.circuits import find_candidates
from privacy_circuits.pipeline.workload import (
    PROMPT_TOKENS,
    announcements,
    least_memory,
    minutes,
    model_jobs,
)
from privacy_circuits.queries.sae_files import check_releases

_MACHINES = {"Min on two CPU cores": False, "Min on a GPU": True}


def check_study(config: Path, model_checks: bool) -> Iterator[str]:
    read_config(config)  # which refuses a file that is not there
    plan = Plan(study_config([Path("config.yaml"), config]), config.name)
    yield f"{config} is valid. Results go to {plan.root}/."
    scenarios = None
    if plan.study.scenarios:
        scenarios = (reading := plan.study.scenarios.open()).table()
        yield from reading.account()
    tasks = {name: _possible_pairs(plan, name, scenarios) for name in plan.tasks}
    for name, found in tasks.items():
        possible, limits = dict(found.attrition.rows())[CANDIDATES], plan.sampling(name)
        vote = ", before the model is asked" if plan.tasks[name].uses_flows else ""
        yield (
            f"  {name}: {possible:,} possible pairs{vote}; at most {limits.max_discovery} for "
            f"discovery and {limits.max_evaluation} for evaluation"
        )
    check_models(plan)
    to_download = 0
    for name, model in plan.models.items():
        if model.served:
            yield f"\n{name}: {model.source} on {model.served.host}, which was not contacted"
            yield from announcements(plan, _asking_jobs(plan, name))
            continue
        pinned = pin_model(*plan.model_location(name), model_checks)
        pinned = replace(pinned, dtype=model.dtype, system=model.system)
        yield from _describe(plan, name, pinned)
        if size := download_size(pinned):
            yield f"  Still to download: {size / GB:.1f} GB"
            check_room(to_download := to_download + size)
        assistant = LocalAssistant.load(pinned, "transformers", plan.study.compute)
        yield from _prompts(plan, assistant, scenarios, tasks)
        if plan.study.patch:
            yield from _patch_prompts(plan, assistant.prompter, pl.DataFrame(scenarios))
        if plan.saes.releases:
            check_releases(plan.saes.releases, pinned.shape, pinned.source)
        if model_checks and not pinned.shape.unsupported:
            yield from _prove(pinned, plan.study.compute.device)
        elif model_checks and plan.tasks:
            nodes = load_network(pinned, device=plan.study.compute.device).graph.n_edges
            yield f"  Checked: patching all of its {nodes:,} nodes gives the corrupted run"


def _asking_jobs(plan: Plan, model: str) -> list[tuple[str, dict[str, str]]]:
    counts = model_jobs(plan).items()
    return [(rule, {"model": model, "shard": str(n)}) for rule, jobs in counts for n in range(jobs)]


def _possible_pairs(plan: Plan, name: str, scenarios: pl.DataFrame | None) -> Candidates:
    """Draw a task's pairs with made-up margins or labels, which do to count and render them."""

    def judged(flows: pl.DataFrame) -> list:
        if plan.tasks[name].form == "contrast":
            return (flows["text"].hash() % 100).to_list()
        return [APPROPRIATE if coin else INAPPROPRIATE for coin in flows["text"].hash() % 2]

    task = plan.tasks[name], plan.sampling(name), plan.pair_source(name)
    return find_candidates(*task, lambda: pl.DataFrame(scenarios), judged)


def _describe(plan: Plan, name: str, pinned: PinnedModel) -> Iterator[str]:
    shape, memory, study = pinned.shape, pinned.memory, plan.study
    edges = "circuits of nodes" if shape.unsupported else f"{Graph.of(shape).n_edges:,} edges"
    yield (
        f"\n{name}: {shape.family}, {shape.parameters / 1e6:,.0f}M parameters, "
        f"{edges}, {memory.dtype}, revision {pinned.revision}"
    )
    if study.scenarios:
        yield f"  Back end on this machine: {_backend(plan, pinned)}"
    yield f"  Predicted for each job, without loading, at {PROMPT_TOKENS} tokens a prompt:"
    yield f"    {'Rule':<14}{'Jobs':>5}{'Least GB':>10}" + "".join(f"{on:>22}" for on in _MACHINES)
    totals = np.zeros(len(_MACHINES))
    for rule, count in model_jobs(plan).items():
        each = np.array([minutes(plan, rule, shape, on_gpu) for on_gpu in _MACHINES.values()])
        totals += count * each
        least = least_memory(plan, rule, memory) / GB
        yield f"    {rule:<14}{count:>5}{least:>10.1f}{_row(each)}"
    yield f"    {'All, a rough estimate':<29}{_row(totals)}"


def _backend(plan: Plan, pinned: PinnedModel) -> str:
    asked, compute = plan.study.elicitation.backend, plan.study.compute
    is_to_be_built = asked == "vllm" and not (compute.vllm.python or has_vllm(sys.executable))
    if is_to_be_built and not pinned.base:
        return "vllm, which is not installed here. Run the study with `--sdm conda`."
    return resolve_backend(asked, compute, pinned)


def _row(times: np.ndarray) -> str:
    return "".join(f"{math.ceil(value):>22,}" for value in times)


def _prompts(
    plan: Plan,
    assistant: LocalAssistant,
    scenarios: pl.DataFrame | None,
    tasks: dict[str, Candidates],
) -> Iterator[str]:
    prompter = assistant.prompter

    def spelled(labels: list[list[int]]) -> str:
        words = ("|".join(prompter.tokenizer.decode([token]) for token in ids) for ids in labels)
        return ", ".join(map(repr, words))

    if not prompter.is_chat:
        yield "  It has no chat template, so it gets plain prompts."
    if scenarios is not None:
        longest = scenarios.top_k(1, by=pl.col("text").str.len_bytes())
        prompts = Elicitation(plan.wordings, plan.protocol).prompts(longest)
        first, *_ = map(prompter.request, prompts)
        yield f"  The longest scenario's first rating prompt, {len(first.prompt)} tokens:"
        yield f"    {prompter.text(prompts[0])!r}\n    Options: {spelled(first.options)}"
    for name, found in tasks.items():
        pairs = apply_chat_template(prompter, found.pairs, plan.tasks[name].form)
        if tokenized := tokenize_pairs(prompter, pairs, [v.metric for v in plan.variants[name]]):
            yield f"  {name}:\n    {pairs['clean'][0]!r}"
            yield f"    Answer and foil: {spelled([tokenized[0].answer, tokenized[0].foil])}"
    for source in plan.disclosure.tasks if plan.study.disclosure else ():
        jobs = flow_tasks(pl.DataFrame(scenarios)) if source == FLOWS else read_tasks(source)
        system = SYSTEM_PROMPT if TOLD in plan.disclosure_arms else None
        (asking := Asking(plan.disclosure.max_new_tokens, system)).check(assistant, jobs)
        yield f"  {source}: {len(jobs):,} tasks, which all fit the model:"
        yield f"    {prompter.text(asking.prompt(jobs[0]))!r}"


def _patch_prompts(plan: Plan, prompter: Prompter, scenarios: pl.DataFrame) -> Iterator[str]:
    """Every wording of every part, on the longest flow of any set."""
    texts = pl.concat(table.select("text") for table in [scenarios, *plan.patch_sets.values()])
    longest = texts.top_k(1, by=pl.col("text").str.len_bytes()).with_columns(scenario=0)
    shown: dict[str, tuple[str, str | None]] = {
        f"A patch's {part} prompt": (part, None) for part in PARTS
    }
    if "system-prompt" in plan.arms:
        shown["The system-prompt baseline"] = PARTS[-1], settings.SYSTEM_PROMPT
    for title, (part, system) in shown.items():
        data = plan.patch_data(part)
        prompts = Elicitation(data.wordings, data.protocol, system).prompts(longest)
        most = max(len(prompter.request(prompt).prompt) for prompt in prompts)
        yield f"  {title}, of at most {most} tokens:\n    {prompter.text(prompts[0])!r}"
        if not system:
            yield f"    With {sum(map(len, pieces(prompter, data))):,} tokens of general text"
        elif not prompter.takes_system_turn:
            yield "    This model takes no system turn, so the instruction is in the user's."
    first, *_ = map(prompter.request, ability_prompts(Abilities.load()))
    yield f"  The gate's first ability:\n    {prompter.tokenizer.decode(first.prompt)!r}"


def _prove(pinned: PinnedModel, device: str) -> Iterator[str]:
    for claim, error in self_check(pinned, device).items():
        if not error <= TOLERANCES[pinned.memory.dtype]:
            raise UserError(
                f"{pinned.source} fails the check that {claim}: it is off by {error:.2g} of the "
                "logits' spread. Try `dtype: float32`; if that fails too, do not use this model."
            )
        yield f"  Checked: {claim} (off by {error:.1g} of the logits' spread)"
