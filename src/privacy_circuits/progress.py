"""Progress bars with time left."""

import os
from contextvars import ContextVar

from tqdm import tqdm

RULE = ContextVar("rule", default="")  # named in each bar, since jobs side by side share one output


def progress_bar(what: str, total: int | None, unit: str) -> tqdm:
    # A cluster's log file keeps every redraw, so redraw seldom there.
    seconds = 1 if os.isatty(0) else 20  # a job's stderr is a pipe, even at a terminal
    title = f"{what} ({RULE.get()})" if RULE.get() else what
    return tqdm(
        None, title, total, unit=unit, mininterval=seconds, maxinterval=60, disable=not what
    )
