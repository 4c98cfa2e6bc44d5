"""A study's config as Snakemake reads it, with the faults of that reading mended."""

import io
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import yaml
from snakemake.common.configfile import _load_configfile
from snakemake.exceptions import WorkflowError

from privacy_circuits.errors import UserError
from privacy_circuits.files.documents import read_yaml
from privacy_circuits.files.text import read_text

_TEXT_KEYS = {"study", "models", "name", "source", "revision", "base", "sheet", "norm_columns"}
_TEXT_KEYS |= {"system", "highest_severity"}


def study_config(files: Iterable[Path], given: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """Merge config files, each over those before it, and then what Snakemake was `given`."""
    config: dict[str, Any] = {}
    last = _with_nulls(given or {})
    for file in (file for file in files if file.exists()):
        config, last = _merged(config, read_config(file)), as_written(last, file)
    return _merged(config, last)


def _with_nulls(value: Any) -> Any:
    """Restore the `null` of `--config choice=null`, which Snakemake reads as text."""
    if isinstance(value, Mapping):
        return {key: _with_nulls(inner) for key, inner in value.items()}
    return None if value == "null" else value


def _merged(base: Any, over: Any) -> Any:
    """Merge as Snakemake does, but let `{}` turn on a section that was `null`."""
    if not (isinstance(base, Mapping) and isinstance(over, Mapping)):
        return over
    return {**base, **{key: _merged(base.get(key), value) for key, value in over.items()}}


def read_config(path: Path) -> dict[str, Any]:
    """Read one file. Snakemake's reader takes only UTF-8, names no line, and lets a key repeat."""
    if path.suffix != ".json" and not read_yaml(path):
        raise UserError(f"{path} is empty. Give it at least `study: NAME`.")
    try:
        config = _load_configfile(io.StringIO(read_text(path)))
    except WorkflowError as error:
        raise UserError(f"{path}: {error}") from None
    if not isinstance(config, dict):
        raise UserError(f"{path} has no keys. Begin it with `study: NAME`.")
    return as_written(config, path)


def as_written(config: dict[str, Any], path: Path) -> dict[str, Any]:
    """Restore the names that YAML took for numbers, as the file has them: 1.10, and not 1.1."""

    def restored(value: Any, text: Any, key: str) -> Any:
        if isinstance(value, dict) and isinstance(text, dict):
            return {name: restored(inner, text.get(name), name) for name, inner in value.items()}
        if isinstance(value, list) and isinstance(text, list) and len(value) == len(text):
            return [restored(*both, key) for both in zip(value, text, strict=True)]
        is_misread = key in _TEXT_KEYS and isinstance(text, str) and isinstance(value, int | float)
        return text if is_misread and yaml.safe_load(text) == value else value

    return config if path.suffix == ".json" else restored(config, read_yaml(path), "")
