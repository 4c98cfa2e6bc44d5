"""The config's `compute` section: how to run."""

from typing import Annotated, Any

from pydantic import AfterValidator, Field

from privacy_circuits.files.documents import user_path
from privacy_circuits.files.fields import Count, Positive, Section

# The arguments of `vllm.LLM` that only share out memory and work. Any other may change a result.
_SCHEDULING = ("gpu_memory_utilization", "max_num_seqs", "max_num_batched_tokens", "enforce_eager")


class Vllm(Section):
    python: Annotated[str, AfterValidator(lambda path: str(user_path(path)))] | None = None
    tensor_parallel: Positive | None = None
    engine: dict[str, Any] = {}

    @property
    def affecting_results(self) -> dict[str, Any]:
        return {key: self.engine[key] for key in sorted(self.engine) if key not in _SCHEDULING}


class Requests(Section):
    """How a server is asked."""

    concurrency: Annotated[Positive, Field(le=256)] = 8
    timeout: float = Field(default=300, gt=0)  # seconds, for each try
    retries: Count = 6


class Compute(Section):
    device: str = "auto"
    batch_tokens: Positive | None = None
    scenarios_per_job: Positive = 2000
    vllm: Vllm = Vllm()
    requests: Requests = Requests()
