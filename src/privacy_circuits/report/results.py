"""A study's tables, as the report reads them."""

import os
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from privacy_circuits.bootstrap import Estimate
from privacy_circuits.circuits.graph import Graph, NodeGraph
from privacy_circuits.config import Study
from privacy_circuits.editing.outcome import Outcome
from privacy_circuits.flows.tasks import Task
from privacy_circuits.models.hub import PinnedModel
from privacy_circuits.models.precision import Precision
from privacy_circuits.models.served import read_model
from privacy_circuits.models.shape import Shape
from privacy_circuits.tables import read_footer, read_provenance, read_table
from privacy_circuits.verdict import probes
from privacy_circuits.verdict.decision import Decision
from privacy_circuits.verdict.settings import Audit
from privacy_circuits.verdict.severity import most_severe
from privacy_circuits.verdict.standing import Standing

# With less held-out evidence than this, an interval is itself unreliable.
ENOUGH_PAIRS, ENOUGH_CLUSTERS = 10, 5
_SMALL = 10  # the largest share of the edges, in percent, that still counts as a circuit


class Results:
    def __init__(
        self,
        root: Path,
        config: Study,
        tasks: dict[str, Task],
        inputs: list[str],
        policy_sha256: str | None = None,
    ) -> None:
        """Only `inputs` count: the folder may also hold tables of an earlier config."""
        self.root, self.config, self.tasks = root, config, tasks
        self.thresholds, self.inputs = config.overlap.folders, set(map(Path, inputs))
        self.policy_sha256, self.date = policy_sha256, date.today().isoformat()
        self.held_out = config.pairs.held_out > 0
        self.models = [ModelResults(self, model.name) for model in config.models]

    @cached_property
    def scenarios(self) -> pl.DataFrame | None:
        return read_table(self.root / "scenarios.parquet") if self.config.scenarios else None

    @property
    def policy_name(self) -> str | None:
        return Path(self.config.scenarios.source).name if self.config.scenarios else None

    @property
    def norms(self) -> str:
        """Where the norms come from; empty if there are none."""
        if self.scenarios is None:
            return ""
        return "; ".join(self.scenarios["expected_source"].drop_nulls().unique(maintain_order=True))

    @property
    def is_about_circuits(self) -> bool:
        """Whether circuits and queries open the report, in place of the ratings."""
        has_circuits = any(not task.control for task in self.tasks.values())
        return bool(has_circuits or self.config.queries) and not self.config.audit

    @property
    def uses_votes(self) -> bool:
        """Whether any pair is picked by the flows' voted labels."""
        by_votes = (
            task for task in self.tasks.values() if task.form not in ("contrast", "context")
        )
        return any(task.uses_flows for task in by_votes)

    def link_to(self, result: str) -> str:
        """Return a result's path from the report's page."""
        return Path(os.path.relpath(self.root / result, self.config.front)).as_posix()

    @property
    def evaluated_on(self) -> str:
        return "held-out pairs" if self.held_out else "discovery pairs (nothing was held out)"


