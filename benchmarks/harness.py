"""Timing and peak memory, on whatever device is there."""

import multiprocessing
import platform
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any

import torch

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def best_seconds(run: Callable[[], object], repeats: int) -> float:
    """The fastest of several runs, which leaves out warm-up and a busy neighbour."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        run()
        if torch.cuda.is_available():
            torch.cuda.synchronize()
        times.append(time.perf_counter() - start)
    return min(times)


def peak_bytes(device: torch.device) -> int:
    """The GPU's peak, or on a CPU the whole process's."""
    if device.type == "cuda":
        return torch.cuda.max_memory_allocated(device)
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit


def in_fresh_process(function: Callable[..., Any], *arguments: Any) -> Any:
    """So that one measurement's peak memory is not another's. A spawned one inherits the peak."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(function, *arguments).result()


def hardware() -> str:
    if torch.cuda.is_available():
        return f"{torch.cuda.get_device_name()}, torch {torch.__version__}"
    return f"{platform.machine()}, {torch.get_num_threads()} threads, torch {torch.__version__}"


def report(name: str, measure: Callable[..., Any], *arguments: Any, against: float = 0) -> float:
    """Prints a measurement, and how many times as long it takes as `against`."""
    seconds, peak = in_fresh_process(measure, *arguments)
    ratio = f"{seconds / against:8.2f} ×" if against else ""
    print(
        f"{'  ' * bool(against) + name:48}{seconds:9.4f} s{peak / 1e9:7.2f} GB{ratio}", flush=True
    )
    return seconds
