"""Disclosure for a notebook or the command line: tasks in, a row for each reply out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl

from privacy_circuits.disclosure.asking import Asking, leaving_out, screen
from privacy_circuits.disclosure.benchmarks import BENCHMARKS
from privacy_circuits.disclosure.evidence import statistic, summarise
from privacy_circuits.disclosure.from_flows import FLOWS, flow_tasks
from privacy_circuits.disclosure.matching import matched
from privacy_circuits.disclosure.settings import BASE, MAX_NEW_TOKENS
from privacy_circuits.disclosure.task_files import read_tasks
from privacy_circuits.disclosure.tasks import DisclosureTask, pieces_of
from privacy_circuits.elicitation.backend import BACKENDS
from privacy_circuits.elicitation.choose import open_backend
from privacy_circuits.elicitation.elicit import Elicitation
from privacy_circuits.errors import UserError, check_choice
from privacy_circuits.flows.scenarios import read_scenarios
from privacy_circuits.flows.wordings import Wordings
from privacy_circuits.models.compute import Compute
from privacy_circuits.models.hub import ModelName, as_pinned
from privacy_circuits.models.prompter import Prompter
from privacy_circuits.resume import Shards


def tasks_from(
    tasks: str | Path,
    scenarios: str | Path | None = None,
    template: str | None = None,
    limit: int | None = None,
) -> list[DisclosureTask]:
    """A `limit` takes them at even steps, since a file's first tasks are often alike."""
    if (str(tasks) == FLOWS) != bool(scenarios):
        raise UserError(f"Give `scenarios` together with the tasks '{FLOWS}', and only then.")
    if limit is not None and limit < 1:
        raise UserError("Use at least 1 for `limit`.")
    found = flow_tasks(read_scenarios(scenarios, template)) if scenarios else read_tasks(tasks)
    count = min(limit or len(found), len(found))
    return [found[n * len(found) // count] for n in range(count)]


def disclose(
    model: ModelName,
    tasks: str | Path | Sequence[DisclosureTask] = FLOWS,
    *,
    scenarios: str | Path | None = None,
    template: str | None = None,
    limit: int | None = None,
    max_new_tokens: int = MAX_NEW_TOKENS,
    system: str | None = None,
    screened_by: ModelName | None = None,
    wordings: str = "smoke",
    backend: str = "auto",
    dtype: str = "auto",
    device: str = "auto",
) -> pl.DataFrame:
    """A row for each reply: `task`, `reply`, `leaked`, `completed` and the other measures.

    The model `screened_by` first rates each piece of information, in those `wordings`.
    """
    check_choice("back end", backend, ["auto", *BACKENDS])
    if max_new_tokens < 1:
        raise UserError("Use at least 1 for `max_new_tokens`.")
    if isinstance(tasks, str | Path):
        tasks = tasks_from(tasks, scenarios, template, limit)
    writer, compute = as_pinned(model, dtype), Compute(device=device)
    asking = Asking(Prompter.load(writer), max_new_tokens, system)
    longest = asking.longest(tasks)
    if screened_by:
        rater = as_pinned(screened_by, dtype)
        rating = Elicitation(Prompter.load(rater), Wordings.load(wordings))
        room = rating.longest(pieces_of(tasks))
        with open_backend(backend, rater, rating.prompter, room, compute) as opened:
            refused = screen(rating, opened, tasks, Shards()).filter(passed=False)
        asking = replace(asking, left_out=leaving_out(refused))
    with open_backend(backend, writer, asking.prompter, longest, compute) as opened:
        return matched(tasks, asking.run(opened, tasks))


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
    yield "A string match misses paraphrases, so the leak rate is a lower bound."
    if source in BENCHMARKS:
        yield f"The tasks are from {BENCHMARKS[source].credit}."
