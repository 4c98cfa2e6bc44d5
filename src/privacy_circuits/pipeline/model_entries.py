"""The `models` of the config that an audit writes."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from privacy_circuits.errors import UserError
from privacy_circuits.files.documents import anywhere, user_path
from privacy_circuits.models.hub import base_of


def model_entries(
    models: Sequence[Any],
    servers: Sequence[tuple[str | None, str | None]],
    revision: str | None,
    began: str,
    base: str | None,
    dtype: str,
    system: str | None,
) -> list[dict[str, Any]]:
    """Return an entry for each model, with a name of its own.

    A server's model may change behind its name. So with no `revision`, its revision is when the
    audit `began`, and no answer from an earlier audit is used.
    """
    entries: list[dict[str, Any]] = []
    for model, (endpoint, variable) in zip(models, servers, strict=True):
        if not isinstance(model, str | Path):
            raise UserError(
                f"An audit records which files it judged, and a {type(model).__name__} has none. "
                "Save the model with `save_pretrained`, and give that folder."
            )
        entry: dict[str, Any]
        if endpoint:
            entry = {"source": str(model), "revision": revision or began}
            entry |= {"endpoint": endpoint, "api_key_env": variable}
            if all(url for url, _ in servers):  # so that the config's check refuses these
                entry |= {"base": base, "dtype": dtype}
        else:
            under = base_of(str(user_path(str(model))), revision, base)
            entry = {"source": anywhere(str(model)), "revision": revision, "dtype": dtype}
            if under and (base or Path(under[0]).is_dir()):
                entry["base"] = anywhere(under[0])
        name = re.sub(r"[^\w.-]+", "-", Path(entry["source"]).name).strip(".-")[:96] or "model"
        if any(name.casefold() == other["name"].casefold() for other in entries):
            name = f"{name}-{len(entries) + 1}"
        entries.append(entry | {"name": name, "system": system})
    return entries
