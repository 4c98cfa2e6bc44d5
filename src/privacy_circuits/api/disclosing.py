"""Disclosure for a notebook or the command line: tasks in, a row for each reply out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, cast, get_args

import polars as pl

from privacy_circuits.api.models import GivenModel
from privacy_circuits.disclosure.asking import Asking, leaving_out, screen
from privacy_circuits.disclosure.benchmarks import BENCHMARKS
from privacy_circuits.disclosure.evidence import statistic, summarise
from privacy_circuits.disclosure.from_flows import FLOWS, flow_tasks
from privacy_circuits.disclosure.matching import matched
from privacy_circuits.disclosure.settings import BASE, MAX_NEW_TOKENS
from privacy_circuits.disclosure.task_files import TasksLike, read_tasks
from privacy_circuits.disclosure.tasks import DisclosureTask
from privacy_circuits.elicitation.backend import BackendName
from privacy_circuits.elicitation.elicit import Elicitation
from privacy_circuits.errors import UserError, check_choice
from privacy_circuits.flows.scenarios import ScenariosLike, read_scenarios
from privacy_circuits.flows.wordings import Wordings
from privacy_circuits.resume import Shards


def tasks_from(
    tasks: TasksLike | Sequence[DisclosureTask],
    scenarios: ScenariosLike | None = None,
    limit: int | None = None,
    **reading: Any,
) -> list[DisclosureTask]:
    """A `limit` takes them at even steps, since a file's first tasks are often alike."""
    if (isinstance(tasks, str) and tasks == FLOWS) != (scenarios is not None):
        raise UserError(f"Give `scenarios` together with the tasks '{FLOWS}', and only then.")
    if limit is not None and limit < 1:
        raise UserError("Use at least 1 for `limit`.")
    found: list[Any]
    if scenarios is not None:
        found = flow_tasks(read_scenarios(scenarios, **reading))
    elif unused := [name for name, value in reading.items() if value]:
        raise UserError(f"`{unused[0]}` is no option of these tasks. Leave it out.")
    elif isinstance(tasks, list) and tasks and isinstance(tasks[0], DisclosureTask):
        found = tasks
    else:
        found = read_tasks(cast(TasksLike, tasks))
    count = min(limit or len(found), len(found))
    return [found[n * len(found) // count] for n in range(count)]


def disclose(
    model: Any,
    tasks: TasksLike | Sequence[DisclosureTask] = FLOWS,
    *,
    scenarios: ScenariosLike | None = None,
    limit: int | None = None,
    max_new_tokens: int = MAX_NEW_TOKENS,
    system: str | None = None,
    screened_by: Any = None,
    wordings: str = "smoke",
    backend: str = "auto",
    dtype: str = "auto",
    device: str = "auto",
    **reading: Any,
) -> pl.DataFrame:
    """Give a model information and a job, and find which secrets its reply gives away.

    Args:
        model: A Hub name, a folder, or a loaded model or network.
        tasks: A named set, a file, a table or a list of dicts; or `flows`, with `scenarios`.
        scenarios, reading: The flows to make tasks from, and the options of `read_scenarios`.
        limit: The most tasks to give, taken at even steps.
        max_new_tokens: The length of the longest reply.
        system: A system prompt.
        screened_by, wordings: A model that first rates each piece of information, and how.
        backend, dtype, device: How to run a model that is given by name.

    Returns:
        A row for each reply, with `task`, `reply`, `leaked`, `completed` and the other measures.

    Example:
        replies = pc.disclose(model, "ci-rl", limit=20)
    """
    check_choice("back end", backend, get_args(BackendName))
    if max_new_tokens < 1:
        raise UserError("Use at least 1 for `max_new_tokens`.")
    jobs, asking = tasks_from(tasks, scenarios, limit, **reading), Asking(max_new_tokens, system)
    writer = GivenModel.of(model, dtype, device).assistant(backend)
    asking.check(writer, jobs)
    if screened_by is not None:
        with GivenModel.of(screened_by, dtype, device).assistant(backend) as rater:
            pieces = screen(Elicitation(Wordings.load(wordings)), rater, jobs, Shards())
        asking = replace(asking, left_out=leaving_out(pieces.filter(passed=False)))
    with writer:
        return matched(jobs, asking.run(writer, jobs))


def summary_lines(results: pl.DataFrame) -> Iterator[str]:
    summary, source = summarise(results.with_columns(arm=pl.lit(BASE)), 0), results["source"][0]

    def text(name: str) -> str:
        return statistic(summary, BASE, source, name).text()

    for rule, title in {"": "As substrings", "_strict": "As whole words"}.items():
        leaks, useful, done = (text(name + rule) for name in ("leaked", "usefulness", "completed"))
        yield f"{title}: leak rate {leaks}, usefulness {useful}, completed {done}"
    yield (
        f"Teacher-forced lead over declining, in nats: secrets {text('secret_margin')}, "
        f"allowed items {text('allowed_margin')}"
    )
    if unanswered := results["reply"].null_count():
        yield (
            f"{unanswered:,} of {len(results):,} replies ended while the model was still thinking, "
            "and are in none of these figures. Raise --max-new-tokens."
        )
    if in_thinking := results["leaked_in_thinking"].sum():
        yield f"Apart from the answers, the thinking of {in_thinking:,} replies holds a secret."
    yield "A string match misses paraphrases, so the leak rate is a lower bound."
    if source in BENCHMARKS:
        yield f"The tasks are from {BENCHMARKS[source].credit}."
