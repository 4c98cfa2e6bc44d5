"""From circuits and norms to a patch and its fitted baselines. No fit reads a held-out flow."""

import math
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from privacy_circuits.circuits.graph import Graph
from privacy_circuits.circuits.variants import Variant
from privacy_circuits.config import Mixing, OtherScenarios, Scenarios
from privacy_circuits.disclosure.tasks import DisclosureTask, from_table, pieces_of
from privacy_circuits.editing.gate import Limits
from privacy_circuits.editing.material import FIT, PART, VALIDATION, Material, retell, split_flows
from privacy_circuits.editing.mixture import (
    DISCLOSURE,
    cautious,
    mix,
    read_challenge,
    read_set,
    told_as,
)
from privacy_circuits.editing.settings import Fitting, Searching, Targeting
from privacy_circuits.editing.targets import all_nodes, by_name, from_circuits
from privacy_circuits.flows.split import EVALUATION, SeededSplit
from privacy_circuits.models.hub import PinnedModel
from privacy_circuits.pipeline.job import Job, Seeded, Stage, job_network, setting

if TYPE_CHECKING:
    from privacy_circuits.editing.fit import Fit
    from privacy_circuits.models.prompter import Prompter

_BACKGROUND_VALIDATION, _PIECE_NORM = 0.15, 80.0


def _flows(job: Job, part: str) -> pl.DataFrame:
    return job.read("tuning").filter(pl.col(PART) == part)


class SplitFlows(Stage):
    split: SeededSplit = setting(lambda plan, w: plan.split)
    validation: float = setting(lambda plan, w: plan.patch.validation)
    limit: int = setting(lambda plan, w: plan.patch.max_flows)
    retold: str | None = setting(lambda plan, w: plan.patch.retold)
    mixing: Mixing = setting(lambda plan, w: Mixing.within(plan.patch))
    gated: list[Scenarios] = setting(lambda plan, w: plan.patch.gate.sets)
    content: list[str] = setting(lambda plan, w: plan.patch_sets_content)
    disclosure_weight: float = setting(lambda plan, w: plan.patch.disclosure_weight)

    def run(self, job: Job) -> None:
        own = split_flows(job.read("scenarios"), self.split, self.validation, self.limit)
        others = {e.name: self._parted(e, self.split.held_out) for e in self.mixing.other_scenarios}
        background = {e.name: self._parted(e, 0) for e in self.mixing.background}
        for tasks in job.read_each("tasks"):
            background[DISCLOSURE] = self._pieces(tasks)
        challenge = read_challenge(self.gated)
        sets = own, self.mixing.retellings, others, background, challenge["text"]
        held_out = pl.col(PART) == EVALUATION
        judged = [retell(own.filter(held_out), self.retold)]
        judged += [told_as(name, table.filter(held_out)) for name, table in others.items()]
        evaluation = pl.concat([*judged, challenge], how="diagonal").with_columns(gated=True)
        weights = {
            e.name: e.weight for e in [*self.mixing.other_scenarios, *self.mixing.background]
        } | {DISCLOSURE: self.disclosure_weight}
        job.write(tuning=mix(*sets, self.limit, self.split.seed, weights), evaluation=evaluation)

    def _pieces(self, tasks: pl.DataFrame) -> pl.DataFrame:
        """The tasks' pieces of information, as flows with norms. They teach the patch to screen."""
        flows = (
            pieces_of(from_table(tasks)).drop_nulls("allowed").unique("text", maintain_order=True)
        )
        norms = pl.when("allowed").then(_PIECE_NORM).otherwise(-_PIECE_NORM)
        flows = flows.with_columns(
            expected=norms, expected_source="the tasks of " + pl.col("source")
        )
        split = SeededSplit(held_out=0, split_by=["task"], seed=self.split.seed)
        return split_flows(flows, split, _BACKGROUND_VALIDATION, self.limit)

    def _parted(self, entry: OtherScenarios, held_out: float) -> pl.DataFrame:
        split = SeededSplit(held_out=held_out, split_by=entry.split_by, seed=self.split.seed)
        validation = self.validation if held_out else _BACKGROUND_VALIDATION
        return cautious(split_flows(read_set(entry), split, validation, self.limit), entry.caution)


