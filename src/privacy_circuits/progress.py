"""Progress bars with time left."""

import os

from tqdm import tqdm


def progress_bar(what: str, total: int | None, unit: str) -> tqdm:
    # A cluster's log file keeps every redraw, so redraw seldom there.
    seconds = 1 if os.isatty(0) else 20  # a job's stderr is a pipe, even at a terminal
    return tqdm(None, what, total, unit=unit, mininterval=seconds, maxinterval=60, disable=not what)
