"""Keeps what we write off the user's own files, and no more readable than those."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from privacy_circuits.errors import UserError

_OTHERS, _GROUP = stat.S_IRWXO, stat.S_IRWXG

OUTDATED, NOTE = "outdated", "OUTDATED.txt"  # a folder of old results, and a list of them


def is_within(path: str | Path, folder: str | Path) -> bool:
    """Whether `path` is `folder` or lies in it, as it is written or through a link."""
    path = Path(path)
    places = path.resolve(), path.absolute().parent.resolve() / path.name
    return any(place.is_relative_to(Path(folder).resolve()) for place in places)


def check_output(out: Path, inputs: Iterable[object] = ()) -> None:
    """Refuse an output that is one of the `inputs`, lies in a model's folder or cannot be written.

    `inputs` are the names and paths that the user gave, of files and of models.
    """
    given = [Path(one) for one in inputs if isinstance(one, str | Path) and os.path.exists(one)]  # noqa: PTH110
    if any(path.is_file() and is_within(out, path) for path in given):
        raise UserError(f"{out} is one of the inputs. Name a new file.")
    beside = [out] if out.is_dir() else [out.absolute().parent, out.resolve().parent]
    for folder in [*filter(Path.is_dir, given), *filter(_holds_a_model, beside)]:
        if is_within(out, folder):
            raise UserError(
                f"{out} is in the model's folder {folder}, which is never written to. Name a place "
                "outside it."
            )
    nearest = next(path for path in [out.absolute(), *out.absolute().parents] if path.exists())
    folder = nearest.parent if nearest == out.absolute() and nearest.is_file() else nearest
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise UserError(f"Cannot write {out}: {folder} is read-only, or no folder. Name another.")
    if hasattr(os, "statvfs") and not os.statvfs(folder).f_bavail:
        raise UserError(f"Cannot write {out}: its disk is full. Free some space, or name another.")


def _holds_a_model(folder: Path) -> bool:
    return any(folder.glob("*config.json")) and any(folder.glob("*.safetensors"))


def withheld_bits(files: Iterable[object]) -> int:
    """The permission bits that a copy of these files must lack, so as to have no new readers."""
    bits = 0
    for file in (Path(f) for f in files if isinstance(f, str | Path) and os.path.isfile(f)):  # noqa: PTH113
        status = file.stat()
        if not status.st_mode & stat.S_IROTH:
            is_our_group = status.st_mode & stat.S_IRGRP and status.st_gid == os.getegid()
            bits |= _OTHERS if is_our_group else _OTHERS | _GROUP
    return bits


@contextmanager
def as_private_as(*files: object) -> Iterator[int]:
    """Within it, new files are no more readable than any of these. It gives the withheld bits."""
    bits, before = withheld_bits(files), os.umask(_OTHERS | _GROUP)
    os.umask(before | bits)
    try:
        yield bits
    finally:
        os.umask(before)


def withhold(bits: int, paths: Iterable[Path]) -> None:
    """Takes those permission bits from any of the paths that exist."""
    for path in paths:
        if path.exists() and (mode := stat.S_IMODE(path.stat().st_mode)) & bits:
            path.chmod(mode & ~bits)


def is_dropped(table: Path) -> bool:
    """Tell whether a table is listed as one that its study's config no longer makes."""
    note = table.with_name(NOTE)
    return note.exists() and table.name in note.read_text("utf-8").splitlines()