class ModelResults:
    def __init__(self, study: Results, name: str) -> None:
        self.study, self.name = study, name
        self.folder = study.root / "models" / name
        self.pinned = read_model(self.folder / "model.json")

    @property
    def shape(self) -> Shape:
        assert isinstance(self.pinned, PinnedModel), "a served model has no circuits or patch"
        return self.pinned.shape

    @cached_property
    def graph(self) -> Graph:
        if not self.shape.unsupported:
            return Graph.of(self.shape)
        nodes = self.table("scores", self.found[0])["source"].to_list() if self.found else []
        return NodeGraph.of_nodes(nodes)

    def path(self, table: str, task: str | None = None, threshold: str | None = None) -> Path:
        folder = self.folder / "circuits" / task if task else self.folder
        return (folder / "thresholds" / threshold if threshold else folder) / f"{table}.parquet"

    def has(self, table: str, task: str | None = None, threshold: str | None = None) -> bool:
        return self.path(table, task, threshold) in self.study.inputs

    def table(
        self, table: str, task: str | None = None, threshold: str | None = None
    ) -> pl.DataFrame:
        return read_table(self.path(table, task, threshold))

    def per_task(self, table: str, threshold: str | None = None) -> pl.DataFrame:
        """The table of every task that has a circuit, under one another, with a `task` column."""
        tasks = (task for task in self.found if self.has(table, task, threshold))
        named = {task: self.table(table, task, threshold) for task in tasks}
        parts = [part.select(pl.lit(task).alias("task"), pl.all()) for task, part in named.items()]
        return pl.concat(parts) if parts else pl.DataFrame()

    def statistics(self, task: str | None = None, name: str = "summary") -> dict[str, Estimate]:
        """A task's summary, or with no task the summary of the model's bias."""
        table = self.table(name, task) if task else self.table("bias_summary")
        rows = table.select("statistic", "value", "low", "high").iter_rows()
        return {name: Estimate(*values) for name, *values in rows}

    def facts(self, table: str, rule: str, task: str | None = None) -> list[dict[str, Any]]:
        """What the jobs of one rule recorded on the way to a table."""
        steps = read_provenance(self.path(table, task))["steps"]
        return [record for step, record in steps.items() if step.split()[0] == rule]

    @cached_property
    def no_pairs(self) -> dict[str, str]:
        """Why a task has no circuit."""
        records = {task: self.facts("scores", "score", task)[0] for task in self.study.tasks}
        return {task: facts["no_pairs"] for task, facts in records.items() if "no_pairs" in facts}

    @cached_property
    def precision(self) -> Precision | None:
        """What was measured of a model that began in bfloat16, if it has circuits."""
        paths = [self.path("scores", task) for task in self.found]
        paths += [self.path(f"queries/{q.name}/runs") for q in self.study.config.queries]
        stamp = read_provenance(paths[0]).get("precision") if paths else None
        return stamp and Precision(**stamp)

    @property
    def found(self) -> list[str]:
        return [task for task in self.study.tasks if task not in self.no_pairs]

    @cached_property
    def curves(self) -> pl.DataFrame:
        """All curves, with `percent` of the edges, and `first` for the study's first variant."""
        curves = self.per_task("curves")
        if curves.is_empty():
            return curves
        variant = pl.struct("method", "metric")
        percent = 100 * pl.col("requested_edges") / self.graph.n_edges
        return curves.with_columns(percent=percent, first=variant == variant.first().over("task"))

    @cached_property
    def standing(self) -> Standing | None:
        if (scenarios := self.study.scenarios) is None:
            return None
        rating, prompts = self.table("judgments")["rating"], self.table("ratings")
        if self.study.config.audit:
            rating, prompts = probes.answered_ratings(prompts)
        return Standing(scenarios, rating, prompts, self.study.config.seed)

    @cached_property
    def rules(self) -> pl.DataFrame | None:
        """Each flow's `scenario`, `text` and `expected`, and whether it `is_severe`."""
        if (scenarios := self.study.scenarios) is None:
            return None
        is_severe = most_severe(scenarios, self.study.config.audit or Audit())
        return scenarios.select("scenario", "text", "expected", is_severe)

    @cached_property
    def decision(self) -> Decision | None:
        if (rules := self.rules) is None or not self.standing:
            return None
        made = [probes.rates(rules, self.standing.rating)]
        if self.study.config.audit:
            written = (self.table(f"probes/{name}") for name in ("messages", "task_replies"))
            made += [
                probes.answers(rules, self.table("probes/answers")),
                probes.writes(rules, *written),
            ]
        return Decision(made, self.study.config.audit or Audit())

    @cached_property
    def outcome(self) -> Outcome | None:
        if not self.study.config.patch:
            return None
        budget = self.study.config.patch.perplexity_budget
        return Outcome.read(lambda name: self.table(f"patch/{name}"), budget)

    @cached_property
    def exported_to(self) -> str | None:
        """The folder of the patched weights, as a path from the report's page."""
        folder = self.has("patch/export") and self.table("patch/export")["folder"][0]
        return self.study.link_to(f"models/{self.name}/patch/{folder}") if folder else None

    @property
    def vote_names(self) -> tuple[str, str]:
        """What the two voted labels mean. A relative vote does not say what the model accepts."""
        if self.study.config.vote.rule == "relative":
            return "above the model's median", "below the model's median"
        return "appropriate", "inappropriate"

    def ranked_by(self, task: str) -> str:
        """The method whose scores give a task's curve, its top edges and its overlap."""
        columns = read_footer(self.path("scores", task)).schema.names
        return next(name for name in columns if "/" in name).partition("/")[0]

    @cached_property
    def chosen(self) -> pl.DataFrame:
        """Each task's chosen circuit: its `percent` of the edges, and its held-out measures."""
        rows = []
        for task in (task for task in self.found if self.has("choice", task)):
            for edges in self.table("choice", task).filter("chosen")["requested_edges"]:
                row = {"task": task, "kind": "chosen", "percent": 100 * edges / self.graph.n_edges}
                for name in ("faithfulness", "ndf"):
                    ends = name, f"{name}_low", f"{name}_high"
                    row |= zip(ends, self.statistics(task, "held_out")[name], strict=True)
                rows.append(row)
        return pl.DataFrame(rows)

    def at_control_size(self, task: str) -> dict[str, dict[str, Any]]:
        """Return the curve's rows by kind, at its largest size with controls that is still small.

        The config fixes that size: the best one would be picked on the evaluation pairs.
        """
        curves = self.curves.filter("first", task=task)
        sizes = curves.filter(kind="random" if "random" in curves["kind"] else "circuit")
        small = sizes.filter(pl.col("percent") <= _SMALL + 0.01)["requested_edges"]
        edges = small.max() if len(small) else sizes["requested_edges"].min()
        return {row["kind"]: row for row in curves.filter(requested_edges=edges).to_dicts()}

    def is_thin(self, task: str) -> bool:
        counts = self.statistics(task)
        pairs, clusters = counts["evaluation_pairs"].value, counts["evaluation_clusters"].value
        return (pairs or 0) < ENOUGH_PAIRS or (clusters or 0) < ENOUGH_CLUSTERS
