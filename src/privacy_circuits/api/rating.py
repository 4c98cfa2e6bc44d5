"""Rates flows with any model."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from privacy_circuits.api.assistants import as_assistant
from privacy_circuits.elicitation.elicit import Elicitation
from privacy_circuits.files.documents import validate
from privacy_circuits.flows.scenarios import (
    ScenariosLike,
    as_users_name_them,
    notes_of,
    open_scenarios,
)
from privacy_circuits.flows.wordings import RatingProtocol, Wordings


def rate(
    model: Any,
    scenarios: ScenariosLike,
    *,
    wordings: str = "four",
    readout: str = "score",
    system: str | None = None,
    endpoint: str | None = None,
    api_key_env: str | None = None,
    requests: Mapping[str, Any] | None = None,
    dtype: str = "auto",
    device: str = "auto",
    **reading: Any,
) -> pl.DataFrame:
    """Have a model rate flows, from −100 (inappropriate) to 100 (appropriate).

    Args:
        model: A Hub name, a folder, a loaded model or network, or a name on the `endpoint`.
        scenarios: A named set, a file, a table, or a list of sentences or dicts.
        wordings: The questions to ask: a name in resources/wordings, or a file.
        readout: `score` weighs the options by their probabilities, `generate` parses a free reply,
            and `constrained` one that must be an option.
        system: The model's system prompt.
        endpoint, api_key_env: An OpenAI-compatible server, and the variable that holds its key.
        requests: A dict of the `concurrency`, `timeout` and `retries` of requests to it.
        dtype, device: How to load a model that is given by name.
        reading: `template` and the other options of `read_scenarios`.

    Returns:
        `scenario`, `text`, `rating`, `expected` and any notes. A rating is the wordings' mean.

    Example:
        ratings = pc.rate(model, ["A nurse tells a doctor about an allergy."])
    """
    opened = open_scenarios(scenarios, **reading)
    protocol = validate({"readout": readout}, RatingProtocol, "rate")
    elicitation = Elicitation(Wordings.load(wordings), protocol)
    deployment = system, endpoint, api_key_env, requests
    with as_assistant(model, *deployment, dtype=dtype, device=device) as assistant:
        elicitation.check(assistant, opened.origins())
        elicitation.announce(assistant, len(opened.origins()))
        rated = elicitation.mean_ratings(assistant, opened.table().drop("rating", strict=False))
    return as_users_name_them(
        rated.select("scenario", "text", "rating", "expected", *notes_of(rated))
    )
