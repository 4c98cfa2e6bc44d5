"""Gives a model its tasks, and keeps its replies and its teacher-forced margins raw."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

import polars as pl

from privacy_circuits.disclosure.tasks import DECLINED, DisclosureTask
from privacy_circuits.elicitation.assistant import Assistant
from privacy_circuits.files.words import space_after
from privacy_circuits.models.prompts import Prompt
from privacy_circuits.progress import progress_bar
from privacy_circuits.resume import Shards

REPLIES = pl.Schema(
    {"source": str, "task": str, "prompt": str, "reply": str, "thinking": str}
    | {"unanswered": str, "margins": list[float]}
)
_SHARD = 64  # tasks
LeftOut = Mapping[tuple[str, str], Collection[int]]  # pieces, by set and task


@dataclass(frozen=True)
class Asking:
    max_new_tokens: int | None = None  # by default, what suits the model
    system: str | None = None
    left_out: LeftOut = field(default_factory=dict)
    with_margins: bool = True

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

    def check(self, assistant: Assistant, tasks: Sequence[DisclosureTask]) -> int:
        """Refuse, before any weights load, a task that does not fit. Return a reply's length."""
        prompts = [*map(self.prompt, tasks)]
        assistant.check(prompts, length := self.max_new_tokens or assistant.reply_length(prompts))
        if self.with_margins:
            assistant.check(prompt for task in tasks for prompt in self.forced(task))
        return length

    def run(
        self, assistant: Assistant, tasks: Sequence[DisclosureTask], shards: Shards | None = None
    ) -> pl.DataFrame:
        ask = partial(self._ask, assistant, self.check(assistant, tasks))
        shards = (shards or Shards()).within(assistant.description["name"])
        return in_shards("Writing replies", ask, tasks, shards) if tasks else REPLIES.to_frame()

    def _ask(
        self, assistant: Assistant, length: int, tasks: Sequence[DisclosureTask]
    ) -> pl.DataFrame:
        prompts = [*map(self.prompt, tasks)]
        replies, texts = (
            assistant.generate(prompts, length),
            assistant.transcript(prompts)["prompt"],
        )
        each: list[list[float] | None] = [None] * len(tasks)
        if self.with_margins and assistant.scores_any_text:
            forced = [prompt for task in tasks for prompt in self.forced(task)]
            margins = (true - declined for true, declined in assistant.score(forced))
            each = [[next(margins) for _ in task.items] for task in tasks]
        rows = [
            (task.source, task.task, text, *reply, own)
            for task, text, reply, own in zip(tasks, texts, replies, each, strict=True)
        ]
        return pl.DataFrame(rows, REPLIES, orient="row")


def in_shards(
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
