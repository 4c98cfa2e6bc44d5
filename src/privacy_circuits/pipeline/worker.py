"""Runs a model job in a process of its own, forked from one that has imported the libraries.

Those imports take longer than many jobs do, and so are paid for once a run.
"""

import multiprocessing
import sys
from typing import Any

from privacy_circuits.pipeline.gpus import visible_gpus
from privacy_circuits.pipeline.job import run_stage

_SLOW_TO_IMPORT = [
    "torch",
    "transformer_lens.model_bridge.sources",
    "peft",
    "snakemake.iocontainers",
]


def run_in_worker(snakemake: Any) -> bool:
    """Whether it succeeded."""
    context = multiprocessing.get_context("forkserver")
    # Neither CUDA, which an import may start, nor macOS's own libraries survive a fork.
    if sys.platform == "linux" and not visible_gpus():
        context.set_forkserver_preload(_SLOW_TO_IMPORT)
    worker = context.Process(target=_work, args=(snakemake,))
    worker.start()
    worker.join()
    return worker.exitcode == 0


def _work(snakemake: Any) -> None:
    import torch

    torch.set_num_threads(snakemake.threads)
    run_stage(snakemake)
