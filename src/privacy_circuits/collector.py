"""Keeps Python's garbage collector from walking all the objects that imports make.

That takes a fifth of their time, and seconds more at the exit. Only our own processes call this.
"""

import atexit
import gc


def collect_rarely() -> None:
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
