"""The glue between a Snakefile and its plan."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from snakemake.exceptions import WorkflowError
from snakemake_interface_executor_plugins.settings import DeploymentMethod

from privacy_circuits.circuits.selection import edge_count
from privacy_circuits.errors import UserError
from privacy_circuits.models.hub import PinnedModel, model_files, read_shape
from privacy_circuits.pipeline.plan import Plan
from privacy_circuits.pipeline.resources import Resources


@contextmanager
def _as_workflow_error() -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise WorkflowError(str(error)) from None


def open_study(workflow: Any, config: dict[str, Any]) -> tuple[Plan, Resources]:
    with _as_workflow_error():
        plan = Plan(config, ", ".join(Path(file).name for file in workflow.configfiles) or "config")
    config["compute"] = plan.study.compute.model_dump()  # for the scripts, with its defaults
    resources = Resources(plan, local=workflow.local_exec and not workflow.remote_exec)
    if resources.local and "gpu" not in workflow.global_resources:
        workflow.register_resource("gpu", resources.local_slots)
    return plan, resources


def check_models(plan: Plan) -> None:
    """Before any job is queued: can each model be had, is it supported, and do the sizes fit it?"""
    study = plan.study
    sizes = [
        *study.evaluation.sizes,
        *study.evaluation.control_sizes,
        *study.overlap.transfer_sizes,
    ]
    with _as_workflow_error():
        for name, model in plan.models.items():
            pinned = Path(plan.root, "models", name, "model.json")
            if pinned.exists() and PinnedModel.read(pinned).source == plan.model_source(name):
                shape = PinnedModel.read(pinned).shape
            else:
                shape = read_shape(plan.model_source(name), model.revision)
            for size in sizes:
                edge_count(size, shape.graph)


def local_model_files(plan: Plan, name: str) -> list[Path]:
    """As inputs, so that saving a checkpoint again reruns its jobs."""
    folder = Path(plan.model_source(name))
    return model_files(folder) if folder.is_dir() else []


def uses_conda_vllm(workflow: Any, plan: Plan) -> bool:
    wanted = plan.study.elicitation.backend != "transformers" and not plan.study.compute.vllm.python
    return wanted and DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
