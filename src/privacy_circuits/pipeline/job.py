"""What a stage is, and what it works with when it runs: input tables, and stamped outputs."""

import gc
import os
import subprocess
import sys
import traceback
from abc import abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Self, TypeVar, cast

import polars as pl
from pydantic import Field

from privacy_circuits.circuits.variants import Variant
from privacy_circuits.errors import UserError, exit_on_user_error
from privacy_circuits.files.documents import Strict
from privacy_circuits.models.compute import Compute
from privacy_circuits.models.hub import PinnedModel, folder_revision
from privacy_circuits.pipeline.contents import content
from privacy_circuits.pipeline.freshness import made_from, record_file
from privacy_circuits.pipeline.gpus import check_usable, claim_gpus
from privacy_circuits.pipeline.locking import end_with_owner
from privacy_circuits.pipeline.plan import Plan
from privacy_circuits.progress import RULE
from privacy_circuits.resume import Shards
from privacy_circuits.tables import Tables, read_provenance, read_table, write_table, write_text

if TYPE_CHECKING:
    from privacy_circuits.attribution.network import Network

Value = TypeVar("Value")
Wildcards = Any  # Snakemake's, such as `.model` and `.task`


class Job:
    def __init__(self, snakemake: Any) -> None:
        self.input, self.output = snakemake.input, snakemake.output
        self._recipe = {"settings": snakemake.params.settings, "code": snakemake.params.code}
        self.made_from = made_from(snakemake)
        self.name = " ".join([snakemake.rule, *snakemake.wildcards])
        self.compute = Compute.model_validate(snakemake.config.get("compute"))
        self.facts: dict[str, Any] = {}  # what only the running job knows, such as its back end
        self.network: Network | None = None
        first = Path(self.output[0])
        self.shard_folder = first.with_name(f".{first.stem}.shards")

    @cached_property
    def model(self) -> PinnedModel:
        model = PinnedModel.read(self.input.model)
        for part in filter(None, (model, model.base)):
            folder = Path(part.source)
            if folder.is_dir() and folder_revision(folder, content) != part.revision:
                raise UserError(f"The files in {folder} changed during the run. Run it again.")
        return model

    def read(self, name: str) -> pl.DataFrame:
        return read_table(self.input[name])

    def read_each(self, name: str) -> Iterator[pl.DataFrame]:
        return map(read_table, self.input[name])

    def write(self, **tables: Tables) -> None:
        """Each with this job's record, after those of every job that led to it."""
        steps: dict[str, Any] = {}
        for path in (path for path in self.input if path.endswith(".parquet")):
            steps |= read_provenance(path).get("steps", {})
        steps[self.name] = self._recipe | self.facts
        record: dict[str, Any] = {"steps": steps, "made_from": self.made_from}
        record |= self.model.stamp if self.input.get("model") else {}
        if network := self.network:
            steps[self.name] |= {"dtype": network.memory.dtype, "device": network.device.type}
            record |= {"precision": network.precision._asdict()} if network.precision else {}
        for name, table in tables.items():
            write_table(self.output[name], table, name, record)

    def note_backend(self, description: dict[str, Any]) -> None:
        print(f"The back end is {description['name']} {description['version']}.", flush=True)
        self.facts |= {"backend": description, "dtype": self.model.memory.dtype}

    def shards(self) -> Shards:
        return Shards(self.shard_folder, self.made_from)


def setting(source: Callable[[Plan, Wildcards], Value]) -> Value:
    """A field of a stage, and how the plan gives its value for one job."""
    return cast(Value, Field(default=source))


class Stage(Strict):
    """A rule's work. Its settings are all that affects the output, besides inputs and code.

    Snakemake reruns a job when they change. A file enters by a digest of what is read from it, so
    that a comment or a reinstall changes nothing. Only `run` may import torch: a dry run must not.
    """

    @classmethod
    def from_plan(cls, plan: Plan, wildcards: Wildcards) -> Self:
        return cls(**{name: f.default(plan, wildcards) for name, f in cls.model_fields.items()})

    @abstractmethod
    def run(self, job: Job) -> None: ...


class Seeded(Stage):
    seed: int = setting(lambda plan, w: plan.study.seed)


def job_network(job: Job) -> "Network":
    """The job's model for the engine, with its `adapter` input merged if it has one.

    Pairs that had to be scored in float32 are run in it too.
    """
    from privacy_circuits.attribution.loading import load_network

    if not job.network:
        scored = (read_provenance(path) for path in job.input if path.endswith("/pairs.parquet"))
        is_exact = any(stamp.get("precision", {}).get("dtype") == "float32" for stamp in scored)
        dtype, device = "float32" if is_exact else "auto", job.compute.device
        adapter = job.input.get("adapter")
        job.network = load_network(job.model, dtype=dtype, device=device, adapter=adapter)
        job.network.batch_tokens = job.compute.batch_tokens
    return job.network


def check_precision(job: Job, pairs: pl.DataFrame, variant: Variant, steps: int) -> None:
    """From here on, `job_network` is precise enough for these pairs."""
    from privacy_circuits.attribution.precision import precise_enough

    if len(pairs):
        job.network = precise_enough(job_network(job), pairs, variant, steps)


def run_stage(snakemake: Any) -> None:
    gc.freeze()  # or each collection, and the exit, would walk all that has been imported
    gc.set_threshold(100_000)
    RULE.set(snakemake.rule)
    end_with_owner()
    with _output_copied_to(snakemake.log[0]), exit_on_user_error():
        job = Job(snakemake)
        claim_gpus(gpus := snakemake.resources.get("gpu", 0), job.compute.device)
        check_usable(gpus, job.compute.device)
        if record := record_file(job.output):
            record.unlink(missing_ok=True)
        resolve_name(snakemake.params.stage).model_validate(snakemake.params.settings).run(job)
        if record:
            write_text(record, job.made_from)
        Shards(job.shard_folder).clear()


@contextmanager
def _output_copied_to(log: str) -> Iterator[None]:
    """All of it: that of child processes such as vLLM, and a last traceback."""
    tee = subprocess.Popen(["tee", "-i", log], stdin=subprocess.PIPE, stdout=sys.stderr)
    assert tee.stdin
    for descriptor in (1, 2):
        os.dup2(tee.stdin.fileno(), descriptor)
    try:
        yield
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    except Exception:
        traceback.print_exc()
        raise SystemExit(1) from None
    finally:
        sys.stdout.flush()
        for descriptor in (1, 2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
        with suppress(subprocess.TimeoutExpired):  # a child that lives on keeps the pipe open
            tee.communicate(timeout=2)
