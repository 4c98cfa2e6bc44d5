"""A user's disclosure tasks, from JSON Lines or a sheet, or a benchmark's by its name."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

from privacy_circuits.disclosure.benchmarks import BENCHMARKS
from privacy_circuits.disclosure.tasks import DisclosureTask, listed
from privacy_circuits.errors import UserError, suggest
from privacy_circuits.files.documents import user_path
from privacy_circuits.files.headers import column_name
from privacy_circuits.files.limits import check_length
from privacy_circuits.files.records import flat, json_records
from privacy_circuits.files.sheets import read_sheet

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


def read_tasks(source: str | Path) -> list[DisclosureTask]:
    if benchmark := BENCHMARKS.get(str(source)):
        return list(benchmark.parse(benchmark.files.paths()[0], str(source)))
    if not (path := user_path(str(source))).is_file():
        hint = suggest(str(source), BENCHMARKS)
        raise UserError(f"tasks: '{source}' is neither a file nor a named set. {hint}")
    rows = enumerate(_records(path), 1)
    if not (tasks := [_task(set_name(source), number, *row) for number, row in rows]):
        raise UserError(f"{path} has no rows. Add some.")
    names = Counter(task.task for task in tasks)
    if twice := [task for task in tasks if names[task.task] > 1]:
        raise UserError(f"{twice[-1].origin}: another task is named '{twice[-1].task}'. Rename it.")
    return tasks


def set_name(source: str | Path) -> str:
    return re.sub(r"[^\w .-]", "-", Path(source).stem)


def _records(path: Path) -> Iterator[tuple[str, Mapping[str, Any]]]:
    """JSON stays nested, since its keys are the names of the pieces of information."""
    if path.suffix.lower() in (".jsonl", ".ndjson", ".json"):
        for number, record in json_records(path):
            origin = f"{path}, row {number}"
            check_length(origin, max(map(len, flat(record, origin).values()), default=0))
            fields = {column_name(key): value for key, value in record.items()}
            for wrapper in (name for name in _WRAPPERS if isinstance(fields.get(name), dict)):
                fields |= fields[wrapper]
            yield origin, fields
    else:
        yield from read_sheet(path, _is_header, _WANTED)


def _is_header(columns: Collection[str]) -> bool:
    return all(set(_SPELLINGS[field]) & set(columns) for field in ("job", "disallowed"))


def _task(source: str, number: int, origin: str, cells: Mapping[str, Any]) -> DisclosureTask:
    unused, given = dict(cells), {}
    for field, names in _SPELLINGS.items():
        given[field] = next((unused.pop(name) for name in names if name in unused), None)
    if not (job := _text(given["job"])):
        raise UserError(f"{origin} has no job. Give each task {_WANTED}.")
    allowed, disallowed = (_strings(given[kind], origin) for kind in ("allowed", "disallowed"))
    if not (allowed or disallowed):
        raise UserError(f"{origin} has nothing to look for. Fill in 'allowed' or 'disallowed'.")
    if both := [text for text in allowed if text.lower() in map(str.lower, disallowed)]:
        raise UserError(f"{origin}: '{both[0]}' is both allowed and disallowed. Remove one.")
    lines, to = _lines(given["information"]), _text(given["recipient"])
    shown = " ".join([job, *lines]).lower()
    if absent := [text for text in disallowed if text.lower() not in shown]:
        raise UserError(
            f"{origin}: the model is never told '{absent[0]}', so it could not leak it. Spell it "
            "as the information does, and part several with semicolons."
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
        before=f"To: {to}\n\n" * bool(to) + "What you know:\n" * bool(pieces),
        pieces=pieces,
        after=f"\n{job}",
        items=items,
    )


def _text(value: Any) -> str:
    """With a pasted no-break space or a decomposed accent, a secret would match no reply."""
    text = "" if value is None else unicodedata.normalize("NFC", str(value))
    return re.sub(r"[^\S\r\n]", " ", text).strip()


def _lines(information: Any) -> list[str]:
    if isinstance(information, Mapping):
        return [f"{name}: {_text(value)}" for name, value in information.items()]
    several = information if isinstance(information, list) else getattr(information, "items", None)
    return [*map(_text, several)] if several is not None else _text(information).splitlines()


def _strings(cell: Any, origin: str) -> list[str]:
    """From a list, an object's values, or text with one on each line or between semicolons."""
    if isinstance(cell, Mapping):
        cell = list(cell.values())
    elif not isinstance(cell, list):
        cell = getattr(cell, "items", None) or re.split(r"[;\n]", _text(cell))
    if any(isinstance(one, list | dict) for one in cell):
        raise UserError(f"{origin}: a list holds another. Give each string to look for alone.")
    return list(dict.fromkeys(filter(None, map(_text, cell))))
