"""Atomic writes, and Parquet tables stamped with their format version and provenance."""

import json
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from importlib import metadata
from itertools import chain
from pathlib import Path
from typing import Any

import polars as pl
from pyarrow import ArrowException
from pyarrow.parquet import FileMetaData, ParquetWriter, read_metadata

from privacy_circuits.errors import UserError, quoted_name

FORMAT_VERSION = 1
Tables = pl.DataFrame | Iterable[pl.DataFrame]
_STAMP_KEY = b"privacy_circuits"
_LIBRARIES = ("privacy-circuits", "torch", "transformers", "transformer-lens", "polars", "numpy")


@contextmanager
def atomic(path: str | Path) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` only if the block finishes."""
    path = Path(path)
    scratch = path.with_name(f".{path.name}.tmp")  # so the next try replaces a killed one's
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield scratch
        with scratch.open("r+b") as written:
            os.fsync(written.fileno())
        scratch.replace(path)
    except OSError as error:
        raise _cannot_write(path, error) from error
    finally:
        with suppress(OSError):
            scratch.unlink()


@contextmanager
def atomic_folder(folder: Path) -> Iterator[Path]:
    """Yield an empty scratch folder that replaces `folder` only if the block finishes."""
    scratch = folder.with_name(f".{folder.name}.tmp")
    try:
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir(parents=True)
        yield scratch
        shutil.rmtree(folder, ignore_errors=True)
        scratch.rename(folder)
    except OSError as error:
        raise _cannot_write(folder, error) from error
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _cannot_write(path: Path, error: OSError) -> UserError:
    return UserError(
        f"Cannot write {path}: {error.strerror or error}. Check the folder's permissions and free "
        "space, then run again; finished results are kept."
    )


def write_text(path: str | Path, text: str) -> None:
    with atomic(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def write_table(path: str | Path, table: Tables, kind: str, provenance: Mapping[str, Any]) -> None:
    """A table that comes in parts is written as they come, and is never whole in memory."""
    stamp = {**provenance, "kind": kind, "format": FORMAT_VERSION, "libraries": _versions()}
    parts = (part.to_arrow() for part in ([table] if isinstance(table, pl.DataFrame) else table))
    first = next(parts)
    with atomic(path) as scratch, ParquetWriter(scratch, first.schema, compression="zstd") as file:
        file.add_key_value_metadata({_STAMP_KEY: json.dumps(stamp, sort_keys=True)})
        for part in chain([first], parts):
            file.write_table(part)


def read_footer(path: str | Path) -> FileMetaData:
    """A table's size and stamp, without its rows."""
    with _reading(path), Path(path).open("rb") as file:
        return read_metadata(file)


def read_provenance(path: str | Path) -> dict[str, Any]:
    """Read a table's stamp: its kind, format, settings, model and libraries. It may be empty.

    Args:
        path: A Parquet file that a study or a command wrote.

    Example:
        pc.read_provenance("scores.parquet")["model"]["revision"]
    """
    stamp = json.loads((read_footer(path).metadata or {}).get(_STAMP_KEY, "{}"))
    if stamp.get("format", FORMAT_VERSION) > FORMAT_VERSION:
        raise UserError(
            f"{path} has format {stamp['format']}, and this release reads up to {FORMAT_VERSION}. "
            "Upgrade privacy-circuits."
        )
    return stamp


def read_table(path: str | Path) -> pl.DataFrame:
    """Read a result of this or any earlier release, as a polars table.

    Args:
        path: A Parquet file that a study or a command wrote.

    Example:
        scenarios = pc.read_table("results/default/scenarios.parquet")
    """
    read_provenance(path)  # refuses a newer format
    with _reading(path):
        return pl.read_parquet(path, glob=False)


@contextmanager
def _reading(path: str | Path) -> Iterator[None]:
    if not isinstance(path, str | os.PathLike):
        raise UserError(f"A {type(path).__name__} is not the path of a table. Give its path.")
    if not os.path.isfile(path):  # noqa: PTH113, as pathlib raises on a name that is too long
        raise UserError(f"{quoted_name(str(path))} is not a file. Check the path.")
    try:
        yield
    except (OSError, ArrowException, pl.exceptions.PolarsError) as error:
        raise UserError(
            f"{path} is not a whole Parquet file ({error}). If it is a result, delete it and run "
            "again."
        ) from error


@cache
def _versions() -> dict[str, str]:
    return {name: metadata.version(name) for name in _LIBRARIES}
