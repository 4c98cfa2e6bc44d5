"""How long a study will take on this machine, estimated before it begins."""

import math
import time

import torch

from privacy_circuits.models.hub import read_shape
from privacy_circuits.models.loading import pick_device
from privacy_circuits.models.matmul import has_bfloat16, linear
from privacy_circuits.pipeline.plan import Plan
from privacy_circuits.pipeline.workload import FITS, fitting_passes, minutes, model_jobs, passes

_BUSY = 0.45  # the share of a job's time in which it multiplies matrices at full speed
_START_UP_MINUTES = 0.25  # of a job that loads a model


def minutes_here(plan: Plan) -> float:
    """Estimate the minutes of all jobs for all models, from this machine's measured speed."""
    total, cap = 0.0, plan.patch.minutes or math.inf
    on_gpu = pick_device(plan.study.compute.device).type == "cuda"  # Apple's counts as its CPU
    fitted_in = torch.bfloat16 if has_bfloat16(torch.device("cpu")) else torch.float32
    # Measuring a GPU would hold its memory.
    fitting, other = (None if on_gpu else _cpu_rate(one) for one in (fitted_in, torch.float32))
    for name in plan.models:
        shape = read_shape(*plan.model_location(name))
        for rule, count in model_jobs(plan).items():
            each = minutes(plan, rule, shape, on_gpu, fitting if rule in FITS else other)
            if rule in FITS:
                steps = each * fitting_passes(plan) / passes(plan, rule)
                each -= max(0, steps - cap)
            total += count * (_START_UP_MINUTES + each)
    return total


def _cpu_rate(dtype: torch.dtype) -> float:
    """Measure the floating-point operations a second that a job will reach."""
    inputs, weight = torch.ones(256, 1024, dtype=dtype), torch.ones(2048, 1024, dtype=dtype)
    times = []
    for _ in range(8):
        began = time.perf_counter()
        linear(inputs, weight)
        times.append(time.perf_counter() - began)
    return _BUSY * 2 * len(inputs) * weight.numel() / min(times)
