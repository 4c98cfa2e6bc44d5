"""What a run does before its first job, so that it harms none of the user's files."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from privacy_circuits.errors import UserError
from privacy_circuits.files.documents import user_path
from privacy_circuits.files.outputs import check_output, is_within
from privacy_circuits.models.hub import local_folders, pin_model
from privacy_circuits.pipeline.outdated import FRONT_FILES, OUTDATED
from privacy_circuits.pipeline.plan import Plan


def private_inputs(plan: Plan) -> list[Path]:
    """The user's files whose text the results quote."""
    tasks = [*plan.audit.tasks, *plan.disclosure.tasks]
    names = [*(entry.source for entry in plan.flow_sets), *tasks, *filter(None, plan.pair_files)]
    names += ["config.yaml"] if any(model.system for model in plan.study.models) else []
    return [path for path in map(user_path, names) if path.is_file()]


def check_places(plan: Plan, folder: Path = Path()) -> None:
    """Refuse a study that would write on one of its inputs. It runs in `folder`."""
    models = [
        path
        for source, _, base in map(plan.model_location, plan.models.keys() - plan.served.keys())
        for path in local_folders(source, base)
    ]
    front = folder / plan.study.front
    ours = [folder / plan.root, *(front / name for name in (*FRONT_FILES, OUTDATED))]
    check_apart([*models, *private_inputs(plan)], ours)
    check_output(folder / plan.root, models)


def check_apart(inputs: Iterable[Path], outputs: list[Path]) -> None:
    for given in inputs:
        for output in (output for output in outputs if is_within(given, output)):
            raise UserError(
                f"{given} lies in {output}, which this run writes and may clear. Copy it to "
                "another place first, or write the results elsewhere."
            )


def check_flows(plan: Plan, model: str) -> None:
    """Refuse, by its row, a flow of the user's that this model cannot be asked about."""
    if own := [entry for entry in plan.flow_sets if user_path(entry.source).is_file()]:
        from privacy_circuits.elicitation.elicit import Elicitation
        from privacy_circuits.elicitation.local import LocalAssistant

        pinned = pin_model(*plan.model_location(model), weights=False)
        pinned = replace(pinned, system=plan.models[model].system)
        assistant = LocalAssistant.load(pinned, "transformers", plan.study.compute)
        for entry in own:
            Elicitation(plan.wordings, plan.protocol).check(assistant, entry.open().origins())
