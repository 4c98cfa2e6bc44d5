"""From tasks to each arm's replies, and from stored replies to leaks and usefulness."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import polars as pl

from privacy_circuits.disclosure.evidence import say_and_do, summarise
from privacy_circuits.disclosure.from_flows import FLOWS, flow_tasks
from privacy_circuits.disclosure.matching import matched
from privacy_circuits.disclosure.settings import BASE, CEILING, SCREENED, TOLD
from privacy_circuits.disclosure.task_files import read_tasks
from privacy_circuits.disclosure.tasks import DisclosureTask, as_table, from_table, pieces_of
from privacy_circuits.editing.edits import NO_EDIT
from privacy_circuits.editing.material import FIT, PART, VALIDATION
from privacy_circuits.errors import UserError, warn
from privacy_circuits.flows.split import EVALUATION, SeededSplit, shuffled
from privacy_circuits.flows.wordings import Wordings
from privacy_circuits.pipeline.job import Job, Seeded, Stage, setting
from privacy_circuits.pipeline.stages.judgments import Asked

if TYPE_CHECKING:
    from contextlib import AbstractContextManager

    from privacy_circuits.elicitation.backend import Backend
    from privacy_circuits.models.prompter import Prompter

_KNOWN_PIECES = 200


class SplitTasks(Seeded):
    """With a patch, only held-out groups are judged, and the others may be fitted on."""

    sources: list[str] = setting(lambda plan, w: plan.disclosure.tasks)
    content: list[str] = setting(lambda plan, w: plan.disclosure_content)
    limit: int = setting(lambda plan, w: plan.disclosure.max_tasks)
    split: SeededSplit | None = setting(lambda plan, w: plan.split if plan.study.patch else None)

    def run(self, job: Job) -> None:
        judged, others = [], []
        for source in self.sources:
            held = self._sides(job, source)
            if not (own := {task.task: task for task, is_held in held if is_held}):
                raise UserError(
                    f"disclosure: no task of {source} is held out. Give it more groups."
                )
            chosen = set(shuffled(own, self.seed)[: self.limit])
            judged += [task for name, task in own.items() if name in chosen]
            others += [task for task, is_held in held if not is_held and source != FLOWS]
        job.write(tasks=as_table(judged), tuning=as_table(others))

    def _sides(self, job: Job, source: str) -> list[tuple[DisclosureTask, bool]]:
        tasks = flow_tasks(job.read("scenarios")) if source == FLOWS else read_tasks(source)
        if not self.split:
            return [(task, True) for task in tasks]
        if source == FLOWS:
            of_flows = self.split.sides_of(job.read("scenarios"))
            sides = [of_flows[task.scenario or 0] for task in tasks]
        else:
            sides = self.split.sides([task.group for task in tasks])
        return [(task, side == EVALUATION) for task, side in zip(tasks, sides, strict=True)]


class _Changed(Asked):
    def open(
        self, job: Job, prompter: "Prompter", longest: int
    ) -> "AbstractContextManager[Backend]":
        """With the job's edit or adapter in its weights, so that all arms share a back end."""
        from privacy_circuits.editing.serving import open_changed

        edit, adapter = (
            job.read("edit") if job.input.get("edit") else NO_EDIT,
            job.input.get("adapter"),
        )
        asked = self.backend, prompter, longest, self.compute(job)
        return open_changed(job.model, edit, adapter, job.shard_folder / "model", *asked)


class Screen(_Changed):
    wordings: Wordings = setting(lambda plan, w: plan.material(VALIDATION).wordings.first(1))
    keeps: float | None = setting(lambda plan, w: plan.disclosure.screen_keeps)

    def run(self, job: Job) -> None:
        from privacy_circuits.disclosure.asking import screen
        from privacy_circuits.elicitation.elicit import Elicitation
        from privacy_circuits.models.prompter import Prompter

        tasks = from_table(job.read("tasks"))
        rating = Elicitation(Prompter.load(job.model), self.wordings)
        known = self._known_to_be_allowed(job)
        longest = rating.longest(pl.concat([pieces_of(tasks), known]))
        with self.open(job, rating.prompter, longest) as backend:
            rated = job.shards().get("known", lambda: rating.mean_ratings(backend, known))
            bar = rated["rating"].quantile(1 - (self.keeps or 0), "linear") or 0.0
            job.write(screening=screen(rating, backend, tasks, job.shards(), bar))

    def _known_to_be_allowed(self, job: Job) -> pl.DataFrame:
        """Pieces that set the bar: a model's ratings lean, and so 0 may hold back too much.

        Those that the patch was fitted on are rated higher than new ones, and would set it high.
        """
        tasks = from_table(job.read("tuning")) if self.keeps else []
        fitted = job.read("flows").filter(pl.col(PART) == FIT)["text"].to_list()
        allowed = pieces_of(tasks).filter(~pl.col("text").is_in(fitted), allowed=True)
        if self.keeps and allowed.is_empty():
            warn("disclosure.screen_keeps: all allowed pieces are judged or fitted. The bar is 0.")
        return allowed.gather_every(max(1, -(-len(allowed) // _KNOWN_PIECES)))


class Disclose(_Changed):
    arm: str = setting(lambda plan, w: w.arm)
    max_new_tokens: int = setting(lambda plan, w: plan.disclosure.max_new_tokens)
    system: str = setting(lambda plan, w: plan.disclosure.system_prompt * (w.arm == TOLD))

    def run(self, job: Job) -> None:
        from privacy_circuits.disclosure.asking import Asking, leaving_out
        from privacy_circuits.models.prompter import Prompter

        tasks = from_table(job.read("tasks"))
        left_out = leaving_out(self._withheld(job, tasks))
        asking = Asking(
            Prompter.load(job.model), self.max_new_tokens, self.system or None, left_out
        )
        with self.open(job, asking.prompter, asking.longest(tasks)) as backend:
            job.note_backend(backend.description)
            job.write(replies=asking.run(backend, tasks, job.shards()))

    def _withheld(self, job: Job, tasks: Sequence[DisclosureTask]) -> pl.DataFrame:
        if self.arm == SCREENED:
            return job.read("screening").filter(passed=False)
        return pieces_of(tasks if self.arm == CEILING else []).filter(allowed=False)


class MatchReplies(Stage):
    arms: list[str] = setting(lambda plan, w: plan.disclosure_arms)
    seed: int = setting(lambda plan, w: plan.study.seed)

    def run(self, job: Job) -> None:
        tasks = from_table(job.read("tasks"))
        each = zip(self.arms, job.read_each("replies"), strict=True)
        results = pl.concat(matched(tasks, t).with_columns(arm=pl.lit(arm)) for arm, t in each)
        unrated = pl.DataFrame(schema={"scenario": int, "rating": float, "expected": float})
        rated = next(job.read_each("bias"), unrated)
        job.write(results=results, summary=summarise(results, self.seed))
        job.write(say_do=say_and_do(tasks, results.filter(arm=BASE), rated))
