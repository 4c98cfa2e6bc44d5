"""The glue between a Snakefile and its plan."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from snakemake.exceptions import WorkflowError
from snakemake.iocontainers import Snakemake
from snakemake.utils import update_config
from snakemake_interface_executor_plugins.settings import DeploymentMethod

from privacy_circuits.errors import UserError
from privacy_circuits.models.hub import model_files
from privacy_circuits.pipeline.config_files import as_written, read_config
from privacy_circuits.pipeline.fingerprint import code
from privacy_circuits.pipeline.job import Stage, Wildcards
from privacy_circuits.pipeline.plan import Plan
from privacy_circuits.pipeline.preflight import check_model, known_shape
from privacy_circuits.pipeline.resources import Resources
from privacy_circuits.pipeline.worker import run_in_worker

_PARTS_OF_A_JOB = ("input", "output", "params", "wildcards", "threads", "resources", "log")


@contextmanager
def _as_workflow_error() -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise WorkflowError(str(error)) from None


class Run:
    """One call of Snakemake. It has no executor while it reads the rules, so much is asked late."""

    def __init__(self, workflow: Any, config: dict[str, Any]) -> None:
        """A study given with --configfile stands alone: what it leaves out has its default."""
        files = [*map(Path, workflow.overwrite_configfiles or ["config.yaml"])]
        with _as_workflow_error():
            for file in files:
                whole = read_config(file)
                update_config(whole, as_written(config, file))  # the command line wins
                config.update(whole)
            self.workflow, self.plan = workflow, Plan(config, ", ".join(f.name for f in files))
        self.needs = Resources(self.plan, lambda: workflow.local_exec and not workflow.remote_exec)

    def stage(self, stage: type[Stage], *files: str) -> dict[str, Any]:
        """A rule's params. `files` are those of the package that it uses and does not import."""

        def settings(wildcards: Wildcards) -> dict[str, Any]:
            return stage.from_plan(self.plan, wildcards).model_dump(mode="json", by_alias=True)

        name = f"{stage.__module__}:{stage.__name__}"
        return {"stage": name, "settings": settings, "code": lambda _: code(name, *files)}

    def work(self, job: dict[str, Any]) -> None:
        """The body of a model rule, which is given its `locals()`."""
        parts = (job[name] for name in _PARTS_OF_A_JOB)
        if not run_in_worker(Snakemake(*parts, self.workflow.config, job["rule"], None)):
            raise WorkflowError(f"The job failed or was killed. Its log is {job['log'][0]}.")

    def check_models(self) -> None:
        with _as_workflow_error():
            for name in self.plan.models:
                check_model(self.plan, name)

    def family(self, wildcards: Wildcards) -> str:
        """The model's own record. A dry run asks no Hub: a model that is not pinned runs anyway."""
        with suppress(UserError):  # `check_models` reports it
            find = known_shape if self.workflow.dryrun else check_model
            if shape := find(self.plan, wildcards.model):
                return repr(shape.traits)
        return ""

    def model_files(self, wildcards: Wildcards) -> list[Path]:
        """As inputs, so that saving a checkpoint again reruns its jobs."""
        # Input functions are the first to run once there is an executor. A cluster has no limit.
        if self.needs.is_local() and "gpu" not in self.workflow.global_resources:
            self.workflow.register_resource("gpu", self.needs.local_slots)
        source, _, base = self.plan.model_location(wildcards.model)
        return [file for folder in (source, base) if folder for file in model_files(Path(folder))]

    @property
    def uses_conda_vllm(self) -> bool:
        wanted = self.plan.may_use_vllm and not self.plan.study.compute.vllm.python
        deployment = self.workflow.deployment_settings.deployment_method
        return wanted and DeploymentMethod.CONDA in deployment
