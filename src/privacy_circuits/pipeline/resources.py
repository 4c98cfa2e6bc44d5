"""What a model job asks of a cluster, from the model's size. Snakemake calls these per job."""

import math
import os
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from privacy_circuits.models.gpus import visible_gpus
from privacy_circuits.models.hub import PinnedModel
from privacy_circuits.models.memory import GB
from privacy_circuits.pipeline.plan import Plan
from privacy_circuits.pipeline.workload import least_memory, minutes, passes

# A job asks for this many times its estimate. One that reaches its limit all the same resumes.
_TIME_TO_SPARE = 4
_SERVED_PER_MINUTE = 60  # prompts
_START_UP_MINUTES = 10  # to import, and to load weights from a shared disk
_WORKING_BYTES = 6 * GB  # batches, tables, and the libraries
_CLUSTER_THREADS = 4


class Resources:
    def __init__(self, plan: Plan, is_local: Callable[[], bool]) -> None:
        """`is_local` is asked late: Snakemake has no executor while it reads the rules."""
        self.plan, self.is_local = plan, is_local
        self.study, self.on_cpu = plan.study, plan.study.compute.device == "cpu"

    @property
    def local_slots(self) -> int:
        """How many model jobs this machine runs at once."""
        shared_out = self.study.compute.device in ("auto", "cuda")
        return max(1, len(visible_gpus())) if shared_out else 1

    def threads(self, wildcards: Any) -> int:
        if not self.is_local():
            return _CLUSTER_THREADS
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return max(1, (cores or 1) // self.local_slots)

    def of(self, stage: str) -> dict[str, Callable[..., int]]:
        """Return a rule's resources, which are <TBD> until the model has been downloaded."""

        def gpu(wildcards: Any, input: Any) -> int:
            if self.on_cpu or wildcards.model in self.plan.served:
                return int(self.is_local())  # locally, the slot that keeps model jobs apart
            if stage not in ("elicit", "probe", "disclose", "screen") or not self.plan.may_use_vllm:
                return 1
            compute, memory = self.study.compute, PinnedModel.read(input.model).memory
            wanted = compute.vllm.tensor_parallel or memory.gpus()
            return min(wanted, self.local_slots) if self.is_local() else wanted

        def mem_mb(wildcards: Any, input: Any) -> int:
            if wildcards.model in self.plan.served:
                return _WORKING_BYTES // 10**6
            memory = PinnedModel.read(input.model).memory
            held = least_memory(self.plan, stage, memory) if self.on_cpu else memory.weights
            # The copy that measures bfloat16's error, and on a CPU the one that may replace it.
            if memory.dtype == "bfloat16" and (self.on_cpu or stage == "precision"):
                held += replace(memory, dtype="float32").weights * 3 // 2
            return math.ceil((held + 0.5 * memory.weights + _WORKING_BYTES) / 10**6)

        def runtime(wildcards: Any, input: Any, attempt: int) -> int:
            if wildcards.model in self.plan.served:
                return attempt * (
                    _START_UP_MINUTES + passes(self.plan, stage) // _SERVED_PER_MINUTE
                )
            shape = PinnedModel.read(input.model).shape
            estimate = minutes(self.plan, stage, shape, on_gpu=not self.on_cpu)
            return attempt * (_START_UP_MINUTES + math.ceil(_TIME_TO_SPARE * estimate))

        return {"gpu": gpu, "mem_mb": mem_mb, "runtime": runtime, "nodes": lambda wildcards: 1}
