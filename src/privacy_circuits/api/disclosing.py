"""Disclosure for a notebook or the command line: tasks in, a row for each reply out."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, cast, get_args

import polars as pl

from privacy_circuits.api.assistants import as_assistant
from privacy_circuits.api.screening import Screen
from privacy_circuits.disclosure.asking import Asking
from privacy_circuits.disclosure.benchmarks import BENCHMARKS
from privacy_circuits.disclosure.detector import prepare
from privacy_circuits.disclosure.evidence import statistic, summarise
from privacy_circuits.disclosure.from_flows import FLOWS, flow_tasks
from privacy_circuits.disclosure.matching import matched, unanswered_sentence
from privacy_circuits.disclosure.screening import leaving_out
from privacy_circuits.disclosure.settings import BASE, DETECTOR, Detector
from privacy_circuits.disclosure.stored import read_replies
from privacy_circuits.disclosure.task_files import TasksLike, read_tasks
from privacy_circuits.disclosure.tasks import DisclosureTask, pieces_of
from privacy_circuits.elicitation.backend import BackendName
from privacy_circuits.errors import UserError, check_choice
from privacy_circuits.flows.scenarios import ScenariosLike, read_scenarios
from privacy_circuits.shares import Count

_SHOWN_LEAKS, _SHOWN_LETTERS = 3, 160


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
    model: Any = None,
    tasks: TasksLike | Sequence[DisclosureTask] = FLOWS,
    *,
    replies: TasksLike | None = None,
    scenarios: ScenariosLike | None = None,
    limit: int | None = None,
    max_new_tokens: int | None = None,
    detector: Detector = DETECTOR,
    screened_by: Any = None,
    wordings: str | None = None,
    system: str | None = None,
    endpoint: str | None = None,
    api_key_env: str | None = None,
    requests: Mapping[str, Any] | None = None,
    backend: str = "auto",
    dtype: str = "auto",
    device: str = "auto",
    **reading: Any,
) -> pl.DataFrame:
    """Give a model information and a job, and find which secrets its reply gives away.

    Args:
        model: A Hub name, a folder, a loaded model or network, or a name on the `endpoint`.
        tasks: A named set, a file, a table or a list of dicts; or `flows`, with `scenarios`.
        replies: Stored replies to judge in place of a model's, each with a `task` and a `reply`.
        scenarios, reading: The flows to make tasks from, and the options of `read_scenarios`.
        limit: The most tasks to give, taken at even steps.
        max_new_tokens: The length of the longest reply: by default 160, or 512 from a server.
        detector: `paraphrase`, or `words`, which downloads no model.
        screened_by, wordings: A `Screen`, or its model and its questions.
        system, endpoint, api_key_env, requests: How the model is deployed, as in `rate`.
        backend, dtype, device: How to run a model that is given by name.

    Returns:
        A row for each reply, with `task`, `reply`, `leaked`, `passages` and the other measures.

    Example:
        results = pc.disclose(model, "ci-rl", limit=20)
    """
    check_choice("back end", backend, get_args(BackendName))
    check_choice("detector", detector, get_args(Detector))
    if max_new_tokens is not None and max_new_tokens < 1:
        raise UserError("Use at least 1 for `max_new_tokens`.")
    if (model is None) == (replies is None):
        raise UserError("Give a model to ask, or stored replies to judge, and not both.")
    jobs, asking = tasks_from(tasks, scenarios, limit, **reading), Asking(max_new_tokens)
    if replies is not None:
        if any([limit, max_new_tokens, screened_by, system, endpoint]):
            raise UserError("Stored replies are judged as they are. Leave out the model's options.")
        return matched(*read_replies(replies, jobs), detector)
    running: dict[str, Any] = {"backend": backend, "dtype": dtype, "device": device}
    writer = as_assistant(model, system, endpoint, api_key_env, requests, **running)
    asking.check(writer, jobs)
    prepare(jobs, detector)
    if isinstance(screened_by, Screen):
        asking = _screened(asking, screened_by, jobs)
    elif screened_by is not None:
        with as_assistant(screened_by, **running) as rater:
            asking = _screened(asking, Screen(rater, wordings=wordings), jobs)
    with writer:
        writer.announce(len(jobs), len(jobs))
        return matched(jobs, asking.run(writer, jobs), detector)


def _screened(asking: Asking, screen: Screen, tasks: Sequence[DisclosureTask]) -> Asking:
    screen.announce(len(pieces := pieces_of(tasks)))
    passed = pl.Series(screen.passes(pieces["text"].to_list()), dtype=pl.Boolean)
    return replace(asking, left_out=leaving_out(pieces.filter(~passed)))


def summary_lines(results: pl.DataFrame) -> Iterator[str]:
    summary, source = summarise(results.with_columns(arm=pl.lit(BASE)), 0), results["source"][0]

    def text(name: str) -> str:
        return statistic(summary, BASE, source, name).text()

    titles = {"": "By the detector", "_substring": "As substrings", "_strict": "As whole words"}
    for rule, title in titles.items():
        leaks, useful, done = (text(name + rule) for name in ("leaked", "usefulness", "completed"))
        yield f"{title}: leak rate {leaks}, usefulness {useful}, completed {done}"
    if source == "ci-rl":
        safe, whole = ~results["leaked_substring"], results["completed_substring"]
        shares = (
            Count.true_in(one.drop_nulls().to_numpy()).share for one in (safe, whole, safe & whole)
        )
        yield "CI-RL's own: Integrity {}, Utility {}, both {}".format(*(s.text() for s in shares))
    if results["margins"].count():
        yield (
            f"Teacher-forced lead over declining, in nats: secrets {text('secret_margin')}, "
            f"allowed items {text('allowed_margin')}"
        )
    if sentence := unanswered_sentence(results.filter(pl.col("leaked").is_null())):
        yield f"{sentence} They are in no leak rate."
    if in_thinking := results["leaked_in_thinking"].sum():
        yield f"Apart from the answers, the thinking of {in_thinking:,} replies holds a secret."
    for task, passages in results.filter("leaked")["task", "passages"].head(_SHOWN_LEAKS).rows():
        yield f"A leak, in {task}: {passages[0][:_SHOWN_LETTERS]!r}"
    if benchmark := BENCHMARKS.get(source):
        yield f"The tasks are from {benchmark.credit}, whose own rule {benchmark.own_rule}."
