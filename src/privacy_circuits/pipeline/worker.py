"""Runs a job in a process of its own, forked from one that has imported the libraries.

Those imports take longer than most jobs do, and so are paid for once a run.
"""

import multiprocessing
import sys
from collections.abc import Sequence
from multiprocessing.connection import wait
from threading import Lock
from typing import Any

from privacy_circuits.pipeline.gpus import visible_gpus
from privacy_circuits.pipeline.job import run_stage

# None of these may use polars as it is imported: a fork has none of its parent's threads.
FOR_EVERY_JOB = [__name__, "snakemake.cli", "snakemake.iocontainers", "scipy.stats"]
FOR_MODELS = [
    "privacy_circuits.attribution.loading",
    "privacy_circuits.elicitation.transformers_backend",
    "peft",
]
_CONTEXT = multiprocessing.get_context("forkserver")
_STATUSES = Lock()  # starting a process reads the others' statuses, and each can be read only once


def import_ahead(jobs: Sequence[Any]) -> None:
    """What those jobs of Snakemake's will share. Call it before the first of them starts."""
    # Neither macOS's own libraries nor CUDA, which an import may start, survive a fork.
    if sys.platform == "linux" and len(jobs) > 1:
        with_models = any("gpu" in job.rule.resources for job in jobs) and not visible_gpus()
        _CONTEXT.set_forkserver_preload(FOR_EVERY_JOB + FOR_MODELS * with_models)


def run_in_worker(snakemake: Any) -> bool:
    """Whether it succeeded."""
    worker = _CONTEXT.Process(target=_work, args=(snakemake,))
    with _STATUSES:
        worker.start()
    wait([worker.sentinel])
    with _STATUSES:
        worker.join()
    return worker.exitcode == 0


def _work(snakemake: Any) -> None:
    if "gpu" in snakemake.resources.keys() or "torch" in sys.modules:  # noqa: SIM118
        import torch

        torch.set_num_threads(snakemake.threads)
    run_stage(snakemake)
