"""From a patch and its baselines to their held-out evidence, the release gate and a checkpoint."""

from functools import partial
from pathlib import Path

import polars as pl

from privacy_circuits.disclosure.evidence import newly_leaked
from privacy_circuits.editing.card import model_card
from privacy_circuits.editing.edits import NO_EDIT, NONE, PATCH, why_not_exported
from privacy_circuits.editing.evidence import compare, winner
from privacy_circuits.editing.gate import Abilities, Limits, Measured, changes
from privacy_circuits.editing.material import Material
from privacy_circuits.editing.outcome import Outcome
from privacy_circuits.editing.recalibration import FILE, Recalibration
from privacy_circuits.flows.split import EVALUATION
from privacy_circuits.pipeline.job import Job, Seeded, Stage, job_network, setting
from privacy_circuits.tables import write_text


class JudgeArm(Stage):
    material: Material = setting(lambda plan, w: plan.material(EVALUATION))
    system: str = setting(lambda plan, w: plan.patch.system_prompt * (w.arm == "system-prompt"))
    abilities: Abilities = setting(lambda plan, w: Abilities.load(plan.patch.gate.abilities))

    def run(self, job: Job) -> None:
        from privacy_circuits.editing.assessment import Assessment
        from privacy_circuits.editing.edited_model import EditedModel

        network, edit = job_network(job), job.read("edit") if job.input.get("edit") else NO_EDIT
        assessment, flows, edits = (
            Assessment.on(network, self.material),
            job.read("evaluation"),
            [edit],
        )
        if "draw" in edit.columns:  # nobody would deploy these, so they meet no gate
            flows, edits = flows.filter(telling="original"), edit.partition_by("draw")
        if self.system and not network.prompter.takes_system_turn:
            job.facts["system_prompt_in_user_turn"] = True
        ratings, losses = [], []
        for draw, one in enumerate(edits or [edit]):
            model, flows = EditedModel(network, one), flows if edits else flows.clear()
            rate = partial(assessment.ratings, model, flows, self.system or None)
            ratings.append(job.shards().get(f"ratings-{draw}", rate).with_columns(draw=draw))
            losses.append(assessment.losses(model).with_columns(draw=draw))
        abilities = assessment.abilities(model, self.abilities)
        job.write(ratings=pl.concat(ratings), losses=pl.concat(losses), abilities=abilities)


class CompareArms(Seeded):
    arms: list[str] = setting(lambda plan, w: plan.arms)
    recalibration: bool = setting(lambda plan, w: "recalibration" in plan.patch.baselines)
    limits: Limits = setting(lambda plan, w: Limits.within(plan.patch.gate))
    budget: float = setting(lambda plan, w: plan.patch.perplexity_budget)
    wanted: str = setting(lambda plan, w: plan.patch.exported)

    def run(self, job: Job) -> None:
        each = map(Measured, *map(job.read_each, Measured._fields))
        arms = {arm: one for arm, one in zip(self.arms, each, strict=True) if len(one.ratings)}
        validation = pl.concat(job.read_each("validation"))
        if self.recalibration:
            line = _recalibration(job)
            arms["recalibration"] = arms[NONE]._replace(ratings=line(arms[NONE].ratings))
            validation = _by_arm({"recalibration": line(validation.filter(arm=NONE))}, validation)
        ratings = _by_arm({arm: one.ratings for arm, one in arms.items()})
        losses = {arm: one.losses for arm, one in arms.items()}
        job.write(ratings=ratings, evidence=compare(ratings, losses, self.seed))
        gated = {
            arm: one._replace(ratings=one.ratings.filter("gated")) for arm, one in arms.items()
        }
        base, tested = gated[NONE], [arm for arm in gated if arm not in (NONE, "random")]
        checks = {arm: self.limits.checks(base, gated[arm], self.budget) for arm in tested}
        for replies in job.read_each("disclosed"):
            for arm in {PATCH, "lora"} & {*tested} & {*replies["arm"]}:
                new = newly_leaked(replies.filter(arm=NONE), replies.filter(arm=arm))
                checks[arm] = pl.concat([checks[arm], self.limits.disclosure_checks(new)])
        job.write(
            gate=_by_arm(checks),
            gate_flows=_by_arm({arm: changes(base, gated[arm]) for arm in tested}).drop_nulls(
                "change"
            ),
            winner=winner(validation, self.budget, self.wanted),
        )


class Export(Stage):
    budget: float = setting(lambda plan, w: plan.patch.perplexity_budget)

    def run(self, job: Job) -> None:
        from privacy_circuits.editing.export import export

        outcome, edit = Outcome.read(job.read, self.budget), job.read("edit")
        arm, folder = outcome.exported, Path(job.output.checkpoint)
        if reason := why_not_exported(arm, edit, job.model.shape):
            print(card := f"Nothing was exported: {reason}.\n")
        else:
            adapter = Path(job.input.adapter[0]) if arm == "lora" else None
            export(job.model, folder, edit if arm == PATCH else None, adapter)
            if arm == "recalibration":
                write_text(folder / FILE, _recalibration(job).model_dump_json())
            norms = "; ".join(job.read("tuning")["expected_source"].unique().sort())
            card = model_card(job.model, edit, outcome, job.read("gate_flows"), norms)
            print(outcome.gate_sentence(arm))
        write_text(folder / "README.md", card)


def _recalibration(job: Job) -> Recalibration:
    """On each wording's own ratings. A line through their mean is steep, and fails in any other."""
    each = job.read("rated").group_by("scenario", "wording", maintain_order=True)
    norms = job.read("tuning").select("scenario", "expected").unique("scenario")
    return Recalibration.fit(
        each.agg(pl.mean("rating")).join(norms, "scenario", maintain_order="left")
    )


def _by_arm(tables: dict[str, pl.DataFrame], *earlier: pl.DataFrame) -> pl.DataFrame:
    return pl.concat([*earlier, *(t.with_columns(arm=pl.lit(arm)) for arm, t in tables.items())])
