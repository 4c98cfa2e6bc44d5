"""The scheduler's output, as a line for each stage."""

from contextvars import copy_context
from io import StringIO

from rich.console import Console

from privacy_circuits.pipeline.watching import Watcher
from privacy_circuits.progress import RULE, progress_bar


def half_done(rule, what):
    """The bar of a job that has taken 40 s."""
    RULE.set(rule)
    with progress_bar(what, 10, "pair") as bar:
        return bar.format_meter(**bar.format_dict | {"n": 5, "elapsed": 40})


def test_jobs_side_by_side_each_move_their_own_stage():
    said = StringIO()
    watcher = Watcher(Console(file=said))
    for line in ("elicit 1", "score 1", "Select jobs to execute...", "rule elicit:", "rule score:"):
        watcher.read(line)
    for job in ("elicit", "Rating scenarios"), ("score", "Scoring edges"):
        watcher.read(copy_context().run(half_done, *job))
    assert said.getvalue().splitlines() == [
        "Rating the flows   [##########..........] rating scenarios, about 40 s left",
        "Finding circuits   [##########..........] scoring edges, about 40 s left",
    ]
