"""Faults that no single key of a config shows."""

from typing import TYPE_CHECKING

from privacy_circuits.config import Queries
from privacy_circuits.disclosure.from_flows import FLOWS, FlowTasks
from privacy_circuits.disclosure.settings import NEED_A_PATCH
from privacy_circuits.disclosure.task_files import set_name
from privacy_circuits.editing.edits import INTERVENTIONS, is_located
from privacy_circuits.editing.gate import OWN, VALIDATED, Abilities
from privacy_circuits.editing.material import read_passages, split_flows
from privacy_circuits.errors import UserError, suggest
from privacy_circuits.files.documents import user_path
from privacy_circuits.flows.sentences import slots_of
from privacy_circuits.flows.wordings import Wordings

if TYPE_CHECKING:
    from privacy_circuits.pipeline.plan import Plan


def check_consistency(plan: "Plan") -> None:
    _check_split(plan)
    if plan.study.choice and not (plan.study.pairs.validation and plan.study.pairs.held_out):
        raise UserError("choice: it needs `pairs.validation` and `pairs.held_out` above 0.")
    if plan.study.patch:
        _check_patch(plan)
    for name, task in plan.tasks.items():
        if task.discloses and task.subject == FlowTasks(plan.parameters).infotype:
            raise UserError(f"circuits: '{name}' would change the answer. Use disclose-recipient.")
    if plan.study.disclosure:
        _check_disclosure(plan)
    if plan.study.saes and not plan.has_sae_lens:
        raise UserError("saes: sae-lens is missing. Install the extra: pip install '.[sae]'.")
    if (folder := plan.saes.folder) and not user_path(folder).is_dir():
        raise UserError(f"saes.folder: {user_path(folder)} is not a folder. Check the path.")
    if plan.trains_saes:
        read_passages(plan.saes.text)
    for entry in plan.study.queries:
        _check_queries(plan, entry)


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
    read_passages(patch.text)
    if not plan.has_norms:
        raise UserError(
            "patch: the scenarios have no norms. Give them an `expected` column, or remove the "
            "`patch` section."
        )
    if not plan.split.held_out:
        raise UserError("patch: nothing is held out to judge it on. Raise `pairs.held_out`.")
    if plan.own_scenarios is not None:
        split_flows(plan.own_scenarios, plan.split, patch.validation, patch.max_flows)
    if unknown := [name for name in plan.patch_tasks if name not in plan.tasks]:
        raise UserError(f"patch.circuits: '{unknown[0]}' is not in `circuits`. Add it there.")
    has_targets = plan.patch_tasks or plan.patch_is_named or patch.ranking == "bias"
    if not has_targets and any(map(is_located, patch.interventions)):
        raise UserError(
            "patch: there is nothing to edit. Give `circuits`, `nodes` or `edges`, or choose "
            "among all nodes with `ranking: bias`."
        )
    for name in patch.interventions if not plan.patch_tasks else ():
        if INTERVENTIONS[name].unit == "edge" and not patch.edges:
            raise UserError(f"patch: {name} has no edges. Give `edges` or `circuits`.")
        if INTERVENTIONS[name].unit == "node" and plan.patch_is_named and not patch.nodes:
            raise UserError(f"patch: {name} edits nodes. Use zero-edges or mean-edges.")
    if set(Wordings.load(patch.wordings).wordings) & {
        *plan.wordings.wordings,
        *plan.fit_wordings.wordings,
    }:
        raise UserError("patch.wordings repeats one of `wordings`. Give unseen ones only.")
    if patch.disclosure_weight and set(plan.disclosure.tasks) == {FLOWS}:
        raise UserError("patch.disclosure_weight: name a set or a file in `disclosure.tasks`.")
    if patch.retold in patch.retellings:
        raise UserError("patch.retellings repeats `retold`, which must stay unseen. Remove it.")
    for key, templates in {"retold": [patch.retold or ""], "retellings": patch.retellings}.items():
        for slot, column in slots_of(" ".join(templates)).items():
            if column not in [*plan.parameters, "text"]:
                hint = suggest(slot, plan.parameters)
                raise UserError(f"patch.{key}: there is no parameter '{slot}'. {hint}")
    if patch.exported == "lora" and "lora" not in patch.baselines:
        raise UserError(f"patch.export: '{patch.exported}' is not in `baselines`. Add it there.")
    names = [OWN, VALIDATED, "retold", *(entry.name for entry in patch.sets)]
    if twice := [name for name in names if names.count(name) > 1]:
        raise UserError(
            f"patch: two sets of flows are named '{twice[0]}'. Use a set once, or rename its file."
        )
    _ = plan.patch_sets, Abilities.load(patch.gate.abilities)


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
    _ = plan.disclosure_content


def _check_queries(plan: "Plan", entry: Queries) -> None:
    where, count = f"queries: '{entry.name}'", plan.scenario_count
    if not entry.pairs and plan.study.scenarios is None:
        raise UserError(f"{where} has nothing to explain. Give it `pairs`, or set `scenarios`.")
    if entry.scenarios and (entry.pairs or max(entry.scenarios) >= count):
        raise UserError(f"{where}: give `scenarios` as numbers below {count}, and no `pairs`.")
    if entry.task and entry.task not in plan.tasks:
        raise UserError(f"{where}: the task '{entry.task}' is not in `circuits`. Add it there.")
    if concept := plan.concepts.get(entry.name):
        if plan.saes.descriptions and not concept.keywords:
            raise UserError(f"{where}: give its concept `keywords` to find in the descriptions.")
        if not plan.saes.descriptions and not concept.has_contrast:
            raise UserError(f"{where}: give its concept `with` and `without` texts.")
