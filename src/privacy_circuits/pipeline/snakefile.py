"""The glue between a Snakefile and its plan."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from snakemake.exceptions import WorkflowError
from snakemake_interface_executor_plugins.settings import DeploymentMethod

from privacy_circuits.errors import UserError
from privacy_circuits.files.documents import read_yaml
from privacy_circuits.models.hub import model_files
from privacy_circuits.pipeline.patch_plan import PatchPlan
from privacy_circuits.pipeline.plan import Plan
from privacy_circuits.pipeline.preflight import checked_shape
from privacy_circuits.pipeline.query_plan import QueryPlan
from privacy_circuits.pipeline.resources import Resources


@contextmanager
def _as_workflow_error() -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise WorkflowError(str(error)) from None


def check_yaml(*files: str) -> None:
    """Snakemake's reader names no line for a fault, and lets a repeated key win silently."""
    with _as_workflow_error():
        for file in files:
            if Path(file).suffix != ".json" and not read_yaml(Path(file)):
                raise UserError(f"{file} is empty. Give it at least `study: NAME`.")


def open_study(
    workflow: Any, config: dict[str, Any]
) -> tuple[Plan, PatchPlan, QueryPlan, Resources]:
    with _as_workflow_error():
        plan = Plan(config, ", ".join(Path(file).name for file in workflow.configfiles) or "config")
        patch, queries = PatchPlan(plan), QueryPlan(plan)
    config["compute"] = plan.study.compute.model_dump()  # for the scripts, with its defaults
    resources = Resources(plan, lambda: workflow.local_exec and not workflow.remote_exec)
    return plan, patch, queries, resources


def limit_model_jobs(workflow: Any, resources: Resources) -> None:
    """One at a time for each local GPU. A cluster has no such limit."""
    if resources.is_local() and "gpu" not in workflow.global_resources:
        workflow.register_resource("gpu", resources.local_slots)


def check_models(plan: Plan) -> None:
    """Before any job is queued: can each model be had, and does the config fit it?"""
    with _as_workflow_error():
        for name in plan.models:
            checked_shape(plan, name)


def local_model_files(plan: Plan, name: str) -> list[Path]:
    """As inputs, so that saving a checkpoint again reruns its jobs."""
    where = plan.whereabouts(name)
    folders = [Path(where[key]) for key in ("source", "base") if where[key]]
    return [file for folder in folders if folder.is_dir() for file in model_files(folder)]


def uses_conda_vllm(workflow: Any, plan: Plan) -> bool:
    wanted = plan.study.elicitation.backend != "transformers" and not plan.study.compute.vllm.python
    return wanted and DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
