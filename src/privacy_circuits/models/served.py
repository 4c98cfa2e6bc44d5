"""A model behind an OpenAI-compatible server, and the key that belongs to that server."""

import json
import os
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from privacy_circuits.errors import UserError
from privacy_circuits.models.hub import PinnedModel
from privacy_circuits.tables import FORMAT_VERSION

KEY_VARIABLE = "PRIVACY_CIRCUITS_API_KEY"
LOCAL = "local"  # in a list of endpoints, for a model that runs on this machine
Given = str | Sequence[str] | None  # an option, once or for each of several models
# How an answer can be read from a server, best first.
READOUTS = {
    "prompt-logprobs": "the exact probability of each option",
    "prefill": "the options' probabilities, from the likeliest tokens of a reply that is begun",
    "first-token": "the options' probabilities, from the likeliest first tokens of the reply",
    "text": "the words of the reply",
}


class Support(NamedTuple):
    """What a server was found to offer for one model."""

    readout: str = "text"
    top_logprobs: int = 0
    has_continue_flags: bool = False  # vLLM's way to say that a reply is only begun
    is_greedy: bool = True  # whether it takes a temperature of 0
    length_key: str = "max_tokens"
    thinks: bool = False
    name: str = ""  # the server's own for the model, since some answer to any name


@dataclass(frozen=True)
class ServedModel:
    source: str  # the model's name on the server
    endpoint: str
    api_key_env: str | None = None
    system: str | None = None
    revision: str = ""  # the user's label for what the server runs, which cannot be seen
    support: Support | None = None  # until it has been found out

    def __post_init__(self) -> None:
        check_endpoint(self.endpoint)
        if self.api_key_env is not None:
            check_variable(self.api_key_env)

    @property
    def host(self) -> str:
        return urlsplit(self.endpoint).netloc

    def key(self) -> str | None:
        """Read the key from the environment. It is stored nowhere."""
        name = self.api_key_env or KEY_VARIABLE
        key = os.environ.get(name, "").strip()
        if self.api_key_env and not key:
            # The name is not repeated, in case it is the key itself.
            raise UserError(
                f"The variable that is named for the key of {self.host} is not set. Give the name "
                "of an environment variable, and put the key in that."
            )
        if not re.fullmatch(r"[!-~]*", key):
            raise UserError(f"{name} holds a space or an unusual character. Copy the key again.")
        return key or None

    @property
    def stamp(self) -> dict[str, Any]:
        """What a table that was computed from it says of it."""
        identity = {"source": self.source, "revision": self.revision, "endpoint": self.endpoint}
        readout = self.support and self.support.readout
        return {"model": identity, "system": self.system, "readout": readout}

    def to_json(self) -> str:
        support = self.support and self.support._asdict()
        return json.dumps({"format": FORMAT_VERSION, **asdict(self), "support": support}, indent=2)


def read_model(path: str | Path) -> PinnedModel | ServedModel:
    """Read a study's model.json."""
    try:
        fields = json.loads(Path(path).read_text())
        del fields["format"]
        return ServedModel(**fields | {"support": Support(**fields["support"])})
    except (ValueError, KeyError, TypeError):
        return PinnedModel.read(path)  # which also reports a damaged file


def check_endpoint(endpoint: str) -> str:
    """Refuse an address that is none, or that could hold a key. No message repeats it."""
    try:
        parts = urlsplit(endpoint)
        is_address = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_address = False
    if not is_address or re.search(r"\s", endpoint):
        raise UserError("The endpoint is no web address. Write it as http://127.0.0.1:8080/v1.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise UserError(
            "The endpoint has a password or a query in it, which the report would show. Give the "
            f"address alone, and put the key in {KEY_VARIABLE}."
        )
    return endpoint


def check_variable(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z_]\w{0,63}", name, re.ASCII):
        raise UserError("Give the name of the variable that holds the key, and not the key.")
    return name


def check_keys_apart(models: Sequence[ServedModel]) -> None:
    """Refuse to send one variable's key to two servers."""
    owners: dict[str, tuple[str, str]] = {}
    for model in (model for model in models if model.key()):
        name, server = model.api_key_env or KEY_VARIABLE, urlsplit(model.endpoint)[:2]
        if owners.setdefault(name, server) != server:
            raise UserError(
                f"The key in {name} would go to both {owners[name][1]} and {model.host}. Put each "
                "server's key in a variable of its own, and name those with --api-key-env, or "
                "`api_key_env` in a config."
            )


def servers_of(
    count: int, endpoints: Given, variables: Given
) -> list[tuple[str | None, str | None]]:
    """Return each of several models' endpoint and key variable, once they are seen to be safe."""
    each = _deal(count, "--endpoint", endpoints), _deal(count, "--api-key-env", variables)
    if any(each[1]) and not any(each[0]):
        raise UserError("A key needs an endpoint. Give --endpoint.")
    servers = [(endpoint, endpoint and name) for endpoint, name in zip(*each, strict=True)]
    check_keys_apart([ServedModel("", url, name) for url, name in servers if url is not None])
    return servers


def _deal(count: int, option: str, given: Given) -> list[str | None]:
    """Deal out an option that is given once for all the models, or once for each."""
    values = [given] if isinstance(given, str) else list(given or [LOCAL])
    if len(values) not in (1, count):
        raise UserError(
            f"{option} is given {len(values)} times, for {count} of the models. Give it once, or "
            f"once for each in their order, with '{LOCAL}' for a model that has none."
        )
    return [None if value == LOCAL else value for value in values * (count // len(values))]


def announcement(host: str, questions: int, options: int) -> str:
    """Say what a server will be sent. Each of the questions' `options` may take a request."""
    count = f"{questions:,} to about {options:,}" if options > questions else f"{questions:,}"
    return f"{count} requests will go to {host}, after a few that find out what it supports."
