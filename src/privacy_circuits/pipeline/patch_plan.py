"""The checks and the `settings` of the patch rules. `plan.py` explains settings."""

from typing import Any

from privacy_circuits.digests import digest
from privacy_circuits.editing.edits import NONE, PATCH
from privacy_circuits.editing.material import read_passages, split_flows, split_wordings
from privacy_circuits.errors import UserError, suggest
from privacy_circuits.files.sheets import column_name
from privacy_circuits.files.text import placeholders
from privacy_circuits.flows.wordings import Wordings
from privacy_circuits.pipeline.config import Patch
from privacy_circuits.pipeline.plan import Plan, Settings


class PatchPlan:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.study = plan, plan.study
        self.patch = patch = plan.study.patch or Patch()
        self.named = bool(patch.nodes or patch.edges)

        self.circuits = (
            [] if self.named else plan.questions if patch.circuits is None else patch.circuits
        )
        self.arms = [
            NONE,
            PATCH,
            *dict.fromkeys(b for b in patch.baselines if b != "recalibration"),
        ]
        if plan.study.patch:
            self._held_out = Wordings.load(patch.wordings)
            self._text = {"name": patch.text, "content": digest(read_passages(patch.text))}
            self._check()

    def split(self, wildcards: Any) -> Settings:
        pairs, patch = self.study.pairs, self.patch
        split = {"held_out": pairs.held_out, "split_by": pairs.split_by, "seed": self.study.seed}
        return {
            "split": split | {"validation": patch.validation, "limit": patch.max_flows},
            "retold": patch.retold,
        }

    def targets(self, wildcards: Any) -> Settings:
        columns = [[name, self.plan.variants[name][0].column()] for name in self.circuits]
        choice = self.patch.model_dump(include={"nodes", "edges", "combine", "threshold"})
        return choice | {"columns": columns}

    def fitting(self, wildcards: Any) -> Settings:
        fit = self.patch.model_dump(include={"steps", "flows_per_step", "anchor_weight"})
        return self._asking(wildcards) | {
            "fit": fit | {"seed": self.study.seed},
            "fit_wordings": split_wordings(self.plan.wordings)[0].model_dump(mode="json"),
        }

    def search(self, wildcards: Any) -> Settings:
        patch = self.patch
        return self.fitting(wildcards) | {
            "search": patch.model_dump(include={"interventions", "ranking", "rate"})
            | {"sizes": [] if self.named else patch.sizes, "budget": patch.perplexity_budget},
            "wordings": split_wordings(self.plan.wordings)[1].model_dump(mode="json"),
            "random": "random" in patch.baselines,
        }

    def judge(self, wildcards: Any) -> Settings:
        return self._asking(wildcards) | {
            "wordings": self._held_out.model_dump(mode="json"),
            "system": self.patch.system_prompt if wildcards.arm == "system-prompt" else None,
        }

    def evidence(self, wildcards: Any) -> Settings:
        recalibration = "recalibration" in self.patch.baselines
        return {"arms": self.arms, "recalibration": recalibration, "seed": self.study.seed}

    def export(self, wildcards: Any) -> Settings:
        dtype = self.plan.models[wildcards.model].dtype
        return {"dtype": dtype, "budget": self.patch.perplexity_budget}

    def _asking(self, wildcards: Any) -> Settings:
        dtype = self.plan.models[wildcards.model].dtype
        return {"dtype": dtype, "asking": self.plan.asking, "text": self._text}

    def _check(self) -> None:
        plan, patch = self.plan, self.patch
        if not plan.has_norms:
            raise UserError(
                "patch: the scenarios have no norms. Give them an `expected` column, or remove the "
                "`patch` section."
            )
        if not self.study.pairs.held_out:
            raise UserError("patch: nothing is held out to judge it on. Raise `pairs.held_out`.")
        if plan.own_scenarios is not None:
            split_flows(plan.own_scenarios, **self.split(None)["split"])
        for name in self.circuits:
            if name not in plan.tasks:
                raise UserError(f"patch.circuits: '{name}' is not in `circuits`. Add it there.")
        if not (self.circuits or self.named or patch.ranking == "bias"):
            raise UserError(
                "patch: there is nothing to edit. Give `circuits`, `nodes` or `edges`, or choose "
                "among all nodes with `ranking: bias`."
            )
        for intervention in patch.interventions if not self.circuits else ():
            if intervention.endswith("edges") and not patch.edges:
                raise UserError(f"patch: {intervention} has no edges. Give `edges` or `circuits`.")
            if not intervention.endswith("edges") and self.named and not patch.nodes:
                raise UserError(f"patch: {intervention} edits nodes. Use zero-edges or mean-edges.")
        if set(self._held_out.wordings) & set(plan.wordings.wordings):
            raise UserError("patch.wordings repeats one of `wordings`. Give unseen ones only.")
        for slot in placeholders(patch.retold or ""):
            if column_name(slot) not in [*plan.parameters, "text"]:
                hint = suggest(slot, plan.parameters)
                raise UserError(f"patch.retold: there is no parameter '{slot}'. {hint}")
