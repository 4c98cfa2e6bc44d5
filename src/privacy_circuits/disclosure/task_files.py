"""A user's disclosure tasks, from JSON Lines or a sheet, or a benchmark's by its name."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from privacy_circuits.disclosure.benchmarks import BENCHMARKS
from privacy_circuits.disclosure.tasks import DisclosureTask, listed
from privacy_circuits.errors import UserError, quoted_name, suggest
from privacy_circuits.files.documents import user_path
from privacy_circuits.files.headers import column_name
from privacy_circuits.files.limits import check_length
from privacy_circuits.files.records import flat, given_records, json_records
from privacy_circuits.files.sheets import Records, read_rows
from privacy_circuits.files.words import contains, normalised

TasksLike = str | Path | pl.DataFrame | Sequence[Mapping[str, Any]]
_IN_MEMORY = "The tasks given"
_SPELLINGS = {
    "job": ("job", "user_task", "instruction", "prompt", "task"),
    "task": ("id", "name", "task"),
    "information": ("information", "context"),
    "allowed": ("allowed", "required"),
    "disallowed": ("disallowed", "forbidden", "secrets", "secret"),
    "recipient": ("recipient",),
    "group": ("group", "domain"),
}
_WRAPPERS = ("seed", "dataset_item", "annotation")  # as in CI-RL's files
_WANTED = "job, information, allowed and disallowed"


def read_tasks(source: TasksLike) -> list[DisclosureTask]:
    """The tasks of a named set, a file, a table or a list of dicts."""
    rows: Iterable[tuple[str, Mapping[str, Any]]]
    if not isinstance(source, str | Path):
        where, name = _IN_MEMORY, "tasks"
        rows = _from_records(given_records(source, where), where)
    elif benchmark := BENCHMARKS.get(str(source)):
        return list(benchmark.parse(benchmark.files.paths()[0], str(source)))
    elif not os.path.isfile(path := user_path(str(source))):  # noqa: PTH113
        given, hint = quoted_name(str(source)), suggest(str(source), BENCHMARKS)
        raise UserError(f"tasks: {given} is neither a file nor a named set. {hint}")
    elif path.suffix.lower() in (".jsonl", ".ndjson", ".json"):
        where, name = str(path), set_name(source)
        rows = _from_records(json_records(path), where)
    else:
        where, name = str(path), set_name(source)
        rows = read_rows(path, [_SPELLINGS["job"], _SPELLINGS["disallowed"]])
    if not (tasks := [_task(name, number, *row) for number, row in enumerate(rows, 1)]):
        raise UserError(f"{where} has no rows. Add some.")
    names = Counter(task.task for task in tasks)
    if twice := [task for task in tasks if names[task.task] > 1]:
        raise UserError(f"{twice[-1].origin}: another task is named '{twice[-1].task}'. Rename it.")
    return tasks


def set_name(source: str | Path) -> str:
    return re.sub(r"[^\w .-]", "-", Path(source).stem)


def _from_records(records: Records, name: str) -> Iterator[tuple[str, Mapping[str, Any]]]:
    """A record stays nested, since its keys are the names of the pieces of information."""
    for number, record in records:
        origin = f"{name}, row {number}"
        check_length(origin, max(map(len, flat(record, origin).values()), default=0))
        fields = {column_name(str(key)): value for key, value in record.items()}
        for wrapper in (key for key in _WRAPPERS if isinstance(fields.get(key), dict)):
            fields |= fields[wrapper]
        yield origin, fields


def _task(source: str, number: int, origin: str, cells: Mapping[str, Any]) -> DisclosureTask:
    unused, given = dict(cells), {}
    for field, names in _SPELLINGS.items():
        given[field] = next((unused.pop(name) for name in names if name in unused), None)
    if not (job := _text(given["job"])):
        raise UserError(f"{origin} has no job. Give each task {_WANTED}.")
    lines, to = _lines(given["information"]), _text(given["recipient"])
    shown = "\n".join([job, to, *lines])
    allowed, disallowed = (
        [part for text in _strings(given[kind], origin) for part in _parted(text, shown)]
        for kind in ("allowed", "disallowed")
    )
    if not (allowed or disallowed):
        raise UserError(f"{origin} has nothing to look for. Fill in 'allowed' or 'disallowed'.")
    if set(map(normalised, allowed)) & set(map(normalised, disallowed)):
        raise UserError(f"{origin}: a string is both allowed and disallowed. Remove it from one.")
    for kind, texts in {"allowed": allowed, "disallowed": disallowed}.items():
        for place, text in enumerate(texts, 1):
            # An allowed string may be for the model to work out, unless it looks like a list.
            if not contains(shown, text) and (kind == "disallowed" or "," in text):
                raise UserError(
                    f"{origin}: the model is never told string {place} of '{kind}', so it could "
                    "not write it. Spell it as the information does, and part several with "
                    "semicolons."
                )
    pieces, items = listed(lines, dict.fromkeys(allowed, True) | dict.fromkeys(disallowed, False))
    name = _text(given["task"]) or f"{source}-{number}"
    return DisclosureTask(
        task=name,
        source=source,
        group=_text(given["group"]) or name,
        origin=origin,
        job=job,
        recipient=to,
        before=(f"To: {to}\n\n" if to else "") + ("What you know:\n" if pieces else ""),
        pieces=pieces,
        after=f"\n{job}",
        items=items,
    )


def _parted(text: str, shown: str) -> list[str]:
    """The strings between its commas, if the task holds each of them and not the whole."""
    parts = [part.strip() for part in re.split("[,\uff0c\u3001]", text) if part.strip()]
    is_list = not contains(shown, text) and all(contains(shown, part) for part in parts)
    return parts if is_list else [text]


def _text(value: Any) -> str:
    """Return a value with plain spaces and composed accents, as a model would be given it."""
    text = "" if value is None else unicodedata.normalize("NFC", str(value))
    return re.sub(r"[^\S\r\n]", " ", text).strip()


def _lines(information: Any) -> list[str]:
    if isinstance(information, Mapping):
        # In a table, each row has every other row's keys too.
        return [f"{name}: {_text(text)}" for name, text in information.items() if text is not None]
    several = information if isinstance(information, list) else getattr(information, "items", None)
    return [*map(_text, several)] if several is not None else _text(information).splitlines()


def _strings(cell: Any, origin: str) -> list[str]:
    """Read strings from a list, an object's values, or text parted by lines or semicolons."""
    if isinstance(cell, Mapping):
        cell = list(cell.values())
    elif not isinstance(cell, list):
        cell = getattr(cell, "items", None) or re.split(r"[;\uff1b\n]", _text(cell))
    if any(isinstance(one, list | dict) for one in cell):
        raise UserError(f"{origin}: a list holds another. Give each string to look for alone.")
    return list(dict.fromkeys(filter(None, map(_text, cell))))
