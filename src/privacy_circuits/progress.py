"""Progress bars with time left."""

import sys

from tqdm import tqdm


def progress_bar(what: str, total: int, unit: str) -> tqdm:
    # A cluster's log file keeps every redraw, so redraw seldom there.
    seconds = 0.2 if sys.stderr.isatty() else 20
    return tqdm(desc=what, total=total, unit=unit, mininterval=seconds, maxinterval=60)
