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
        if (path := self.path(f"{name}.parquet")) is None:
            return compute()
        if not path.exists():
            write_table(path, compute(), "shard", {})
        return read_table(path)

    def path(self, name: str) -> Path | None:
        return self.folder and self.folder / self.key / name

    def within(self, part: str) -> "Shards":
        return Shards(self.folder, f"{self.key}/{part}")

    def clear(self) -> None:
        if self.folder is not None:
            shutil.rmtree(self.folder, ignore_errors=True)
