"""Turns what a user gives as a model, with its options, into an `Assistant`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from privacy_circuits.elicitation.assistant import Assistant, open_assistant
from privacy_circuits.errors import UserError
from privacy_circuits.files.documents import validate
from privacy_circuits.models.compute import Compute, Requests
from privacy_circuits.models.served import ServedModel


def as_assistant(
    model: Any,
    system: str | None = None,
    endpoint: str | None = None,
    api_key_env: str | None = None,
    requests: Mapping[str, Any] | None = None,
    *,
    backend: str = "transformers",
    dtype: str = "auto",
    device: str = "auto",
    kept: Path | None = None,
) -> Assistant:
    """Return a model that is ready to be asked. A server's answers are `kept` in that file."""
    if isinstance(model, Assistant):
        return model
    if not isinstance(system, str | None):
        raise UserError("Give `system` as one string.")
    if endpoint is None:
        if api_key_env or requests:
            raise UserError("A key and the options of requests need an endpoint. Give --endpoint.")
        from privacy_circuits.api.models import GivenModel  # which imports torch

        return GivenModel.of(model, dtype, device).with_system(system).assistant(backend)
    if not isinstance(model, str) or backend == "vllm" or {dtype, device} != {"auto"}:
        raise UserError(
            "With an endpoint, give the model's name on that server, and leave out the back end, "
            "the dtype and the device."
        )
    compute = Compute(requests=validate(requests, Requests, "requests"))
    return open_assistant(ServedModel(model, endpoint, api_key_env, system), backend, compute, kept)
