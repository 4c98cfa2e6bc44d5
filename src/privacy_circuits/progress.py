"""Progress bars with time left."""

import os
import sys

from tqdm import tqdm

from privacy_circuits.errors import SCREEN

AT_A_TERMINAL = "PRIVACY_CIRCUITS_TERMINAL"  # set where a pipe leads to one


def progress_bar(what: str, total: int | None, unit: str) -> tqdm:
    """Return a bar, hidden if it has no title. A file keeps every redraw, so it gets few."""
    screen = SCREEN.get() or sys.stderr
    seconds = 1 if screen.isatty() or AT_A_TERMINAL in os.environ else 60
    pace: dict = {"mininterval": seconds, "maxinterval": 2 * seconds, "delay": seconds}
    return tqdm(None, what, total, leave=False, file=screen, unit=unit, disable=not what, **pace)
