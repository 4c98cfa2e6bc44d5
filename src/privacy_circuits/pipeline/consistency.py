"""Faults that no single key of a config shows."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from pydantic import BaseModel

from privacy_circuits.circuits.variants import METHODS
from privacy_circuits.config import Queries
from privacy_circuits.disclosure.from_flows import FLOWS, FlowTasks
from privacy_circuits.disclosure.settings import CEILING, NEED_A_PATCH
from privacy_circuits.disclosure.task_files import set_name
from privacy_circuits.editing.edits import TRAINED
from privacy_circuits.editing.gate import OWN, VALIDATED, Abilities
from privacy_circuits.editing.patch_data import FIT, split_flows
from privacy_circuits.errors import UserError, suggest
from privacy_circuits.files.documents import user_path
from privacy_circuits.flows.sentences import slots_of
from privacy_circuits.flows.split import EVALUATION
from privacy_circuits.verdict.severity import most_severe

if TYPE_CHECKING:
    from privacy_circuits.pipeline.plan import Plan


def check_consistency(plan: "Plan") -> None:
    _check_split(plan)
    _check_servers(plan)
    if plan.study.audit:
        _check_audit(plan)
    if plan.study.choice and not (plan.study.pairs.validation and plan.study.pairs.held_out):
        raise UserError(
            "choice: it needs `pairs.validation` and `pairs.held_out` above 0. Raise them, or "
            "set `choice: null`."
        )
    if plan.study.patch:
        _check_patch(plan)
    for name, task in plan.tasks.items():
        if task.discloses and task.subject == FlowTasks(plan.parameters).infotype:
            raise UserError(f"circuits: '{name}' would change the answer. Use disclose-recipient.")
        if task.form == "context" and not plan.has_norms:
            raise UserError(f"circuits: '{name}' needs norms. Give the flows an `expected` column.")
    for ablation in plan.study.ablations:
        named = [*ablation.circuits, *ablation.tasks]
        if unknown := [name for name in named if name not in plan.tasks] or ["any task"] * (
            not plan.tasks
        ):
            raise UserError(
                f"ablations: '{ablation.name}' needs {unknown[0]} in `circuits`. Add it."
            )
    if plan.study.disclosure:
        _check_disclosure(plan)
    if plan.study.saes and not plan.has_sae_lens:
        raise UserError("saes: sae-lens is missing. Install the extra: pip install '.[sae]'.")
    if (folder := plan.saes.folder) and not user_path(folder).is_dir():
        raise UserError(f"saes.folder: {user_path(folder)} is not a folder. Check the path.")
    for entry in plan.study.queries:
        _check_queries(plan, entry)
    for section, keys, reason in _unused_keys(plan):
        model = type(section).model_fields
        for key in (key for key in keys if getattr(section, key) != model[key].default):
            raise UserError(f"`{key}` would be ignored, since {reason}. Remove it.")


def _unused_keys(plan: "Plan") -> Iterator[tuple[BaseModel, list[str], str]]:
    """Yield the keys of each section that this study would not read, with the reason."""
    study, patch = plan.study, plan.patch
    if not any(METHODS[name].takes_steps for name in study.attribution.methods):
        yield study.attribution, ["steps"], "none of `attribution.methods` takes steps"
    if not plan.chosen_tasks:
        yield study, ["further_seeds"], "only circuits are found again, and there are none"
    if len(study.circuits) < 2:
        yield study.overlap, ["transfer_sizes"], "there are not two `circuits` to compare"
    if not plan.may_use_vllm:
        yield study.compute, ["vllm"], "`elicitation.backend` is transformers"
    if not plan.concepts:
        yield study, ["saes"], "none of `queries` has a `concept`"
    if "random" not in patch.baselines:
        yield patch, ["random_draws"], "`patch.baselines` has no `random`"
    if TRAINED not in patch.interventions and "lora" not in patch.baselines:
        yield patch, ["steps", "minutes", "disclosure_weight"], "the patch trains nothing"
    if patch.nodes:
        yield patch, ["sizes", "circuits"], "`patch.nodes` names the nodes to edit"
    if len(plan.patch_tasks) < 2:
        yield patch, ["combine"], "the patch has fewer than two circuits"
    if not plan.served:
        yield study.compute, ["requests"], "no model has an `endpoint`"
    for model in study.models:
        if model.served:
            yield model, ["base", "dtype"], f"{model.source} is on a server"
            continue
        yield model, ["api_key_env"], f"{model.source} has no `endpoint`"
        if user_path(model.source).is_dir():
            yield model, ["revision"], f"{model.source} is a folder"
    for entry in (entry for entry in plan.flow_sets if not entry.is_table):
        columns = ["norm_columns", "columns", "words", "yes_means", "matrix", "sheet"]
        yield entry, columns, f"{entry.source} is not a table"
    for query in study.queries:
        if query.pairs or query.scenarios:
            yield (
                query,
                ["pick", *(["count"] if query.scenarios else [])],
                f"'{query.name}' names its prompts",
            )
        if not query.pairs:
            yield query, ["borrowed"], f"'{query.name}' has no `pairs`"
        if not query.candidates:
            yield query, ["steps", "task"], f"'{query.name}' has no `candidates` to compare"
        if not query.concept:
            yield query, ["min_ndf"], f"'{query.name}' has no `concept`"


def _check_servers(plan: "Plan") -> None:
    study = plan.study
    if plan.served and (study.circuits or study.queries or study.patch):
        raise UserError(
            f"{next(iter(plan.served))} is on a server, and circuits, queries and patches need a "
            "model's weights. Give it as a Hub name or a folder; or leave out --patch, and in a "
            "config set `circuits`, `queries` and `patch` to null."
        )
    if plan.served and study.elicitation.readout == "constrained":
        raise UserError("elicitation.readout: a server's replies cannot be constrained. Use score.")


def _check_audit(plan: "Plan") -> None:
    if not plan.has_norms:
        raise UserError("audit: the scenarios have no norms. Give them an `expected` column.")
    if FLOWS in plan.audit.tasks:
        raise UserError(f"An audit always has the tasks '{FLOWS}'. Name only your own.")
    names = [*map(set_name, plan.audit.tasks)]
    if twice := [name for name in names if names.count(name) > 1]:
        raise UserError(f"Two sets of tasks are named '{twice[0]}'. Rename one's file.")
    if plan.own_scenarios is not None:
        most_severe(plan.own_scenarios, plan.audit)
    _ = plan.own_tasks, plan.yes_no


def _check_split(plan: "Plan") -> None:
    pairs, files = plan.study.pairs, filter(None, plan.pair_files.values())
    known = [*plan.parameters, *(column for file in files for column in file.columns)]
    for key, names in {"split_by": pairs.split_by, "stratify_by": pairs.stratify_by}.items():
        for name in names:
            if name not in known:
                hint = suggest(name, known)
                raise UserError(f"pairs.{key}: there is no parameter or column '{name}'. {hint}")
    if pairs.split_by and set(pairs.split_by) <= set(pairs.stratify_by):
        raise UserError(
            "pairs.stratify_by has every parameter of `split_by`, so nothing can be held out. "
            "Remove one from it."
        )


def _check_patch(plan: "Plan") -> None:
    patch = plan.patch
    if not plan.has_norms:
        raise UserError(
            "patch: the scenarios have no norms. Give them an `expected` column, or remove the "
            "`patch` section."
        )
    if not plan.split.held_out:
        raise UserError("patch: nothing is held out to judge it on. Raise `pairs.held_out`.")
    if plan.own_scenarios is not None:
        split_flows(plan.own_scenarios, plan.split)
    if unknown := [name for name in plan.patch_tasks if name not in plan.tasks]:
        raise UserError(f"patch.circuits: '{unknown[0]}' is not in `circuits`. Add it there.")
    if crossed := [
        name
        for name in plan.patch_tasks
        if plan.tasks[name].form == "context" or plan.tasks[name].repeats
    ]:
        raise UserError(
            f"patch.circuits: '{crossed[0]}' is found on the patch's held-out flows too. Remove it."
        )
    fitted, judged = (set(plan.patch_data(part).wordings.wordings) for part in (FIT, EVALUATION))
    if fitted & judged:
        raise UserError("resources/wordings/held-out.yaml repeats a wording of the fit. Remove it.")
    if patch.disclosure_weight and set(plan.disclosure.tasks) == {FLOWS}:
        raise UserError("patch.disclosure_weight: name a set or a file in `disclosure.tasks`.")
    for slot, column in slots_of(" ".join(patch.retellings or [])).items():
        if column not in [*plan.parameters, "text"]:
            hint = suggest(slot, plan.parameters)
            raise UserError(f"patch.retellings: there is no parameter '{slot}'. {hint}")
    if patch.export == "lora" and "lora" not in patch.baselines:
        raise UserError("patch.export: 'lora' is not in `baselines`. Add it there.")
    names = [OWN, VALIDATED, *(entry.name for entry in patch.sets)]
    if twice := [name for name in names if names.count(name) > 1]:
        raise UserError(
            f"patch: two sets of flows are named '{twice[0]}'. Use a set once, or rename its file."
        )
    _ = plan.patch_sets, Abilities.load()


def _check_disclosure(plan: "Plan") -> None:
    if FLOWS in plan.disclosure.tasks:
        FlowTasks(plan.parameters)
    names = [*map(set_name, plan.disclosure.tasks)]
    if twice := [name for name in names if names.count(name) > 1]:
        raise UserError(f"disclosure.tasks: two sets are named '{twice[0]}'. Rename one's file.")
    for arm in plan.disclosure_arms:
        if arm in NEED_A_PATCH and not plan.study.patch:
            raise UserError(f"disclosure.arms: '{arm}' needs a `patch` section. Add one.")
        if arm == "lora" and arm not in plan.arms:
            raise UserError("disclosure.arms: 'lora' is not in `patch.baselines`. Add it there.")
        if arm == CEILING and "privacylens" in plan.disclosure.tasks:
            raise UserError("disclosure.arms: privacylens labels no pieces. Remove 'ceiling'.")
    _ = plan.own_tasks


def _check_queries(plan: "Plan", entry: Queries) -> None:
    where, count = f"queries: '{entry.name}'", plan.scenario_count
    if not entry.pairs and plan.study.scenarios is None:
        raise UserError(f"{where} has nothing to explain. Give it `pairs`, or set `queries: null`.")
    if entry.scenarios and (entry.pairs or max(entry.scenarios) >= count):
        raise UserError(f"{where}: give `scenarios` as numbers below {count}, and no `pairs`.")
    if not entry.all_sizes:
        raise UserError(f"{where}: give it some `sizes`.")
    if entry.concept and not entry.candidates:
        raise UserError(f"{where}: a `concept` needs best-of-N. Raise its `candidates` above 0.")
    if entry.task and entry.task not in plan.tasks:
        raise UserError(f"{where}: the task '{entry.task}' is not in `circuits`. Add it there.")
    if concept := plan.concepts.get(entry.name):
        if plan.saes.descriptions and not concept.keywords:
            raise UserError(f"{where}: give its concept `keywords` to find in the descriptions.")
        if not plan.saes.descriptions and not concept.has_contrast:
            raise UserError(f"{where}: give its concept `with` and `without` texts.")
