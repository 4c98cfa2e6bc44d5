"""What elicitation asks of a back end. Back ends get token ids, and never tokenize a prompt."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol


class Request(NamedTuple):
    prompt: list[int]
    options: list[list[int]]  # each option's tokens, as spelled after this prompt


class Backend(Protocol):
    @property
    def description(self) -> dict[str, Any]:
        """Its name, version and device, for the provenance."""

    def score(self, requests: Sequence[Request]) -> list[list[float]]:
        """Each whole option's teacher-forced log-probability."""

    def generate(
        self, requests: Sequence[Request], max_new_tokens: int, choices: Sequence[str] | None
    ) -> list[list[int]]:
        """Greedy tokens up to a stop token. `choices`, the options as text, constrains them."""
