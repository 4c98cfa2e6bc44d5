"""The config's `compute` section: how to run."""

from typing import Annotated, Any

from pydantic import AfterValidator, Field

from privacy_circuits.files.documents import user_path
from privacy_circuits.files.fields import Count, Positive, Section

# The arguments of `vllm.LLM` that only share out memory and work. Any other may change a result.
_SCHEDULING = ("gpu_memory_utilization", "max_num_seqs", "max_num_batched_tokens", "enforce_eager")


class Vllm(Section):
    python: Annotated[str, AfterValidator(lambda path: str(user_path(path)))] | None = None
    """An interpreter that has vLLM."""
    tensor_parallel: Positive | None = None
    """How many GPUs share the model. By default it is as many as it needs."""
    engine: dict[str, Any] = {}
    """Further arguments of `vllm.LLM`."""

    @property
    def affecting_results(self) -> dict[str, Any]:
        return {key: self.engine[key] for key in sorted(self.engine) if key not in _SCHEDULING}


class Requests(Section):
    """How a server is asked."""

    concurrency: Annotated[Positive, Field(le=256)] = 8
    """How many requests are open at once."""
    timeout: float = Field(default=300, gt=0)
    """The seconds that each try may take."""
    retries: Count = 6
    """How often a failed request is tried again."""


class Compute(Section):
    device: str = "auto"
    """A torch device, such as `cpu` or `cuda:1`. `auto` takes a GPU where there is one."""
    batch_tokens: Positive | None = None
    """The tokens in a batch. By default the free memory decides, and a batch that does not fit is
    halved."""
    scenarios_per_job: Positive = 2000
    """How many flows one job rates."""
    vllm: Vllm = Vllm()
    """How vLLM is started."""
    requests: Requests = Requests()
    """How a server is asked."""
