"""What a rule's script works with: its settings, its input tables, and stamped outputs."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from privacy_circuits.digests import digest, file_sha256
from privacy_circuits.errors import exit_on_user_error
from privacy_circuits.models.hub import PinnedModel
from privacy_circuits.pipeline.gpus import claim_gpus
from privacy_circuits.resume import Shards
from privacy_circuits.tables import read_provenance, read_table, write_table


class Job:
    def __init__(self, snakemake: Any) -> None:
        self.snakemake = snakemake
        self.settings: dict[str, Any] = snakemake.params.settings
        self.compute: dict[str, Any] = snakemake.config["compute"]
        self.facts: dict[str, Any] = {}  # what only the running job knows, such as its back end

    @cached_property
    def model(self) -> PinnedModel:
        return PinnedModel.read(self.snakemake.input.model)

    @property
    def dtype(self) -> str:
        return self.model.shape.resolve_dtype(self.settings["dtype"])

    def read(self, name: str) -> pl.DataFrame:
        return read_table(self.snakemake.input[name])

    def read_each(self, name: str) -> Iterator[pl.DataFrame]:
        return map(read_table, self.snakemake.input[name])

    def write(self, name: str, table: pl.DataFrame) -> None:
        write_table(self.snakemake.output[name], table, name, self._provenance())

    @property
    def shard_folder(self) -> Path:
        output = Path(self.snakemake.output[0])
        return output.with_name(f".{output.stem}.shards")

    def shards(self) -> Shards:
        inputs = [file_sha256(path) for path in self.snakemake.input]
        return Shards(self.shard_folder, digest(self.settings, self.snakemake.params.code, inputs))

    def _provenance(self) -> dict[str, Any]:
        """This job's record, after those of every job that led to it."""
        steps: dict[str, Any] = {}
        for path in self.snakemake.input:
            if path.endswith(".parquet"):
                steps |= read_provenance(path).get("steps", {})
        record = {"settings": self.settings, "code": self.snakemake.params.code, **self.facts}
        step = " ".join([self.snakemake.rule, *self.snakemake.wildcards])
        provenance: dict[str, Any] = {"steps": steps | {step: record}}
        if self.snakemake.input.get("model"):
            provenance["model"] = self.model.identity
        return provenance


@contextmanager
def running(snakemake: Any) -> Iterator[Job]:
    with exit_on_user_error():
        job = Job(snakemake)
        claim_gpus(snakemake.resources.get("gpu", 0), job.compute["device"])
        yield job
        Shards(job.shard_folder).clear()
