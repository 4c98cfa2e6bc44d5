"""A study's config as Snakemake reads it, with the faults of that reading mended."""

import io
from pathlib import Path
from typing import Any

import yaml
from snakemake.common.configfile import _load_configfile
from snakemake.exceptions import WorkflowError

from privacy_circuits.errors import UserError
from privacy_circuits.files.documents import read_yaml
from privacy_circuits.files.text import read_text

_TEXT_KEYS = {"study", "models", "name", "source", "revision", "base", "sheet", "norm_columns"}


def read_config(path: Path) -> dict[str, Any]:
    """Snakemake's reader takes only UTF-8, names no line for a fault, and lets a key repeat."""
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
    """With the names that YAML took for numbers as the file has them: 1.10, and not 1.1."""

    def restored(value: Any, text: Any, key: str) -> Any:
        if isinstance(value, dict) and isinstance(text, dict):
            return {name: restored(inner, text.get(name), name) for name, inner in value.items()}
        if isinstance(value, list) and isinstance(text, list) and len(value) == len(text):
            return [restored(*both, key) for both in zip(value, text, strict=True)]
        is_misread = key in _TEXT_KEYS and isinstance(text, str) and isinstance(value, int | float)
        return text if is_misread and yaml.safe_load(text) == value else value

    return config if path.suffix == ".json" else restored(config, read_yaml(path), "")
