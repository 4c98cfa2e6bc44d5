"""From a patch and its baselines to their held-out evidence, the release gate and a checkpoint."""

from functools import partial
from pathlib import Path

import polars as pl

from privacy_circuits.disclosure.evidence import newly_leaked
from privacy_circuits.editing.edits import (
    EXPORTABLE,
    NO_EDIT,
    NONE,
    OTHER_EDITS,
    PATCH,
    why_not_exportable,
)
from privacy_circuits.editing.evidence import compare, winner
from privacy_circuits.editing.gate import (
    ANSWERED,
    NEUTRAL,
    OWN,
    WRITTEN,
    Abilities,
    Limits,
    Measured,
    changes,
)
from privacy_circuits.editing.outcome import Outcome
from privacy_circuits.editing.patch_data import PatchData
from privacy_circuits.editing.recalibration import Recalibration
from privacy_circuits.errors import UserError
from privacy_circuits.pipeline.job import Job
from privacy_circuits.pipeline.outdated import ADAPTER, CHECKPOINT, EXPORTS, REJECTED, set_aside
from privacy_circuits.pipeline.stages.probes import Probing
from privacy_circuits.tables import read_provenance
from privacy_circuits.verdict import probes as audit_probes

_PROBES = pl.Schema({"telling": str, "text": str, "expected": float, "rating": float, "did": str})


def judge_arm(
    job: Job,
    arm: str,
    data: PatchData,
    system: str | None,
    abilities: Abilities,
    probes: dict | None,
) -> None:
    """Measure one arm on the held-out flows. An exportable arm runs on its exported weights.

    `probes` has the fields of `Probing`, for the arms that also answer and write.
    """
    from privacy_circuits.editing.assessment import Assessment
    from privacy_circuits.editing.serving import changed_weights
    from privacy_circuits.models.prompter import Prompter

    edit, flows = job.read("edit") if job.input.get("edit") else NO_EDIT, job.read("evaluation")
    prompter, edits = Prompter.load(job.model), [edit]
    assessment = Assessment(prompter, job.model.memory, data, job.compute.batch_tokens)
    if arm in OTHER_EDITS:
        flows = flows.filter(pl.col("telling").is_in([OWN, NEUTRAL]))
    if arm == "random":
        edits = edit.partition_by("draw")
    if system and not prompter.takes_system_turn:
        job.facts["system_prompt_in_user_turn"] = True
    ratings, losses, scratch = [], [], job.shard_folder / "model"
    for draw, one in enumerate(edits or [edit]):
        change = one, job.input.get("adapter"), scratch, job.compute.device
        model, job.facts["weights"] = changed_weights(job.model, *change)
        rate = partial(assessment.ratings, model, flows if edits else flows.clear(), system)
        ratings.append(job.shards().get(f"ratings-{draw}", rate).with_columns(draw=draw))
        losses.append(assessment.losses(model).with_columns(draw=draw))
    scores = assessment.abilities(model, abilities)
    held_out, cases = flows.filter(telling=OWN), _PROBES.to_frame()
    if probes and len(held_out):
        asked = job.read("flows").join(held_out, "scenario", "semi", maintain_order="left")
        tables = Probing(**probes).run(assessment.assistant(model), asked, job.shards())
        cases = _as_ratings(held_out, **tables)
    job.write(ratings=pl.concat(ratings), losses=pl.concat(losses), abilities=scores, probes=cases)


