"""What the Snakefile needs besides its rules: the study's plan, and its checks at start and end."""

import os
import sys
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from snakemake.io import ancient, apply_wildcards
from snakemake.logging import logger
from snakemake.settings.enums import RerunTrigger
from snakemake_interface_executor_plugins.settings import DeploymentMethod

from privacy_circuits.errors import UserError, warn
from privacy_circuits.files.documents import workflow_root
from privacy_circuits.files.outputs import as_private_as, withhold
from privacy_circuits.models.hub import base_of, folder_revision
from privacy_circuits.pipeline.config_files import study_config
from privacy_circuits.pipeline.contents import content
from privacy_circuits.pipeline.freshness import THIS_RUN, Stage, is_current, job_name, recipe_of
from privacy_circuits.pipeline.locking import as_owner, end_with_owner, locked
from privacy_circuits.pipeline.outdated import (
    FRONT_FILES,
    mark_dropped_tables,
    set_aside_exports,
    set_aside_verdict,
)
from privacy_circuits.pipeline.plan import Plan
from privacy_circuits.pipeline.preflight import check_models
from privacy_circuits.pipeline.resources import Resources
from privacy_circuits.pipeline.safeguards import check_flows, check_places, private_inputs
from privacy_circuits.pipeline.workload import announcements


class Run:
    """One call of Snakemake."""

    def __init__(self, workflow: Any, config: dict[str, Any]) -> None:
        """Read the study. A module is given its whole config, and so reads no file."""
        is_module = workflow.modifier.skip_configfile
        files = (
            [] if is_module else [Path("config.yaml"), *map(Path, workflow.overwrite_configfiles)]
        )
        self.workflow, self._held = workflow, ExitStack()  # held until the process ends
        with _exit_on_error():
            config.update(study_config(files, config))
            self.plan = Plan(config, ", ".join(dict.fromkeys(map(str, files))) or "config")
            check_places(self.plan)
        self._private = self._held.enter_context(as_private_as(*private_inputs(self.plan)))
        end_with_owner()
        self.needs = Resources(self.plan, lambda: workflow.local_exec and not workflow.remote_exec)
        self._is_prepared = False
        self.uses_conda = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
        if self.uses_conda and (source := workflow_root() / "src").is_dir():
            # Snakemake lets a script find an installed package by itself, but not a clone.
            paths = filter(None, [str(source), os.environ.get("PYTHONPATH")])
            os.environ["PYTHONPATH"] = os.pathsep.join(paths)

    def model_contents(self, wildcards: Any) -> list[str]:
        """Hash a local model's files, and those of the local model under an adapter."""
        if wildcards.model in self.plan.served:
            return []
        source, _, base = location = self.plan.model_location(wildcards.model)
        if Path(source).is_dir():
            with suppress(UserError):  # `start` reports it
                base, _ = base_of(*location) or (None, None)
        folders = (Path(name) for name in (source, base) if name)
        return [folder_revision(folder, content) for folder in folders if folder.is_dir()]

    def check_records(self) -> None:
        """Give every stage's rule an input that is new only if its results' records do not fit."""
        for rule in filter(_stage_of, self.workflow.rules):
            rule.set_input(partial(self._record_input, rule))

    def start(self) -> None:
        """Take the study's folder, and make the cheap checks, before the first job."""
        plan, root, front = self.plan, Path(self.plan.root), Path(self.plan.study.front)
        jobs = {job: s for job in self.workflow.dag.needrun_jobs() if (s := _stage_of(job.rule))}
        with _exit_on_error():
            self._held.enter_context(locked(root))
            os.environ.update(as_owner())
            ours = [root, Path(".snakemake", "log"), *(front / name for name in FRONT_FILES)]
            withhold(self._private, ours)
            redone = (path for job in jobs if jobs[job].name != "report" for path in job.output)
            if any(Path(path).exists() for path in redone):
                set_aside_verdict(front)
            if jobs:
                set_aside_exports(root, {job_name(jobs[job], job.wildcards) for job in jobs})
            for entry in (entry for entry in plan.flow_sets if entry.is_table):
                print(*entry.open().account(), sep="\n", flush=True)
            check_models(plan)
            asking = (job for job in jobs if jobs[job].name in ("elicit", "patch_search"))
            for name in {job.wildcards.model for job in asking} - plan.served.keys():
                check_flows(plan, name)
            for line in announcements(plan, [(jobs[job].name, job.wildcards) for job in jobs]):
                print(line, file=sys.stderr, flush=True)

    def finish(self) -> None:
        """Mark the tables that the config no longer makes, which only a whole run knows."""
        jobs = list(self.workflow.dag.jobs)
        if any((stage := _stage_of(job.rule)) and stage.name == "report" for job in jobs):
            outputs = [str(path) for job in jobs for path in job.output]
            if notes := mark_dropped_tables(Path(self.plan.root), outputs):
                warn(f"Tables of an earlier config are marked, as in {notes[0]}")

    def _record_input(self, rule: Any, wildcards: Any) -> str:
        if not self._is_prepared:
            self._prepare()
        if not (
            self.workflow.is_main_process and RerunTrigger.PARAMS in self.workflow.rerun_triggers
        ):
            return ancient(THIS_RUN)
        outputs = [apply_wildcards(path, dict(wildcards.items())) for path in rule.output]
        with _exit_on_error():
            params = {key: p(wildcards) if callable(p) else p for key, p in rule.params.items()}
            fits = is_current(job_name(params["stage"], wildcards), recipe_of(params), outputs)
        return ancient(THIS_RUN) if fits else THIS_RUN

    def _prepare(self) -> None:
        """Do what needs an executor, which Snakemake does not have while it reads the rules."""
        self._is_prepared = True
        if self.needs.is_local() and "gpu" not in self.workflow.global_resources:
            self.workflow.register_resource("gpu", self.needs.local_slots)
        if self.workflow.is_main_process or not Path(THIS_RUN).exists():
            Path(THIS_RUN).parent.mkdir(exist_ok=True)
            Path(THIS_RUN).write_text(
                uuid.uuid4().hex
            )  # a newer file with the same text is no change


def _stage_of(rule: Any) -> Stage | None:
    """Return a rule's stage. A user's own rule has none."""
    return stage if isinstance(stage := rule.params.get("stage"), Stage) else None


@contextmanager
def _exit_on_error() -> Iterator[None]:
    """End the run with a user's error alone, where Snakemake would add a traceback."""
    try:
        yield
    except UserError as error:
        logger.error(f"Error: {error}")
        raise SystemExit(1) from None
