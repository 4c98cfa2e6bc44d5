"""Runs one job of the workflow: reads its input tables, and writes stamped outputs."""

import gc
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from privacy_circuits.circuits.graph import Graph, NodeGraph
from privacy_circuits.circuits.variants import Variant, through_hooks
from privacy_circuits.digests import digest
from privacy_circuits.elicitation.assistant import Assistant, open_assistant
from privacy_circuits.errors import SCREEN, UserError, exit_on_user_error
from privacy_circuits.models.compute import Compute
from privacy_circuits.models.hub import PinnedModel, folder_revision
from privacy_circuits.models.served import ServedModel, read_model
from privacy_circuits.pipeline.contents import content
from privacy_circuits.pipeline.freshness import job_name, made_from, recipe_of, record_file
from privacy_circuits.pipeline.gpus import check_usable, claim_gpus
from privacy_circuits.pipeline.locking import end_with_owner
from privacy_circuits.resume import Shards
from privacy_circuits.tables import Tables, read_provenance, read_table, write_table, write_text

if TYPE_CHECKING:
    from privacy_circuits.attribution.network import Network
    from privacy_circuits.attribution.open_model import OpenModel


def run(work: Callable[..., None], snakemake: Any) -> None:
    """Call a stage's function with the job and its rule's params, and log all that it prints.

    Two params are not passed on: `stage`, and `content`, which is a digest of what the function
    reads from files that are not inputs.
    """
    gc.set_threshold(100_000)  # or importing torch sets off hundreds of collections
    end_with_owner()
    SCREEN.set(os.fdopen(os.dup(2), "w", buffering=1))
    with Path(snakemake.log[0]).open("w") as log:
        for descriptor in (1, 2):  # so that it also has what vLLM's process prints
            os.dup2(log.fileno(), descriptor)
    try:
        with exit_on_user_error():
            job = Job(snakemake)
            claim_gpus(gpus := snakemake.resources.get("gpu", 0), job.compute.device)
            check_usable(gpus, job.compute.device)
            if record := record_file(job.output):
                record.unlink(missing_ok=True)
            params = snakemake.params.items()
            work(job, **{name: value for name, value in params if name not in ("stage", "content")})
            if record:
                write_text(record, json.dumps(job.made_from))
            Shards(job.shard_folder).clear()
    except KeyboardInterrupt:
        sys.exit(130)
    gc.freeze()  # or the exit would walk all that has been imported


class Job:
    def __init__(self, snakemake: Any) -> None:
        self.input, self.output = snakemake.input, snakemake.output
        self.name = job_name(snakemake.params.stage, snakemake.wildcards)
        self._recipe = recipe_of(dict(snakemake.params.items()))
        self.made_from = made_from(self.name, self._recipe, self.input)
        self.compute = Compute.model_validate(snakemake.config.get("compute"))
        for note in self.input.get("vllm", []):  # the interpreter that the workflow built
            vllm = self.compute.vllm.model_copy(update={"python": Path(note).read_text().strip()})
            self.compute = self.compute.model_copy(update={"vllm": vllm})
        self.facts: dict[str, Any] = {}  # what only the running job knows, such as its back end
        self._network: OpenModel | None = None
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

    @cached_property
    def asked_model(self) -> PinnedModel | ServedModel:
        """The job's model, which may be on a server if it is only asked."""
        model = read_model(self.input.model)
        return model if isinstance(model, ServedModel) else self.model

    def assistant(self, backend: str) -> Assistant:
        """Open the model to be asked. A server's answers are kept for any later run of this job."""
        kept = self.shard_folder.with_suffix(".requests")
        return open_assistant(self.asked_model, backend, self.compute, kept)

    def graph(self, scores: pl.DataFrame) -> Graph:
        """Return the model's edges or, where the engine cannot open it, the nodes of a table."""
        shape = self.model.shape
        return NodeGraph.of_nodes(list(scores["source"])) if shape.unsupported else Graph.of(shape)

    def supported(self, variant: Variant) -> Variant:
        """Return the variant that stands for this one in the job's model."""
        return through_hooks(variant) if self.model.shape.unsupported else variant

    def all_supported(self, variants: Iterable[Variant]) -> list[Variant]:
        return list(dict.fromkeys(map(self.supported, variants)))

    def network(self) -> "Network":
        from privacy_circuits.attribution.network import Network

        self.model.shape.require_engine()
        network = self.opened()
        assert isinstance(network, Network)
        return network

    def opened(self) -> "OpenModel":
        """Open the job's model for circuits, in the dtype that its `precision` calls for."""
        from privacy_circuits.attribution.loading import load_network

        if not self._network:
            dtype = self._precision.get("dtype", "auto")
            self._network = load_network(self.model, dtype=dtype, device=self.compute.device)
            self._network.batch_tokens = self.compute.batch_tokens
        return self._network

    @cached_property
    def _precision(self) -> dict[str, Any]:
        """What was measured of the model's bfloat16, if it has that dtype."""
        rows = self.read("precision").to_dicts() if self.input.get("precision") else []
        return rows[0] if rows else {}

    def read(self, name: str) -> pl.DataFrame:
        return read_table(self.input[name])

    def read_each(self, name: str) -> Iterator[pl.DataFrame]:
        return map(read_table, self.input[name])

    def write(self, **tables: Tables) -> None:
        """Write output tables, with the record of this job and of every job that led to it."""
        steps: dict[str, Any] = {}
        for path in (path for path in self.input if path.endswith(".parquet")):
            steps |= read_provenance(path).get("steps", {})
        steps[self.name] = self._recipe | self.facts
        record: dict[str, Any] = {"steps": steps, "made_from": self.made_from}
        record |= self.asked_model.stamp if self.input.get("model") else {}
        if network := self._network:
            steps[self.name] |= {"dtype": network.memory.dtype, "device": network.device.type}
        record |= {"precision": self._precision} if self._precision else {}
        for name, table in tables.items():
            write_table(self.output[name], table, name, record)

    def note_backend(self, description: dict[str, Any]) -> None:
        print(f"The back end is {description['name']} {description['version']}.", flush=True)
        self.facts["backend"] = description
        if isinstance(self.asked_model, PinnedModel):
            self.facts["dtype"] = self.model.memory.dtype

    def shards(self) -> Shards:
        return Shards(self.shard_folder, digest(self.made_from))