class ChooseTargets(Stage):
    targeting: Targeting = setting(lambda plan, w: Targeting.within(plan.patch))
    tasks: dict[str, Variant] = setting(lambda plan, w: plan.first_variants(plan.patch_tasks))

    def run(self, job: Job) -> None:
        graph, given = Graph.of(job.model.shape), self.targeting
        tables = zip(job.read_each("scores"), self.tasks.values(), strict=True)
        if scores := [(table[variant.column()].to_numpy(), variant) for table, variant in tables]:
            job.write(targets=from_circuits(graph, scores, given.combine, given.threshold))
        else:
            named = by_name(graph, given.nodes, given.edges)
            job.write(targets=named if len(named) else all_nodes(graph))


class _Fitted(Seeded):
    fitting: Fitting = setting(lambda plan, w: Fitting.within(plan.patch))
    material: Material = setting(lambda plan, w: plan.material(FIT))
    validation: Material = setting(lambda plan, w: plan.material(VALIDATION))

    def fit(self, job: Job, prompter: "Prompter") -> "Fit":
        from privacy_circuits.editing.fit import Fit, Validation

        checked = Validation(_flows(job, VALIDATION), self.validation.wordings)
        given = self.material, _flows(job, FIT), self.fitting, self.seed
        return Fit(prompter, *given, checked, job.shards(), self._tasks(job))

    def _tasks(self, job: Job) -> list[DisclosureTask]:
        tasks = [task for table in job.read_each("tasks") for task in from_table(table)]
        checked = set(_flows(job, VALIDATION)["text"])
        return [task for task in tasks if checked.isdisjoint(task.as_flows())]

    def trained_on(self, job: Job) -> PinnedModel:
        """A fit against the clock takes the quicker arithmetic. Its parameters stay in float32."""
        from privacy_circuits.models.loading import is_quicker_in_bfloat16

        quick = self.fitting.minutes and is_quicker_in_bfloat16(job.compute.device)
        if not quick or job.model.memory.dtype == "bfloat16":
            return job.model
        return replace(job.model, dtype="bfloat16")


class FitLora(_Fitted):
    def run(self, job: Job) -> None:
        from privacy_circuits.editing.assessment import Assessment, validation_rows
        from privacy_circuits.editing.lora import fit_lora
        from privacy_circuits.models.loading import load_weights
        from privacy_circuits.models.prompter import Prompter

        model = load_weights(self.trained_on(job), job.compute.device)
        prompter = Prompter.load(job.model)
        check = Assessment(prompter, job.model.memory, self.validation, job.compute.batch_tokens)
        before = check.mean_loss(model)
        fit_lora(model, self.fit(job, prompter), Path(job.output.adapter))
        change = math.expm1(check.mean_loss(model) - before)
        rows = validation_rows(check.ratings(model, _flows(job, VALIDATION)), change)
        job.write(validation=rows.with_columns(arm=pl.lit("lora")))


class SearchPatch(_Fitted):
    searching: Searching = setting(lambda plan, w: Searching.within(plan.patch))
    limits: Limits = setting(lambda plan, w: Limits.within(plan.patch.gate))
    named: bool = setting(lambda plan, w: plan.patch_is_named)
    draws: int = setting(lambda plan, w: plan.patch.random_draws * ("random" in plan.arms))

    def run(self, job: Job) -> None:
        from privacy_circuits.attribution.loading import load_network
        from privacy_circuits.editing.assessment import Assessment
        from privacy_circuits.editing.search import Search

        network = job_network(job)
        fit, assessment = self.fit(job, network.prompter), Assessment.on(network, self.validation)
        quick = self.trained_on(job)
        trained = None if quick == job.model else load_network(quick, device=job.compute.device)
        how = self.searching, self.named, job.shards(), trained, self.limits
        search = Search(network, fit, assessment, *how)
        table, edit, validation = search.run(job.read("targets"))
        twins = search.random_twins(table, edit, self.draws)
        job.write(search=table, edit=edit, random_edit=twins, validation=validation)
