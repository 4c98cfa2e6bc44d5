"""Gives each of a machine's model jobs its own GPUs. Claim them before CUDA is first used."""

import os
import socket
import time
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from privacy_circuits.errors import UserError
from privacy_circuits.models.gpus import of_each_gpu, visible_gpus

_LOCKS = Path(".snakemake/gpus")
_held: list[BaseFileLock] = []  # until the process ends, however it ends


def check_usable(count: int, device: str) -> None:
    """Refuse a GPU whose driver is too old. torch only warns, and would take days on the CPU."""
    if count and device == "auto" and visible_gpus() and (drivers := of_each_gpu("driver_version")):
        import torch

        if not torch.cuda.is_available():
            raise UserError(
                f"This job has a GPU, and torch {torch.__version__} (CUDA {torch.version.cuda}) "
                f"cannot use it with the driver {drivers[0]}. Install the build of torch for that "
                "driver, or set `compute.device: cpu`."
            )


def claim_gpus(count: int, device: str) -> None:
    """Hide all but `count` GPUs that no other job in this folder holds."""
    gpus = visible_gpus()
    if device not in ("auto", "cuda") or not 0 < count < len(gpus):
        return  # the user chose, or a scheduler already did
    _LOCKS.mkdir(parents=True, exist_ok=True)
    machine = f"{socket.gethostname()}-{os.environ.get('SLURM_JOB_ID', '')}"
    while True:
        claimed: dict[str, BaseFileLock] = {}
        for gpu in gpus:
            lock = FileLock(_LOCKS / f"{machine}-{gpu.replace('/', '-')}.lock", timeout=0)
            try:
                lock.acquire()
            except Timeout:
                continue
            claimed[gpu] = lock
            if len(claimed) == count:
                _held.extend(claimed.values())
                os.environ["CUDA_VISIBLE_DEVICES"] = ",".join(claimed)
                return
        for partial_claim in claimed.values():
            partial_claim.release()
        time.sleep(1)
