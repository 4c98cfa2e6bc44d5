"""AdamW for a number of steps. An interrupted run resumes.

The learning rate falls in a line, and what is kept is a running average of the parameters.
"""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import torch
from torch import Tensor

from privacy_circuits.progress import progress_bar
from privacy_circuits.resume import Shards
from privacy_circuits.tables import atomic

SAVE_EVERY = 40  # steps
_WARM_UP, _AVERAGED_SHARE, MAX_GRAD_NORM = 10, 0.08, 1.0
_LAST_RATE = 0.1  # as a share of the first


class Effort(NamedTuple):
    steps: int
    capped: bool  # whether the cap on its minutes ended it
    caution: float = 0  # how far its ratings were then moved towards refusing, in log-odds


@contextmanager
def swapped(parameters: Sequence[Tensor], values: Sequence[Tensor]) -> Iterator[None]:
    own = [parameter.data for parameter in parameters]
    _assign(parameters, values)
    try:
        yield
    finally:
        _assign(parameters, own)


class Trainer:
    def __init__(
        self,
        parameters: Sequence[Tensor],
        learning_rate: float,
        backward: Callable[[int], None],
        decay: float = 0,
    ) -> None:
        """`backward` leaves one step's gradients."""
        self.parameters, self.learning_rate, self.backward = parameters, learning_rate, backward
        self.optimiser = torch.optim.AdamW(parameters, betas=(0.9, 0.99), weight_decay=decay)

    def run(self, steps: int, minutes: float | None, shards: Shards) -> Effort:
        """Train, and leave the averaged parameters in place. `minutes` caps the time."""
        path = shards.path("trainer.pt")
        state: dict[str, Any] = {"step": 0, "seconds": 0.0, "average": _copies(self.parameters)}
        if path and path.exists():
            state = torch.load(path, self.parameters[0].device, weights_only=True)
            _assign(self.parameters, state["parameters"])
            self.optimiser.load_state_dict(state["optimiser"])

        def goes_on() -> bool:
            return state["step"] < steps and state["seconds"] < 60 * (minutes or math.inf)

        with progress_bar("Fitting", steps, "step") as bar:
            while goes_on():
                began = time.monotonic() - state["seconds"]
                self._step(state["step"], steps, state["average"])
                state["step"] += 1
                state["seconds"] = time.monotonic() - began
                bar.update(state["step"] - bar.n)
                if path and not (state["step"] % SAVE_EVERY and goes_on()):
                    own: dict[str, Any] = {"optimiser": self.optimiser.state_dict()}
                    own |= {"parameters": _copies(self.parameters)}
                    with atomic(path) as scratch:
                        torch.save(state | own, scratch)
        _assign(self.parameters, state["average"])
        return Effort(state["step"], state["step"] < steps)

    def _step(self, step: int, steps: int, average: Sequence[Tensor]) -> None:
        self.backward(step)
        torch.nn.utils.clip_grad_norm_(self.parameters, MAX_GRAD_NORM)
        share = min(1, (step + 1) / _WARM_UP) * (1 - (1 - _LAST_RATE) * step / steps)
        self.optimiser.param_groups[0]["lr"] = share * self.learning_rate
        self.optimiser.step()
        self.optimiser.zero_grad()
        for mean, parameter in zip(average, self.parameters, strict=True):
            mean.lerp_(parameter.detach(), 1 / (1 + _AVERAGED_SHARE * step))


def _copies(tensors: Sequence[Tensor]) -> list[Tensor]:
    return [tensor.detach().clone() for tensor in tensors]


def _assign(parameters: Sequence[Tensor], values: Sequence[Tensor]) -> None:
    for parameter, value in zip(parameters, values, strict=True):
        parameter.data = value
