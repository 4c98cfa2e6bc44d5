"""Adam until validation stops improving or time runs out. An interrupted descent resumes.

The rate never falls, since the end is not known beforehand. What is checked and kept is a running
average of the parameters, which settles as a falling rate would.
"""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor

from privacy_circuits.progress import progress_bar
from privacy_circuits.resume import Shards
from privacy_circuits.tables import atomic

CHECK_EVERY, PATIENCE = 40, 4  # steps; checks
_WARM_UP, _AVERAGED_SHARE, _LONGEST_GRADIENT = 10, 0.15, 1.0


@contextmanager
def swapped(parameters: Sequence[Tensor], values: Sequence[Tensor]) -> Iterator[None]:
    own = [parameter.data for parameter in parameters]
    _assign(parameters, values)
    try:
        yield
    finally:
        _assign(parameters, own)


class Descent:
    def __init__(
        self,
        parameters: Sequence[Tensor],
        rate: float,
        backward: Callable[[int], None],
        validate: Callable[[], float],
        decay: float = 0,
    ) -> None:
        """`backward` leaves one step's gradients, and `validate` gives a loss."""
        self.parameters, self.rate = parameters, rate
        self.backward, self.validate = backward, validate
        self.optimiser = torch.optim.AdamW(parameters, rate, (0.9, 0.99), weight_decay=decay)

    def run(self, minutes: float, most_steps: int | None, shards: Shards) -> int:
        """Leaves the best parameters in place, and gives the steps that were taken."""
        path = shards.path("descent.pt")
        state: dict[str, Any] = {"step": 0, "seconds": 0.0, "lowest": math.inf, "stale": 0}
        state |= {"average": _copies(self.parameters), "best": _copies(self.parameters)}
        if path and path.exists():
            state = torch.load(path, self.parameters[0].device, weights_only=True)
            _assign(self.parameters, state["parameters"])
            self.optimiser.load_state_dict(state["optimiser"])

        def has_room() -> bool:
            return state["step"] < most_steps if most_steps else state["seconds"] < 60 * minutes

        total, unit = (most_steps, "step") if most_steps else (math.ceil(60 * minutes), "s")
        with progress_bar("Fitting", total, unit) as bar:
            while has_room() and state["stale"] < PATIENCE:
                began = time.monotonic() - state["seconds"]
                self._step(state["step"], state["average"])
                state["step"] += 1
                state["seconds"] = time.monotonic() - began
                bar.update(min(total, int(state["step" if most_steps else "seconds"])) - bar.n)
                if state["step"] % CHECK_EVERY and has_room():
                    continue
                with swapped(self.parameters, state["average"]):
                    loss = self.validate()
                bar.set_postfix_str(f"step {state['step']}, validation {loss:.1f}")
                state["stale"] += 1
                if loss < state["lowest"]:
                    state |= {"lowest": loss, "best": _copies(state["average"]), "stale": 0}
                state["seconds"] = time.monotonic() - began
                if path:
                    own = {"parameters": _copies(self.parameters)}
                    with atomic(path) as scratch:
                        torch.save(
                            state | own | {"optimiser": self.optimiser.state_dict()}, scratch
                        )
        _assign(self.parameters, state["best"])
        return state["step"]

    def _step(self, step: int, average: Sequence[Tensor]) -> None:
        self.backward(step)
        torch.nn.utils.clip_grad_norm_(self.parameters, _LONGEST_GRADIENT)
        self.optimiser.param_groups[0]["lr"] = self.rate * min(1, (step + 1) / _WARM_UP)
        self.optimiser.step()
        self.optimiser.zero_grad()
        for mean, parameter in zip(average, self.parameters, strict=True):
            mean.lerp_(parameter.detach(), 1 / (1 + _AVERAGED_SHARE * step))


def _copies(tensors: Sequence[Tensor]) -> list[Tensor]:
    return [tensor.detach().clone() for tensor in tensors]


def _assign(parameters: Sequence[Tensor], values: Sequence[Tensor]) -> None:
    for parameter, value in zip(parameters, values, strict=True):
        parameter.data = value
