"""How long a patch will take on this machine, estimated before it begins."""

import time

import torch

from privacy_circuits.editing.settings import FLOWS_PER_PASS
from privacy_circuits.models.hub import read_shape
from privacy_circuits.models.loading import pick_device
from privacy_circuits.models.matmul import has_bfloat16, linear
from privacy_circuits.pipeline.plan import Plan
from privacy_circuits.pipeline.workload import GPU_RATE

# Tokens that a model runs: for a flow in a prompt, for the rest of that prompt, and for a flow's
# four questions and its writing task together.
_FLOW, _PROMPT, _PROBES = 26, 62, 400
_RATED_ELSEWHERE = 1500  # flows: the gate's, the validation flows and those in doubt
_BUSY = 0.45  # the share of a job's time in which it multiplies matrices at full speed
_START_UP_SECONDS = 100  # of all the jobs


def patch_minutes(plan: Plan) -> float:
    """Estimate the minutes of the audit and its patch, for all of its models."""
    patch, device, seconds = plan.patch, plan.study.compute.device, 0.0
    fitted_in = torch.bfloat16 if has_bfloat16(pick_device(device)) else torch.float32
    fitting, rating = (_operations_a_second(device, dtype) for dtype in (fitted_in, torch.float32))
    for name, model in plan.models.items():
        operations = 2 * read_shape(*plan.model_location(name)).layer_parameters  # for a token
        prompt = _PROMPT + len(model.system or "") / 4
        step = 2 * 2 * (prompt + FLOWS_PER_PASS * _FLOW)  # two passes, forward and backward
        fit = min(patch.steps * step * operations / fitting, 60 * (patch.minutes or float("inf")))
        ratings = 2 * len(plan.wordings.wordings) * plan.scenario_count + 6 * _RATED_ELSEWHERE
        others = _FLOW * ratings + 1.5 * _PROBES * plan.scenario_count
        seconds += _START_UP_SECONDS + fit + others * operations / rating
    return seconds / 60


def _operations_a_second(device: str, dtype: torch.dtype) -> float:
    if pick_device(device).type != "cpu":
        return GPU_RATE  # measuring it would hold the GPU's memory
    inputs, weight = torch.ones(256, 1024, dtype=dtype), torch.ones(2048, 1024, dtype=dtype)
    times = []
    for _ in range(8):
        began = time.perf_counter()
        linear(inputs, weight)
        times.append(time.perf_counter() - began)
    return _BUSY * 2 * len(inputs) * weight.numel() / min(times)
