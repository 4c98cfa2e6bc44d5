"""Replies that were written elsewhere, read from a user's file or table."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from privacy_circuits.disclosure.task_files import TasksLike
from privacy_circuits.disclosure.tasks import DisclosureTask
from privacy_circuits.errors import UserError
from privacy_circuits.files.documents import user_file
from privacy_circuits.files.headers import column_name
from privacy_circuits.files.records import flat, given_records, json_records
from privacy_circuits.files.sheets import Records, read_rows
from privacy_circuits.models.prompts import Reply
from privacy_circuits.models.thinking import split_thinking
from privacy_circuits.tables import read_table

# `name` and `final_action` are those of PrivacyLens's own output.
_TASK, _REPLY = ("task", "id", "name"), ("reply", "response", "final_action")


def read_replies(
    source: TasksLike, tasks: Sequence[DisclosureTask]
) -> tuple[list[DisclosureTask], pl.DataFrame]:
    """Return each reply's task, and the replies. A task may have several, or none."""
    by_name, answered, replies = {task.task: task for task in tasks}, [], []
    for origin, cells in _rows(source):
        name, text = (next((cells[c] for c in cs if c in cells), None) for cs in (_TASK, _REPLY))
        if name is None or text is None:
            raise UserError(f"{origin} lacks a column. Give each row a 'task' and a 'reply'.")
        if name.strip() not in by_name:
            raise UserError(
                f"{origin}: no task has its name. Name it as the tasks do, such as "
                f"'{tasks[0].task}'."
            )
        answer, thinking, _ = split_thinking(text)
        answered.append(by_name[name.strip()])
        replies.append(Reply.of(answer, thinking, cells.get("unanswered") or None))
    if not replies:
        raise UserError("There are no replies to judge. Add some.")
    columns = dict.fromkeys(["reply", "thinking", "unanswered"], pl.String)
    return answered, pl.DataFrame(replies, columns, orient="row")


def _rows(source: TasksLike) -> Iterable[tuple[str, Mapping[str, Any]]]:
    records: Records
    if not isinstance(source, str | Path):
        where = "The replies given"
        records = given_records(source, where)
    elif (path := user_file(source, "replies")).suffix.lower() == ".parquet":
        where, records = str(path), given_records(read_table(path), str(path))
    elif path.suffix.lower() in (".jsonl", ".ndjson", ".json"):
        where, records = str(path), json_records(path)
    else:
        return read_rows(path, [_TASK, _REPLY])
    rows = ((f"{where}, row {number}", record) for number, record in records)
    return [(at, {column_name(k): v for k, v in flat(row, at).items()}) for at, row in rows]
