"""Keeps the finished shards of a long job, so that a killed job loses one shard at most."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from privacy_circuits.tables import read_table, write_table


@dataclass(frozen=True)
class Shards:
    """`key` must cover all that the shards depend on. With no folder, nothing is kept."""

    folder: Path | None = None
    key: str = ""

    def get(self, name: str, compute: Callable[[], pl.DataFrame]) -> pl.DataFrame:
        if self.folder is None:
            return compute()
        path = self.folder / self.key / f"{name}.parquet"
        if not path.exists():
            write_table(path, compute(), "shard", {})
        return read_table(path)

    def clear(self) -> None:
        if self.folder is not None:
            shutil.rmtree(self.folder, ignore_errors=True)
