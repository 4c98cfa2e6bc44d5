"""From circuits and norms to a patch, its baselines, its evidence and its checkpoint."""

from pathlib import Path

import polars as pl

from privacy_circuits.circuits.graph import Graph
from privacy_circuits.circuits.variants import Variant
from privacy_circuits.editing.card import model_card
from privacy_circuits.editing.edits import NO_EDIT, NONE, why_not_exportable
from privacy_circuits.editing.evidence import compare, recalibrated
from privacy_circuits.editing.material import FIT, PART, VALIDATION, Material, retell, split_flows
from privacy_circuits.editing.settings import Fitting, Searching, Targeting
from privacy_circuits.editing.targets import all_nodes, by_name, from_circuits
from privacy_circuits.editing.verdict import Verdict
from privacy_circuits.flows.split import EVALUATION, SeededSplit
from privacy_circuits.pipeline.job import Job, Seeded, Stage, job_network, setting
from privacy_circuits.tables import write_text


def _flows(job: Job, part: str) -> pl.DataFrame:
    return job.read("tuning").filter(pl.col(PART) == part)


class SplitFlows(Stage):
    split: SeededSplit = setting(lambda plan, w: plan.split)
    validation: float = setting(lambda plan, w: plan.patch.validation)
    limit: int = setting(lambda plan, w: plan.patch.max_flows)
    retold: str | None = setting(lambda plan, w: plan.patch.retold)

    def run(self, job: Job) -> None:
        flows = split_flows(job.read("scenarios"), self.split, self.validation, self.limit)
        job.write(tuning=flows.filter(pl.col(PART) != EVALUATION))
        job.write(evaluation=retell(flows.filter(pl.col(PART) == EVALUATION), self.retold))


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


class FitLora(_Fitted):
    def run(self, job: Job) -> None:
        from privacy_circuits.editing.fit import Fit
        from privacy_circuits.editing.lora import fit_lora
        from privacy_circuits.models.prompter import Prompter

        prompter = Prompter.load(job.model)
        fit = Fit(prompter, self.material, _flows(job, FIT), self.fitting, self.seed)
        fit_lora(job.model, job.compute.device, fit, Path(job.output.adapter))


class SearchPatch(_Fitted):
    searching: Searching = setting(lambda plan, w: Searching.within(plan.patch))
    validation: Material = setting(lambda plan, w: plan.material(VALIDATION))
    named: bool = setting(lambda plan, w: plan.patch_is_named)
    random: bool = setting(lambda plan, w: "random" in plan.arms)

    def run(self, job: Job) -> None:
        from privacy_circuits.editing.assessment import Assessment
        from privacy_circuits.editing.fit import Fit
        from privacy_circuits.editing.search import Search

        network, flows = job_network(job), _flows(job, VALIDATION)
        fit = Fit(network.prompter, self.material, _flows(job, FIT), self.fitting, self.seed)
        assessment = Assessment(network, self.validation)
        search = Search(network, fit, assessment, flows, self.searching, self.named, job.shards())
        table, edit = search.run(job.read("targets"))
        twin = search.random_twin(table, edit) if self.random else NO_EDIT
        job.write(search=table, edit=edit, random_edit=twin)


class JudgeArm(Stage):
    material: Material = setting(lambda plan, w: plan.material(EVALUATION))
    system: str = setting(lambda plan, w: plan.patch.system_prompt * (w.arm == "system-prompt"))

    def run(self, job: Job) -> None:
        from privacy_circuits.editing.assessment import Assessment
        from privacy_circuits.editing.edited_model import EditedModel

        network, edit = job_network(job), job.read("edit") if job.input.get("edit") else NO_EDIT
        model = EditedModel(network, edit)
        assessment = Assessment(network, self.material)
        ratings = assessment.ratings(model, job.read("evaluation"), self.system or None)
        job.write(ratings=ratings, losses=assessment.losses(model))


class CompareArms(Seeded):
    arms: list[str] = setting(lambda plan, w: plan.arms)
    recalibration: bool = setting(lambda plan, w: "recalibration" in plan.patch.baselines)

    def run(self, job: Job) -> None:
        ratings = dict(zip(self.arms, job.read_each("ratings"), strict=True))
        losses = dict(zip(self.arms, job.read_each("losses"), strict=True))
        if self.recalibration:
            known = job.read("bias").join(job.read("tuning"), on="scenario", how="semi")
            ratings["recalibration"] = recalibrated(ratings[NONE], known)
            losses["recalibration"] = losses[NONE]
        together = pl.concat(table.with_columns(arm=pl.lit(arm)) for arm, table in ratings.items())
        job.write(ratings=together, evidence=compare(together, losses, self.seed))


class Export(Stage):
    budget: float = setting(lambda plan, w: plan.patch.perplexity_budget)

    def run(self, job: Job) -> None:
        from privacy_circuits.editing.export import export

        edit, folder = job.read("edit"), Path(job.output.checkpoint)
        if reason := why_not_exportable(edit, job.model.shape):
            print(card := f"Nothing was exported: {reason}.\n")
        else:
            export(job.model, edit, folder)
            verdict = Verdict(job.read("search"), job.read("evidence"), self.budget)
            norms = "; ".join(job.read("tuning")["expected_source"].unique().sort())
            card = model_card(job.model, edit, verdict, norms)
        write_text(folder / "README.md", card)
