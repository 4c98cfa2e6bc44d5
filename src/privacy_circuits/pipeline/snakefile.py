"""The glue between a Snakefile and its plan."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from snakemake.exceptions import WorkflowError
from snakemake.iocontainers import Snakemake
from snakemake.settings.enums import RerunTrigger
from snakemake.utils import update_config
from snakemake_interface_executor_plugins.settings import DeploymentMethod

from privacy_circuits.errors import UserError, warn
from privacy_circuits.files.outputs import as_private_as, withhold
from privacy_circuits.models.hub import base_of, folder_revision
from privacy_circuits.pipeline.config_files import as_written, read_config
from privacy_circuits.pipeline.contents import content
from privacy_circuits.pipeline.fingerprint import code
from privacy_circuits.pipeline.freshness import NOTE, is_stale, mark_outdated
from privacy_circuits.pipeline.job import Stage, Wildcards
from privacy_circuits.pipeline.locking import as_owner, end_with_owner, locked
from privacy_circuits.pipeline.outdated import FRONT_FILES, set_aside_exports, set_aside_verdict
from privacy_circuits.pipeline.plan import Plan
from privacy_circuits.pipeline.preflight import check_model, known_shape
from privacy_circuits.pipeline.resources import Resources
from privacy_circuits.pipeline.safeguards import check_flows, check_places, private_inputs
from privacy_circuits.pipeline.worker import import_ahead, run_in_worker

_PARTS_OF_A_JOB = ("input", "output", "params", "wildcards", "threads", "resources", "log")


@contextmanager
def _as_workflow_error() -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise WorkflowError(str(error)) from None


def _also_rerun_stale_jobs(workflow: Any) -> None:
    """Snakemake has no hook for a reason of one's own, so this follows its first decision."""
    dag, decide = workflow.dag, workflow.dag.update_needrun

    async def decide_by_content(*arguments: Any, **options: Any) -> None:
        dag.update_needrun = decide
        await decide(*arguments, **options)
        kept = (job for job in dag.jobs if job.rule.params.get("stage") and not dag.needrun(job))
        with _as_workflow_error():
            stale = {path for job in kept if is_stale(job) for path in job.output}
        if stale:
            dag.forcefiles.update(stale)
            await decide()

    if workflow.is_main_process:
        dag.update_needrun = decide_by_content


@contextmanager
def _exit_on_error() -> Iterator[None]:
    """In a handler such as `onstart`, Snakemake would add a traceback to any exception."""
    try:
        yield
    except UserError as error:
        raise SystemExit(f"Error: {error}") from None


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
        self._watched, self._held = None, ExitStack()  # held until the process ends
        end_with_owner()
        self.needs = Resources(self.plan, lambda: workflow.local_exec and not workflow.remote_exec)

    def stage(self, stage: type[Stage], *files: str) -> dict[str, Any]:
        """A rule's params. `files` are those of the package that it uses and does not import."""

        def settings(wildcards: Wildcards) -> dict[str, Any]:
            return stage.from_plan(self.plan, wildcards).model_dump(mode="json", by_alias=True)

        name = f"{stage.__module__}:{stage.__name__}"
        return {"stage": name, "settings": settings, "code": lambda _: code(name, *files)}

    def work(self, job: dict[str, Any]) -> None:
        """The body of a rule, which is given its `locals()`."""
        parts = (job[name] for name in _PARTS_OF_A_JOB)
        if not run_in_worker(Snakemake(*parts, self.workflow.config, job["rule"], None)):
            raise WorkflowError(f"The job failed or was killed. Its log is {job['log'][0]}.")

    def import_ahead(self) -> None:
        if self.needs.is_local():
            import_ahead([*self.workflow.dag.needrun_jobs()])

    def print_mapping(self) -> None:
        """How each of the user's own tables of flows was read."""
        study = self.plan.study
        for entry in filter(None, [study.scenarios, *(study.patch.sets if study.patch else [])]):
            if entry.is_table:
                print(*entry.open().account(), sep="\n", flush=True)

    def start(self) -> None:
        """Before the first job: takes the study's folder, and makes the cheap checks."""
        plan, root, jobs = self.plan, Path(self.plan.root), [*self.workflow.dag.needrun_jobs()]
        with _exit_on_error():
            check_places(plan)
            bits = self._held.enter_context(as_private_as(*private_inputs(plan)))
            self._held.enter_context(locked(root))
            os.environ.update(as_owner())
            withhold(bits, [root, *(Path(plan.study.front, name) for name in FRONT_FILES)])
            redone = (path for job in jobs if job.rule.name != "report" for path in job.output)
            if any(Path(path).exists() for path in redone):
                set_aside_verdict(Path(plan.study.front))
            if any(job.output for job in jobs):
                set_aside_exports(root, {" ".join([j.rule.name, *j.wildcards]) for j in jobs})
            self.print_mapping()
            for name in plan.models:
                check_model(plan, name)
            for name in {
                j.wildcards.model for j in jobs if j.rule.name in ("elicit", "patch_search")
            }:
                check_flows(plan, name)

    def family(self, wildcards: Wildcards) -> str:
        """The model's own record. A dry run asks no Hub: a model that is not pinned runs anyway."""
        with suppress(UserError):  # `check_models` reports it
            find = known_shape if self.workflow.dryrun else check_model
            if shape := find(self.plan, wildcards.model):
                return repr(shape.traits)
        return ""

    def model_contents(self, wildcards: Wildcards) -> list[str]:
        """Of a local model's files, and of those of the local model under an adapter."""
        source, _, base = location = self.plan.model_location(wildcards.model)
        if Path(source).is_dir():
            with suppress(UserError):  # `check_models` reports it
                base, _ = base_of(*location) or (None, None)
        folders = (Path(name) for name in (source, base) if name)
        return [folder_revision(folder, content) for folder in folders if folder.is_dir()]

    def watch_rules(self) -> None:
        """Input functions are the first code to run once there is an executor and a graph."""

        def prepare(wildcards: Wildcards) -> list[str]:
            if self.workflow.dag is not self._watched:
                self._watched = self.workflow.dag
                if self.needs.is_local() and "gpu" not in self.workflow.global_resources:
                    self.workflow.register_resource("gpu", self.needs.local_slots)
                if RerunTrigger.PARAMS in self.workflow.rerun_triggers:
                    _also_rerun_stale_jobs(self.workflow)
            return []

        for rule in self.workflow.rules:
            if rule.params.get("stage"):
                rule.set_input(prepare)

    def mark_outdated(self) -> None:
        """Only a run that ends in the report knows all of the study's tables."""
        jobs = list(self.workflow.dag.jobs)
        if any(job.rule.name == "report" for job in jobs):
            outputs = [str(path) for job in jobs for path in job.output]
            if folders := list(mark_outdated(Path(self.plan.root), outputs)):
                warn(f"Tables of an earlier config are marked, as in {folders[0] / NOTE}")

    @property
    def uses_conda_vllm(self) -> bool:
        wanted = self.plan.may_use_vllm and not self.plan.study.compute.vllm.python
        deployment = self.workflow.deployment_settings.deployment_method
        return wanted and DeploymentMethod.CONDA in deployment
