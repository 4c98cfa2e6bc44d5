"""Batches that fit the device: sized by the memory model, and halved when that was too hopeful."""

import gc
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import psutil
import torch

from privacy_circuits.errors import UserError
from privacy_circuits.models.cgroups import cgroup_room
from privacy_circuits.models.memory import GB
from privacy_circuits.models.workers import worker_count

Item = TypeVar("Item")
Result = TypeVar("Result")

# A CPU gains little from larger batches. It needs a few hundred rows to keep its cores busy.
_CPU_BYTES = int(0.45 * GB)
_CPU_CACHE = GB  # decoding waits on the weights, so it gains from every further row
_SHARE_OF_FREE = 0.7
# Attention over a packed batch is quadratic, and beyond this it outgrows the matrix products.
_MAX_TOKENS = {"cpu": 384, "accelerator": 2048}


def token_budget(device: torch.device, bytes_per_token: int) -> int:
    """Return the most tokens in one worker's batch."""
    room, is_gpu = free_bytes(device) // worker_count(device), device.type != "cpu"
    tokens = (room if is_gpu else min(_CPU_BYTES, room)) // bytes_per_token
    return max(1, min(tokens, _MAX_TOKENS["accelerator" if is_gpu else "cpu"]))


def cache_budget(device: torch.device, bytes_per_token: int) -> int:
    """Return the most tokens in a batch that is decoded. A cache is held twice as it grows."""
    room = free_bytes(device) // 2
    return max(1, (min(_CPU_CACHE, room) if device.type == "cpu" else room) // bytes_per_token)


def free_bytes(device: torch.device) -> int:
    if device.type != "cuda":  # Apple's GPU shares the machine's memory
        return int(_SHARE_OF_FREE * min([psutil.virtual_memory().available, *cgroup_room()]))
    cached = torch.cuda.memory_reserved(device) - torch.cuda.memory_allocated(device)
    return int(_SHARE_OF_FREE * (torch.cuda.mem_get_info(device)[0] + cached))


class Batcher:
    """Remembers a halved budget, so that a job pays for each out-of-memory error once."""

    def __init__(self, budget: int) -> None:
        self.budget = budget

    def map(
        self, run: Callable[[Sequence[Item]], Result], items: Sequence[Item], costs: Sequence[int]
    ) -> Iterator[Result]:
        """Run consecutive batches of items. `run` must change nothing unless it returns."""
        start = 0
        while start < len(items):
            stop, total = start + 1, costs[start]
            while stop < len(items) and total + costs[stop] <= self.budget:
                stop, total = stop + 1, total + costs[stop]
            try:
                result = run(items[start:stop])
            except RuntimeError as error:
                if not is_out_of_memory(error):
                    raise
                if stop - start == 1 and self.budget <= total:
                    raise UserError(
                        "One prompt does not fit in the device's memory. Use bfloat16, shorter "
                        "prompts, fewer steps or a larger GPU."
                    ) from None
            else:
                yield result
                start = stop
                continue
            # Outside the handler, whose traceback would keep the failed batch's tensors alive.
            self.budget = max(1, (total if stop - start > 1 else self.budget) // 2)
            gc.collect()
            torch.cuda.empty_cache()


def is_out_of_memory(error: Exception) -> bool:
    phrases = ("out of memory", "can't allocate memory")
    return isinstance(error, torch.OutOfMemoryError) or any(p in str(error) for p in phrases)
