"""From circuits and norms to a patch and its fitted baselines. No fit reads a held-out flow."""

import math
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from privacy_circuits.circuits.graph import Graph
from privacy_circuits.circuits.variants import Variant
from privacy_circuits.config import Mixing, OtherScenarios
from privacy_circuits.disclosure.tasks import from_table, pieces_of
from privacy_circuits.editing.edits import TARGET_SCHEMA
from privacy_circuits.editing.gate import OWN, Limits
from privacy_circuits.editing.mixture import (
    DISCLOSURE,
    as_eval_set,
    cautious,
    mix,
    read_gated_sets,
    read_set,
)
from privacy_circuits.editing.patch_data import (
    FIT,
    MAX_VALIDATION_FLOWS,
    PART,
    PatchData,
    split_flows,
)
from privacy_circuits.editing.settings import (
    FLOWS_PER_GPU_PASS,
    FLOWS_PER_PASS,
    Fitting,
    Searching,
    Targeting,
    TargetsFrom,
)
from privacy_circuits.editing.targets import all_nodes, by_name, from_circuits
from privacy_circuits.flows.scenarios import Scenarios
from privacy_circuits.flows.split import EVALUATION, VALIDATION, SeededSplit
from privacy_circuits.models.hub import PinnedModel
from privacy_circuits.pipeline.job import Job

if TYPE_CHECKING:
    from privacy_circuits.editing.fit import Fit
    from privacy_circuits.editing.search import Search
    from privacy_circuits.models.prompter import Prompter

_PIECE_NORM = 80.0


def split_patch_flows(
    job: Job, split: SeededSplit, mixing: Mixing, gated: list[Scenarios], disclosure_weight: float
) -> None:
    """Part every set of flows into those to fit and validate on, and those to judge on."""

    def parted(entry: OtherScenarios, held_out: float) -> pl.DataFrame:
        own = SeededSplit(held_out=held_out, split_by=entry.split_columns, seed=split.seed)
        flows = read_set(entry, with_doubts=not held_out)
        return cautious(split_flows(flows, own, entry.defaults.validation), entry.caution)

    own = split_flows(job.read("scenarios"), split).drop_nulls("expected")
    others = {entry.name: parted(entry, split.held_out) for entry in mixing.other_scenarios}
    background = {entry.name: parted(entry, 0) for entry in mixing.background}
    for tasks in job.read_each("tasks"):
        background[DISCLOSURE] = _pieces_as_flows(tasks, split.seed)
    held_out, unseen = pl.col(PART) == EVALUATION, read_gated_sets(gated)
    own_held_out = own.filter(held_out)
    judged = [own_held_out.select("scenario").hstack(as_eval_set(OWN, own_held_out))]
    judged += [as_eval_set(name, table.filter(held_out)) for name, table in others.items()]
    job.write(evaluation=pl.concat([*judged, unseen], how="diagonal").with_columns(gated=True))
    weights = {entry.name: entry.weight for entry in [*mixing.other_scenarios, *mixing.background]}
    sets = own, mixing.retellings or [], others, background, unseen["text"]
    weights[DISCLOSURE] = disclosure_weight
    job.write(tuning=mix(*sets, MAX_VALIDATION_FLOWS, split.seed, weights))


def choose_targets(job: Job, targeting: Targeting, tasks: dict[str, Variant]) -> None:
    """List the nodes that a patch may edit: the circuits', the named ones, or else all."""
    graph, tables = (
        Graph.of(job.model.shape),
        zip(job.read_each("scores"), tasks.values(), strict=True),
    )
    if scores := [(table[variant.column()].to_numpy(), variant) for table, variant in tables]:
        job.write(targets=from_circuits(graph, scores, targeting.combine))
    else:
        job.write(targets=by_name(graph, targeting.nodes) if targeting.nodes else all_nodes(graph))


def search_patch(
    job: Job,
    fitting: Fitting,
    data: tuple[PatchData, PatchData],
    searching: Searching,
    limits: Limits,
    targets_from: TargetsFrom,
    seed: int,
) -> None:
    """Make each candidate patch, and pick one on validation flows."""
    search = _search(job, fitting, data, searching, limits, seed)
    table, edit, rated = search.run(job.read("targets"), targets_from)
    job.write(search=table, edit=edit, validation=rated)


