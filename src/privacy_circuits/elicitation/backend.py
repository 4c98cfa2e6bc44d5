"""What runs a local model for an `Assistant`. A back end gets token ids, and never tokenizes."""

from collections.abc import Sequence
from typing import Any, Literal, Protocol

from privacy_circuits.models.prompts import Request

BackendName = Literal["auto", "transformers", "vllm"]


class Backend(Protocol):
    @property
    def description(self) -> dict[str, Any]:
        """Return its name, version and device, for the provenance."""

    def close(self) -> None: ...

    def score(self, requests: Sequence[Request]) -> list[list[float]]:
        """Return each whole option's teacher-forced log-probability."""

    def generate(
        self, requests: Sequence[Request], max_new_tokens: int, choices: Sequence[str] | None
    ) -> list[list[int]]:
        """Return greedy tokens up to a stop token. Any `choices`, as text, constrain them."""
