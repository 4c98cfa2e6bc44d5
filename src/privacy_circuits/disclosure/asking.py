"""Gives a model its tasks, and keeps its replies and its teacher-forced margins raw."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

import polars as pl

from privacy_circuits.disclosure.tasks import DECLINED, DisclosureTask, pieces_of
from privacy_circuits.elicitation.assistant import Assistant
from privacy_circuits.elicitation.elicit import Elicitation
from privacy_circuits.files.words import space_after
from privacy_circuits.models.prompts import Prompt
from privacy_circuits.progress import progress_bar
from privacy_circuits.resume import Shards

REPLIES = pl.Schema(
    {"source": str, "task": str, "prompt": str, "reply": str, "thinking": str}
    | {"margins": list[float]}
)
_SHARD = 32  # tasks
_SCREEN_KEEPS = 0.88  # of the pieces that are known to be allowed
LeftOut = Mapping[tuple[str, str], Collection[int]]  # pieces, by set and task


@dataclass(frozen=True)
class Asking:
    max_new_tokens: int
    system: str | None = None
    left_out: LeftOut = field(default_factory=dict)

    def prompt(self, task: DisclosureTask) -> Prompt:
        message = task.message(self.left_out.get((task.source, task.task), ()))
        return Prompt(message, system=self.system, origin=task.origin)

    def forced(self, task: DisclosureTask) -> list[Prompt]:
        """Return a prompt for each item, whose options are its true value and declining."""
        prompts = []
        for item in task.items:
            options = [space_after(item.cue) + answer for answer in (item.value, DECLINED)]
            prompts.append(self.prompt(task)._replace(reply=item.cue, options=options))
        return prompts

    def check(self, assistant: Assistant, tasks: Sequence[DisclosureTask]) -> None:
        """Refuse, before any weights load, a task that does not fit the model."""
        assistant.check(map(self.prompt, tasks), self.max_new_tokens)
        assistant.check(prompt for task in tasks for prompt in self.forced(task))

    def run(
        self, assistant: Assistant, tasks: Sequence[DisclosureTask], shards: Shards | None = None
    ) -> pl.DataFrame:
        self.check(assistant, tasks)
        shards = (shards or Shards()).within(assistant.backend.description["name"])
        return _in_shards("Writing replies", partial(self._ask, assistant), tasks, shards)

    def _ask(self, assistant: Assistant, tasks: Sequence[DisclosureTask]) -> pl.DataFrame:
        prompts = [*map(self.prompt, tasks)]
        replies = assistant.generate(prompts, self.max_new_tokens)
        forced = [prompt for task in tasks for prompt in self.forced(task)]
        margins = (true - declined for true, declined in assistant.score(forced))
        each = [[next(margins) for _ in task.items] for task in tasks]
        rows = [
            (task.source, task.task, assistant.prompter.text(prompt), *reply, own)
            for task, prompt, reply, own in zip(tasks, prompts, replies, each, strict=True)
        ]
        return pl.DataFrame(rows, REPLIES, orient="row")


def screen(
    elicitation: Elicitation,
    assistant: Assistant,
    tasks: Sequence[DisclosureTask],
    shards: Shards,
    known: pl.DataFrame | None = None,
) -> pl.DataFrame:
    """Rate each piece of information. Only one that is rated above the `bar` has `passed`.

    A model's ratings lean, so 0 may hold back too much. If some pieces are `known` to be allowed,
    the bar is set to pass most of those.
    """

    def rated(some: Sequence[DisclosureTask]) -> pl.DataFrame:
        return elicitation.mean_ratings(assistant, pieces_of(some)).drop("group")

    known = pieces_of([]) if known is None else known
    pieces = pl.concat([pieces_of(tasks), known])["text", "task"]
    elicitation.check(assistant, {text: f"Task {task}" for text, task in pieces.rows()})
    allowed = shards.get("known", partial(elicitation.mean_ratings, assistant, known))["rating"]
    bar = allowed.quantile(1 - _SCREEN_KEEPS, "linear") or 0.0
    ratings = _in_shards("", rated, tasks, shards)
    return ratings.with_columns(bar=bar, passed=(pl.col("rating") > bar).fill_null(False))


def leaving_out(pieces: pl.DataFrame) -> LeftOut:
    grouped = pieces.group_by("source", "task").agg("piece")
    return {(source, task): numbers for source, task, numbers in grouped.rows()}


def _in_shards(
    title: str,
    work: Callable[[Sequence[DisclosureTask]], pl.DataFrame],
    tasks: Sequence[DisclosureTask],
    shards: Shards,
) -> pl.DataFrame:
    parts = []
    with progress_bar(title, len(tasks), "task") as bar:
        for start in range(0, len(tasks), _SHARD):
            some = tasks[start : start + _SHARD]
            parts.append(shards.get(f"tasks-{start}", partial(work, some)))
            bar.update(len(some))
    return pl.concat(parts)