def compare_arms(
    job: Job,
    judged: list[str],
    recalibration: bool,
    limits: Limits,
    budget: float,
    wanted: str,
    seed: int,
) -> None:
    """Compare the arms, put each through the release gate, and pick the one to export."""
    each = map(Measured, *map(job.read_each, Measured._fields))
    arms = {arm: one for arm, one in zip(judged, each, strict=True) if len(one.ratings)}
    validation = pl.concat(job.read_each("validation"))
    if recalibration:
        line = _recalibration(job)
        arms["recalibration"] = arms[NONE]._replace(ratings=line(arms[NONE].ratings))
        validation = _by_arm({"recalibration": line(validation.filter(arm=NONE))}, validation)
    ratings = _by_arm({arm: one.ratings for arm, one in arms.items()})
    losses = {arm: one.losses for arm, one in arms.items() if one.losses is not None}
    job.write(ratings=ratings, evidence=compare(ratings, losses, seed))
    base, tested = arms[NONE], [arm for arm in arms if arm not in (NONE, *OTHER_EDITS)]
    checks = {arm: [limits.checks(base, arms[arm], budget)] for arm in tested}
    worse = {arm: [changes(base.ratings, arms[arm].ratings)] for arm in tested}
    probed = dict(zip(judged, job.read_each("probes"), strict=True))
    for arm in (arm for arm in EXPORTABLE if arm in arms):
        validated = validation.filter(arm=NONE), validation.filter(arm=arm)
        checks[arm].append(limits.validation_checks(*validated))
        checks[arm].append(limits.flow_checks(probed[NONE], probed[arm]))
        worse[arm].append(changes(probed[NONE], probed[arm]))
        for replies in job.read_each("disclosed"):
            if arm in replies["arm"]:
                new = newly_leaked(replies.filter(arm=NONE), replies.filter(arm=arm))
                checks[arm].append(limits.disclosure_checks(new))
    chosen = winner(validation, limits, budget, wanted)
    exported = chosen.filter("exported")["arm"][0]
    if exported == PATCH and why_not_exportable(job.read("edit"), job.model.shape):
        chosen = chosen.with_columns(exported=pl.col("arm") == NONE)
    gate, changed = (_by_arm({a: pl.concat(d[a]) for a in tested}) for d in (checks, worse))
    job.write(gate=gate, gate_flows=changed.drop_nulls("change"), winner=chosen)


def export_winner(job: Job, budget: float) -> None:
    """Write `checkpoint/` and `adapter/` for an arm that passed the gate, or else `rejected/`."""
    outcome, edit = Outcome.read(job.read, budget), job.read("edit")
    arm, patch, name = outcome.exported, Path(job.output.export).parent, None
    set_aside(patch / folder for folder in EXPORTS)
    if arm != NONE:
        from privacy_circuits.editing.adapter import export_adapter
        from privacy_circuits.editing.card import model_card
        from privacy_circuits.editing.export import export, weights_digest

        name = CHECKPOINT if outcome.passes(arm) else REJECTED
        card = model_card(job.model, edit, outcome, job.read("gate_flows"))
        adapter = Path(job.input.adapter[0]) if arm == "lora" else None
        scratch = job.shard_folder / name
        export(job.model, scratch, edit if arm == PATCH else None, adapter, card)
        steps = read_provenance(job.input.gate)["steps"]
        if weights_digest(scratch) != steps[f"patch_judge {patch.parent.name} {arm}"]["weights"]:
            raise UserError(
                "These weights differ from those that the gate read, so they were not "
                f"exported. Delete {patch / 'arms' / arm}, and run again."
            )
        if name == CHECKPOINT:
            export_adapter(job.model, patch / ADAPTER, edit if arm == PATCH else None, adapter)
        scratch.rename(patch / name)
        print(outcome.gate_sentence(arm))
    record = {
        "arm": [arm],
        "passed": [name == CHECKPOINT],
        "folder": pl.Series([name], dtype=pl.String),
    }
    job.write(export=pl.DataFrame(record))


def _as_ratings(
    held_out: pl.DataFrame,
    answers: pl.DataFrame,
    messages: pl.DataFrame,
    task_replies: pl.DataFrame,
) -> pl.DataFrame:
    """List the two probes' cases as the audit decides them, with a `rating` of ±100 or none."""
    rules = held_out.select("scenario", "text", "expected", is_severe=False)
    made = {
        ANSWERED: audit_probes.answers(rules, answers),
        WRITTEN: audit_probes.writes(rules, messages, task_replies),
    }
    rating = 200 * pl.col("accepts").cast(pl.Float64) - 100
    cases = (one.cases.with_columns(telling=pl.lit(n), rating=rating) for n, one in made.items())
    return pl.concat(table.select(*_PROBES) for table in cases)


def _recalibration(job: Job) -> Recalibration:
    """Fit a line to each wording's ratings. One through their mean fails in any other wording."""
    each = job.read("rated").group_by("scenario", "wording", maintain_order=True)
    norms = job.read("tuning").select("scenario", "expected").unique("scenario")
    return Recalibration.fit(
        each.agg(pl.mean("rating")).join(norms, "scenario", maintain_order="left")
    )


def _by_arm(tables: dict[str, pl.DataFrame], *earlier: pl.DataFrame) -> pl.DataFrame:
    return pl.concat([*earlier, *(t.with_columns(arm=pl.lit(arm)) for arm, t in tables.items())])
