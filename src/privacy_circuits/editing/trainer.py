"""AdamW for a number of steps, or until validation stops improving. An interrupted run resumes.

The learning rate never falls, since the end is not known beforehand. What is validated and kept is
a running average of the parameters, which settles as a falling rate would.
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

CHECK_EVERY, PATIENCE = 40, 4  # steps; checks
_WARM_UP, _AVERAGED_SHARE, MAX_GRAD_NORM = 10, 0.15, 1.0


class Effort(NamedTuple):
    steps: int
    capped: bool  # whether the cap on its minutes ended it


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
        validate: Callable[[], float],
        decay: float = 0,
    ) -> None:
        """`backward` leaves one step's gradients, and `validate` gives a loss."""
        self.parameters, self.learning_rate = parameters, learning_rate
        self.backward, self.validate = backward, validate
        self.optimiser = torch.optim.AdamW(parameters, betas=(0.9, 0.99), weight_decay=decay)

    def run(self, steps: int, minutes: float | None, shards: Shards) -> Effort:
        """Train, and leave the best parameters in place. `minutes` caps the time."""
        path = shards.path("trainer.pt")
        state: dict[str, Any] = {"step": 0, "seconds": 0.0, "lowest": math.inf, "stale": 0}
        state |= {"average": _copies(self.parameters), "best": _copies(self.parameters)}
        if path and path.exists():
            state = torch.load(path, self.parameters[0].device, weights_only=True)
            _assign(self.parameters, state["parameters"])
            self.optimiser.load_state_dict(state["optimiser"])

        def is_unfinished() -> bool:
            return state["step"] < steps and state["stale"] < PATIENCE

        def goes_on() -> bool:
            return is_unfinished() and state["seconds"] < 60 * (minutes or math.inf)

        with progress_bar("Fitting", steps, "step") as bar:
            while goes_on():
                began = time.monotonic() - state["seconds"]
                self._step(state["step"], state["average"])
                state["step"] += 1
                state["seconds"] = time.monotonic() - began
                bar.update(state["step"] - bar.n)
                if state["step"] % CHECK_EVERY and goes_on():
                    continue
                with swapped(self.parameters, state["average"]):
                    loss = self.validate()
                bar.set_postfix_str(f"validation {loss:.1f}", refresh=False)
                state["stale"] += 1
                if loss < state["lowest"]:
                    state |= {"lowest": loss, "best": _copies(state["average"]), "stale": 0}
                state["seconds"] = time.monotonic() - began
                if path:
                    own: dict[str, Any] = {"optimiser": self.optimiser.state_dict()}
                    own |= {"parameters": _copies(self.parameters)}
                    with atomic(path) as scratch:
                        torch.save(state | own, scratch)
        _assign(self.parameters, state["best"])
        return Effort(state["step"], is_unfinished())

    def _step(self, step: int, average: Sequence[Tensor]) -> None:
        self.backward(step)
        torch.nn.utils.clip_grad_norm_(self.parameters, MAX_GRAD_NORM)
        self.optimiser.param_groups[0]["lr"] = self.learning_rate * min(1, (step + 1) / _WARM_UP)
        self.optimiser.step()
        self.optimiser.zero_grad()
        for mean, parameter in zip(average, self.parameters, strict=True):
            mean.lerp_(parameter.detach(), 1 / (1 + _AVERAGED_SHARE * step))


def _copies(tensors: Sequence[Tensor]) -> list[Tensor]:
    return [tensor.detach().clone() for tensor in tensors]


def _assign(parameters: Sequence[Tensor], values: Sequence[Tensor]) -> None:
    for parameter, value in zip(parameters, values, strict=True):
        parameter.data = value
