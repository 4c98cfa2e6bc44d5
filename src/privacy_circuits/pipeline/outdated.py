"""Moves a verdict, a report or a checkpoint aside once it may no longer be true.

Each goes to a folder `outdated` beside it, in place of the one that was moved there before.
"""

import shutil
from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path

from privacy_circuits.errors import UserError
from privacy_circuits.files.outputs import NOTE, OUTDATED
from privacy_circuits.tables import read_provenance, write_text

FRONT_FILES = ("report.html", "verdict.json", "worst-flows.csv", "worst-flows.xlsx")
EXPORTS = CHECKPOINT, ADAPTER, REJECTED = "checkpoint", "adapter", "rejected"
EXPORT_RECORD = "export.parquet"


def set_aside(paths: Iterable[Path]) -> None:
    for path in (path for path in paths if path.exists()):
        target = path.parent / OUTDATED / path.name
        try:
            target.parent.mkdir(exist_ok=True)
            shutil.rmtree(target, ignore_errors=True)
            path.replace(target)
        except OSError as error:
            raise UserError(f"Cannot move {path} aside: {error.strerror}. Remove it.") from None


def set_aside_verdict(front: Path) -> None:
    set_aside(front / name for name in FRONT_FILES)


def set_aside_exports(root: Path, rerun: Collection[str] | None = None) -> None:
    """Set aside a study's exports that rest on any of the jobs in `rerun`, or with None all."""
    for patch in root.glob("models/*/patch"):
        record = patch / EXPORT_RECORD
        if rerun is not None and record.exists():
            led_to_it = {*read_provenance(record)["steps"], f"model {patch.parent.name}"}
            if led_to_it.isdisjoint(rerun):
                continue
        set_aside(patch / name for name in EXPORTS)
        record.unlink(missing_ok=True)


def mark_dropped_tables(root: Path, outputs: Collection[str]) -> list[Path]:
    """Write a note beside the study's tables that are none of its `outputs`, and list the notes."""
    current, left = set(map(Path, outputs)), defaultdict(list)
    for note in list(root.rglob(NOTE)):
        note.unlink()
    for table in sorted(root.rglob("*.parquet")):
        is_shard = any(part.startswith(".") for part in table.relative_to(root).parts)
        is_dropped = not is_shard and current.isdisjoint([table, *table.parents])
        if is_dropped and "steps" in read_provenance(table):  # and not a table of the user's own
            left[table.parent / NOTE].append(table.name)
    for note, names in left.items():
        heading = "The study's config no longer makes these, so they are not kept up to date:"
        write_text(note, "\n".join([heading, *names, ""]))
    return list(left)
