"""The options that say how a model is deployed: its system prompt, and its server."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from privacy_circuits.commands.added_options import with_options
from privacy_circuits.errors import UserError

if TYPE_CHECKING:
    from privacy_circuits.elicitation.assistant import Assistant

_EACH = "Give it once, or once for each model, with 'local' for one that has none."
_SYSTEM = {
    "system": Annotated[str | None, typer.Option(help="The model's system prompt.")],
    "system_file": Annotated[str | None, typer.Option(help="A text file that holds it.")],
}
_SERVER = {
    "endpoint": Annotated[
        list[str] | None,
        typer.Option(help=f"An OpenAI-compatible server, as in http://127.0.0.1:8080/v1. {_EACH}"),
    ],
    "api_key_env": Annotated[
        list[str] | None,
        typer.Option(help=f"The variable with its key, if not PRIVACY_CIRCUITS_API_KEY. {_EACH}"),
    ],
    "concurrency": Annotated[int | None, typer.Option(help="Requests at once; 8 by default.")],
    "timeout": Annotated[float | None, typer.Option(help="Seconds for each; 300 by default.")],
}


class Deployment(NamedTuple):
    system: str | None
    system_file: str | None
    endpoints: list[str]
    key_variables: list[str]
    requests: dict[str, Any]

    @property
    def for_several(self) -> dict[str, Any]:
        """The arguments of `audit` and `compare`."""
        servers = {"endpoint": self.endpoints, "api_key_env": self.key_variables}
        return {"system": self.system, "requests": self.requests, **servers}

    def servers(self, count: int) -> list[tuple[str | None, str | None]]:
        """Return each model's endpoint and key variable. One of each is the first model's alone."""
        from privacy_circuits.models.served import LOCAL, servers_of

        given = self.endpoints, self.key_variables
        return servers_of(count, *([*own, *[LOCAL] * (count - len(own))] for own in given))


@contextmanager
def asked(
    model: str, given: Deployment, server: tuple[str | None, str | None], out: Path, **options: Any
) -> Iterator["Assistant"]:
    """Open a command's model. A server's answers are kept beside `out` until the block finishes."""
    from privacy_circuits.api.assistants import as_assistant
    from privacy_circuits.models.hub import pin_model

    location, kept = (
        (options.pop("revision"), options.pop("base")),
        out.with_name(f".{out.name}.requests"),
    )
    if server[0] and any(location):
        raise UserError("--revision and --base find a model's files. With --endpoint, omit them.")
    found = model if server[0] else pin_model(model, *location)
    requests = given.requests if server[0] or not given.endpoints else None
    with as_assistant(found, given.system, *server, requests, kept=kept, **options) as assistant:
        yield assistant
    kept.unlink(missing_ok=True)


def _parse(given: dict[str, Any]) -> Deployment:
    from privacy_circuits.files.documents import user_file
    from privacy_circuits.files.text import read_text

    system, file = given.get("system"), given.get("system_file")
    if file and system is not None:
        raise UserError("Give --system or --system-file, and not both.")
    if file:
        system = read_text(user_file(file, "--system-file")).strip()
    if system is not None and not system.strip():
        raise UserError(f"{file or '--system'} is empty. Fill it in, or leave the option out.")
    requests: dict[str, Any] = {
        name: given[name] for name in ("concurrency", "timeout") if name in given
    }
    return Deployment(
        system, file, given.get("endpoint", []), given.get("api_key_env", []), requests
    )


with_system = with_options("deployment", _SYSTEM, _parse)
with_deployment = with_options("deployment", _SYSTEM | _SERVER, _parse)
