"""Whether a stored result is what its job would make now, going by the result's own record.

Snakemake goes by times, and by its notes in `.snakemake/`, and neither survives a copy. So each
result records its job's settings and what its inputs held. A job whose record no longer fits is
given `THIS_RUN` as a newer input, and Snakemake then reruns it as it would for any other.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from pydantic_core import to_jsonable_python

from privacy_circuits.digests import digest
from privacy_circuits.pipeline.contents import content
from privacy_circuits.pipeline.outdated import EXPORT_RECORD
from privacy_circuits.tables import read_provenance, read_table

THIS_RUN = ".snakemake/privacy-circuits-run"  # a file that every run writes anew


class Stage(NamedTuple):
    """A rule's `stage` param. Raise its version whenever new code changes its results."""

    name: str
    version: int


def job_name(stage: Stage, wildcards: Iterable[str]) -> str:
    return " ".join([stage.name, *wildcards])


def recipe_of(params: Mapping[str, Any]) -> dict[str, Any]:
    """Return all that decides a job's results besides its inputs, as JSON."""
    settings = {name: value for name, value in params.items() if name != "stage"}
    return {"version": params["stage"].version, "settings": to_jsonable_python(settings)}


def made_from(name: str, recipe: Mapping[str, Any], inputs: Any) -> dict[str, Any]:
    """Return the record that a job stores with its results. Where vLLM is affects none of them."""
    read = (path for path in inputs if path not in (THIS_RUN, *inputs.get("vllm", [])))
    return {"job": digest(name, recipe), "inputs": {str(path): content(path) for path in read}}


def record_file(outputs: Sequence[str]) -> Path | None:
    """Return where a job that writes no table keeps its record."""
    last = Path(outputs[-1])
    return None if _tables(outputs) else last.with_name(f".{last.name}.made-from")


def is_current(name: str, recipe: Mapping[str, Any], outputs: Sequence[str]) -> bool:
    if not all(Path(path).exists() and not _lost_its_folder(path) for path in outputs):
        return False
    if file := record_file(outputs):
        text = file.read_text() if file.exists() else ""
        first, *others = [json.loads(text) if text.startswith("{") else None]
    else:
        first, *others = (read_provenance(table).get("made_from") for table in _tables(outputs))
    if not isinstance(first, dict) or first["job"] != digest(name, recipe):
        return False
    unchanged = (
        Path(path).exists() and content(path) == was for path, was in first["inputs"].items()
    )
    return all(other == first for other in others) and all(unchanged)


def _lost_its_folder(output: str) -> bool:
    """Tell whether this is the record of an export whose weights are gone."""
    folders = read_table(output)["folder"].to_list() if Path(output).name == EXPORT_RECORD else []
    return any(name and not Path(output).with_name(name).is_dir() for name in folders)


def _tables(outputs: Sequence[str]) -> list[str]:
    return [path for path in outputs if path.endswith(".parquet")]
