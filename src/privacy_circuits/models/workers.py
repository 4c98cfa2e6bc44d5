"""Runs independent jobs on a CPU's workers, each with its share of torch's threads.

A few cores share out a small model's products badly, and whole passes well.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from itertools import pairwise
from typing import TypeVar

import torch

Result = TypeVar("Result")
_MOST = 2  # each worker holds a batch's activations


def map_slices(work: Callable[[slice], Result], items: int, device: torch.device) -> list[Result]:
    """Give each worker one slice of the items, since neighbours share the most tokens."""
    count = worker_count(device)
    ends = sorted({items * worker // count for worker in range(count + 1)})
    return thread_map([partial(work, slice(*share)) for share in pairwise(ends)], device)


def worker_count(device: torch.device) -> int:
    return min(_MOST, torch.get_num_threads()) if device.type == "cpu" else 1


def thread_map(jobs: Sequence[Callable[[], Result]], device: torch.device) -> list[Result]:
    """Run jobs on the workers, and return their results. They must change nothing they share."""
    count, threads, with_grad = (
        worker_count(device),
        torch.get_num_threads(),
        torch.is_grad_enabled(),
    )
    if min(count, len(jobs)) < 2:
        return [job() for job in jobs]

    def run(job: Callable[[], Result]) -> Result:
        torch.get_num_threads()  # a new thread's first call would undo the next line
        torch.set_num_threads(threads // count)
        with torch.set_grad_enabled(with_grad):
            return job()

    try:
        return list(_pool(count).map(run, jobs))
    finally:
        torch.set_num_threads(threads)


@cache
def _pool(count: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(count)
