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

    def close(self) -> None: ...

    def score(self, requests: Sequence[Request]) -> list[list[float]]:
        """Each whole option's teacher-forced log-probability."""

    def generate(
        self, requests: Sequence[Request], max_new_tokens: int, choices: Sequence[str] | None
    ) -> list[list[int]]:
        """Greedy tokens up to a stop token. `choices`, the options as text, constrains them."""


class BackendTraits(NamedTuple):
    start: str  # MODULE:FUNCTION, so that a dry run needs neither torch nor vLLM
    merges_adapters: bool = False
    is_vllm_engine: bool = False  # lives in its own environment, and may spread over GPUs


BACKENDS = {  # `auto` takes the first that is usable
    "vllm": BackendTraits("privacy_circuits.elicitation.vllm_backend:start", is_vllm_engine=True),
    "transformers": BackendTraits(
        "privacy_circuits.elicitation.transformers_backend:start", merges_adapters=True
    ),
}


def may_use_vllm(asked: str) -> bool:
    return any(BACKENDS[name].is_vllm_engine for name in BACKENDS if asked in (name, "auto"))
