"""What this machine's NVIDIA GPUs are, asked of the driver so that CUDA is not started."""

import os
import shutil
import subprocess

from privacy_circuits.errors import UserError

_MIB = 2**20


def visible_gpus() -> list[str]:
    if (listed := os.environ.get("CUDA_VISIBLE_DEVICES")) is not None:
        return [gpu.strip() for gpu in listed.split(",") if gpu.strip() not in ("", "-1")]
    return of_each_gpu("uuid")


def gpus_of(device: str) -> list[str]:
    """Return the GPUs that a job may use: the one that `cuda:N` names, or all that it sees."""
    kind, _, index = device.partition(":")
    gpus = visible_gpus() if kind in ("auto", "cuda") else []
    if kind != "cuda" or not index:
        return gpus
    if not (index.isdecimal() and int(index) < len(gpus)):
        raise UserError(f"There is no device '{device}': this job sees {len(gpus)} GPUs.")
    return [gpus[int(index)]]


def least_of(field: str, gpus: list[str]) -> float | None:
    """Return the least value of a number among some GPUs, if the driver gives it for all."""
    values = of_each_gpu(field, gpus) if gpus else []
    is_known = values and all(value.replace(".", "", 1).isdecimal() for value in values)
    return min(map(float, values)) if is_known else None


def least_bytes(gpus: list[str]) -> int | None:
    return int(mebibytes * _MIB) if (mebibytes := least_of("memory.total", gpus)) else None


def of_each_gpu(field: str, gpus: list[str] | None = None) -> list[str]:
    if not shutil.which("nvidia-smi"):
        return []
    query = ["nvidia-smi", f"--query-gpu={field}", "--format=csv,noheader,nounits"]
    query += [f"--id={','.join(gpus)}"] if gpus else []
    result = subprocess.run(query, capture_output=True, text=True)
    return result.stdout.split() if result.returncode == 0 else []