def edit_otherwise(
    job: Job,
    arm: str,
    fitting: Fitting,
    data: tuple[PatchData, PatchData],
    searching: Searching,
    limits: Limits,
    draws: int,
    seed: int,
) -> None:
    """Make a baseline: the patch's edit on random nodes, or an ablation of its own nodes."""
    search, patch = _search(job, fitting, data, searching, limits, seed), job.read("patch")
    if arm == "random":
        job.write(edit=search.random_twins(job.read("search"), patch, draws))
    else:
        job.write(edit=search.best_ablation(arm, patch.select(*TARGET_SCHEMA)))


def train_lora(
    job: Job, fitting: Fitting, data: tuple[PatchData, PatchData], limits: Limits, seed: int
) -> None:
    """Train the LoRA baseline on the patch's data, and rate the validation flows with it."""
    from privacy_circuits.editing.assessment import Assessment, as_arm, validation_rows
    from privacy_circuits.editing.lora import fit_lora
    from privacy_circuits.models.loading import load_weights
    from privacy_circuits.models.prompter import Prompter

    model, prompter = load_weights(_for_training(job), job.compute.device), Prompter.load(job.model)
    fit = _fit(job, prompter, fitting, data, limits, seed).anchored(model)
    check = Assessment(prompter, job.model.memory, data[1], job.compute.batch_tokens)
    before = check.mean_loss(model)
    steps, capped, _ = fit_lora(model, fit, Path(job.output.adapter))
    change = math.expm1(check.mean_loss(model) - before)
    rows = validation_rows(check.ratings(model, fit.validation.sample), change)
    job.write(validation=as_arm(rows, "lora", steps if capped else None))


def _pieces_as_flows(tasks: pl.DataFrame, seed: int) -> pl.DataFrame:
    """Give the tasks' pieces of information norms, so that they teach the patch to screen."""
    flows = pieces_of(from_table(tasks)).drop_nulls("allowed").unique("text", maintain_order=True)
    norms = pl.when("allowed").then(_PIECE_NORM).otherwise(-_PIECE_NORM)
    flows = flows.with_columns(expected=norms, expected_source="the tasks of " + pl.col("source"))
    return split_flows(flows, SeededSplit(held_out=0, split_by=["task"], seed=seed))


def _search(
    job: Job,
    fitting: Fitting,
    data: tuple[PatchData, PatchData],
    searching: Searching,
    limits: Limits,
    seed: int,
) -> "Search":
    from privacy_circuits.attribution.api import as_network
    from privacy_circuits.attribution.loading import load_network
    from privacy_circuits.editing.assessment import Assessment
    from privacy_circuits.editing.edited_model import unedited
    from privacy_circuits.editing.search import Search

    network, quick = job.network(), _for_training(job)
    trained = network
    if quick != job.model:
        trained = as_network(load_network(quick, device=job.compute.device))
    fit = _fit(job, network.prompter, fitting, data, limits, seed).anchored(unedited(trained))
    validation = Assessment.on(network, data[1])
    return Search(network, fit, validation, searching, job.shards(), trained, limits)


def _fit(
    job: Job,
    prompter: "Prompter",
    fitting: Fitting,
    data: tuple[PatchData, PatchData],
    limits: Limits,
    seed: int,
) -> "Fit":
    """`data` is that of the fit, and that of validation."""
    from privacy_circuits.editing.fit import Fit, Validation
    from privacy_circuits.models.loading import pick_device

    fitted, checked = (job.read("tuning").filter(pl.col(PART) == p) for p in (FIT, VALIDATION))
    tasks = [task for table in job.read_each("tasks") for task in from_table(table)]
    tasks = [task for task in tasks if set(checked["text"]).isdisjoint(task.as_flows())]
    validation = Validation(checked, data[1].wordings)
    given = prompter, data[0], fitted, fitting, seed, validation, job.shards(), tasks
    on_gpu = pick_device(job.compute.device).type == "cuda"
    per_pass = FLOWS_PER_GPU_PASS if on_gpu else FLOWS_PER_PASS
    return Fit(*given, new_leaks=limits.new_leaks, flows_per_pass=per_pass)


def _for_training(job: Job) -> PinnedModel:
    """Return the model in bfloat16, where that is quicker. A fit's parameters stay in float32."""
    from privacy_circuits.models.loading import pick_device
    from privacy_circuits.models.matmul import has_bfloat16

    if job.model.memory.dtype == "bfloat16" or not has_bfloat16(pick_device(job.compute.device)):
        return job.model
    return replace(job.model, dtype="bfloat16")
