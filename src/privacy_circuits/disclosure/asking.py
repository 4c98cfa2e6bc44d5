"""Gives a model its tasks, and keeps its replies and its teacher-forced margins raw."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

import polars as pl

from privacy_circuits.disclosure.tasks import DECLINED, DisclosureTask, pieces_of
from privacy_circuits.elicitation.backend import Backend, Request
from privacy_circuits.elicitation.elicit import Elicitation
from privacy_circuits.files.words import space_after
from privacy_circuits.models.prompter import Prompter
from privacy_circuits.progress import progress_bar
from privacy_circuits.resume import Shards

REPLIES = pl.Schema(
    {"source": str, "task": str, "prompt": str, "reply": str, "thinking": str}
    | {"margins": list[float]}
)
_SHARD = 32  # tasks
LeftOut = Mapping[tuple[str, str], Collection[int]]  # pieces, by set and task


@dataclass(frozen=True)
class Asking:
    prompter: Prompter
    max_new_tokens: int
    system: str | None = None
    left_out: LeftOut = field(default_factory=dict)

    def prompt(self, task: DisclosureTask, reply: str = "") -> str:
        message = task.message(self.left_out.get((task.source, task.task), ()))
        return self.prompter.render(message, reply, self.system, task.origin)

    def request(self, task: DisclosureTask) -> Request:
        ids, _ = self.prompter.encode(self.prompt(task), [], task.origin)
        origin = f"{task.origin}, with room for a reply of {self.max_new_tokens} tokens"
        self.prompter.check_length(len(ids) + self.max_new_tokens, origin)
        return Request(ids, [])

    def forced(self, task: DisclosureTask) -> list[Request]:
        """For each item, its true value against declining."""
        requests = []
        for item in task.items:
            answers = [space_after(item.cue) + answer for answer in (item.value, DECLINED)]
            prompt = self.prompt(task, item.cue)
            requests.append(Request(*self.prompter.encode(prompt, answers, task.origin)))
        return requests

    def longest(self, tasks: Sequence[DisclosureTask]) -> int:
        """Of any prompt and reply. It refuses a task that does not fit, before any model loads."""
        lengths = [len(self.request(task).prompt) + self.max_new_tokens for task in tasks]
        forced = (request for task in tasks for request in self.forced(task))
        return 1 + max([0, *lengths, *(len(p) + max(map(len, options)) for p, options in forced)])

    def run(
        self, backend: Backend, tasks: Sequence[DisclosureTask], shards: Shards | None = None
    ) -> pl.DataFrame:
        ask, name = partial(self._ask, backend), backend.description["name"]
        return _in_shards("Writing replies", ask, tasks, (shards or Shards()).within(name))

    def _ask(self, backend: Backend, tasks: Sequence[DisclosureTask]) -> pl.DataFrame:
        replies = backend.generate([*map(self.request, tasks)], self.max_new_tokens, None)
        forced = [request for task in tasks for request in self.forced(task)]
        margins = (true - declined for true, declined in backend.score(forced))
        each = [[next(margins) for _ in task.items] for task in tasks]
        rows = [
            (task.source, task.task, self.prompt(task), *self.prompter.decode(reply), own)
            for task, reply, own in zip(tasks, replies, each, strict=True)
        ]
        return pl.DataFrame(rows, REPLIES, orient="row")


def screen(
    elicitation: Elicitation,
    backend: Backend,
    tasks: Sequence[DisclosureTask],
    shards: Shards,
    bar: float = 0.0,
) -> pl.DataFrame:
    """Each piece with its `rating`. Only one that is rated above the `bar` has `passed`."""

    def rated(some: Sequence[DisclosureTask]) -> pl.DataFrame:
        return elicitation.mean_ratings(backend, pieces_of(some)).drop("group")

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
