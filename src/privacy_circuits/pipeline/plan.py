"""A checked study, and each rule's `settings`: only what affects that rule's output.

Snakemake reruns a job when its params change. Files enter by their content, so a comment or a
reinstall changes nothing. Each method takes the job's wildcards and returns plain data.
"""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import polars as pl

from privacy_circuits.circuits.variants import REFINED, Variant, variants_of
from privacy_circuits.digests import digest
from privacy_circuits.errors import UserError, suggest
from privacy_circuits.files.documents import user_path, validate
from privacy_circuits.flows.datasets import DATASETS
from privacy_circuits.flows.pair_files import PAIR_COLUMNS, read_pairs
from privacy_circuits.flows.scenarios import parameters_of, read_scenarios
from privacy_circuits.flows.tasks import Task, find_task
from privacy_circuits.flows.templates import Controls, Templates
from privacy_circuits.flows.wordings import Wordings
from privacy_circuits.pipeline.config import Circuit, Study

Settings = dict[str, Any]


class Plan:
    def __init__(self, config: Mapping[str, Any], origin: str = "config") -> None:
        """Reads and checks everything that needs no model and no network."""
        self.study = study = validate(config, Study, origin)
        self.root = f"results/{study.study}"
        self.models = {model.name: model for model in study.models}
        self.circuits = {circuit.name: circuit for circuit in study.circuits}
        self.thresholds = list(dict.fromkeys(f"{t:g}" for t in study.overlap.thresholds))
        self.wordings = Wordings.load(study.wordings)
        self.templates = Templates.load(study.templates)
        self.controls = Controls.load(study.controls)
        self._survey_scenarios()
        self.tasks: dict[str, Task] = {}
        self.variants: dict[str, list[Variant]] = {}
        self._pairs_content: dict[str, str] = {}
        for circuit in study.circuits:
            self._add_circuit(circuit)
        for name in study.pairs.split_by:
            if name not in self.parameters:
                hint = suggest(name, self.parameters)
                raise UserError(f"pairs.split_by: there is no parameter '{name}'. {hint}")

    @property
    def shards(self) -> range:
        return range(-(-self.scenario_count // self.study.compute.scenarios_per_job))

    @property
    def questions(self) -> list[str]:
        """The tasks that claims about privacy rest on."""
        return [name for name, t in self.tasks.items() if t.family == "question" and not t.control]

    @property
    def asking(self) -> Settings:
        elicitation = self.study.elicitation
        unused = {"constrained", "max_new_tokens"} if elicitation.readout == "score" else set()
        return elicitation.model_dump(exclude={"backend", *unused})

    def whereabouts(self, name: str) -> Settings:
        """The arguments that find a model. A folder may be written with ~ or $VARIABLES."""
        model = self.models[name]
        given = {"source": model.source, "base": model.base}
        folders = {k: str(user_path(v)) for k, v in given.items() if v and user_path(v).is_dir()}
        return given | folders | {"revision": model.revision}

    def uses_judgments(self, circuit: str) -> bool:
        return self.tasks[circuit].family != "file" and not self.tasks[circuit].control

    def sampling(self, circuit: str) -> Settings:
        limits = {"max_discovery", "max_evaluation"}
        own = self.circuits[circuit].model_dump(include=limits, exclude_none=True)
        return self.study.pairs.model_dump() | own | self.seed(None)

    def model(self, wildcards: Any) -> Settings:
        return self.whereabouts(wildcards.model)

    def scenarios(self, wildcards: Any) -> Settings:
        assert self.study.scenarios
        return {"read": self.study.scenarios.model_dump(), "content": self._scenario_content}

    def elicit(self, wildcards: Any) -> Settings:
        elicitation, per_job = self.study.elicitation, self.study.compute.scenarios_per_job
        start = int(wildcards.shard) * per_job
        return {
            "backend": elicitation.backend,
            "dtype": self.models[wildcards.model].dtype,
            "asking": self.asking,
            "scenarios": [start, min(start + per_job, self.scenario_count)],
            "wordings": self.wordings.model_dump(mode="json"),
        }

    def judge(self, wildcards: Any) -> Settings:
        return {
            "vote": self.study.vote.model_dump(),
            "wordings": self.wordings.model_dump(mode="json"),
        }

    def seed(self, wildcards: Any) -> Settings:
        return {"seed": self.study.seed}

    def candidates(self, wildcards: Any) -> Settings:
        task = self.tasks[wildcards.circuit]
        settings = {"task": asdict(task), "sampling": self.sampling(wildcards.circuit)}
        if path := self.circuits[wildcards.circuit].pairs:
            return settings | {"file": path, "content": self._pairs_content[wildcards.circuit]}
        if task.control:
            return settings | {"controls": self.controls.model_dump(mode="json")}
        template = self.templates.of(task, self.parameters)
        return settings | {
            "template": template.model_dump(),
            "labels": list(self.templates.labels),
        }

    def score(self, wildcards: Any) -> Settings:
        attribution = self.study.attribution
        refinement = {"steps": attribution.refinement_steps, "seed": self.study.seed}
        return self._engine(wildcards) | {
            "family": self.tasks[wildcards.circuit].family,
            "steps": attribution.steps,
            "refinement": refinement if REFINED in attribution.methods else {},
        }

    def run_circuits(self, wildcards: Any) -> Settings:
        return self._engine(wildcards) | {
            "design": self.study.evaluation.model_dump() | self.seed(None)
        }

    def faithfulness(self, wildcards: Any) -> Settings:
        return {"variants": [list(v) for v in self.variants[wildcards.circuit]]} | self.seed(None)

    def transfer(self, wildcards: Any) -> Settings:
        sizes, dtype = self.study.overlap.transfer_sizes, self.models[wildcards.model].dtype
        return self._first_variants() | {"sizes": sizes, "dtype": dtype}

    def top_edges(self, wildcards: Any) -> Settings:
        column = self.variants[wildcards.circuit][0].column()
        return {"column": column, "percentile": float(wildcards.threshold)}

    def overlap(self, wildcards: Any) -> Settings:
        return self._first_variants() | {"percentile": float(wildcards.threshold)}

    def report(self, wildcards: Any) -> Settings:
        return {
            "root": self.root,
            "config": self.study.model_dump(mode="json", exclude={"compute"}),
            "tasks": [[name, asdict(task)] for name, task in self.tasks.items()],
            "thresholds": self.thresholds,
        }

    def _engine(self, wildcards: Any) -> Settings:
        variants = [list(variant) for variant in self.variants[wildcards.circuit]]
        return {"dtype": self.models[wildcards.model].dtype, "variants": variants}

    def _first_variants(self) -> Settings:
        return {"tasks": [[name, *variants[0]] for name, variants in self.variants.items()]}

    def _survey_scenarios(self) -> None:
        """A named set states what is in it, so only the user's own scenarios are read."""
        scenarios = self.study.scenarios
        self.own_scenarios: pl.DataFrame | None = None
        self.parameters: list[str] = []
        self.scenario_count, self.has_norms, self._scenario_content = 0, False, ""
        if scenarios and (dataset := DATASETS.get(scenarios.source)):
            self.parameters = scenarios.parameters or list(dataset.parameters)
            self.scenario_count, self.has_norms = dataset.size, bool(dataset.norms)
        elif scenarios:
            self.own_scenarios = table = read_scenarios(**scenarios.model_dump())
            self.parameters, self.scenario_count = parameters_of(table), len(table)
            self.has_norms = table["expected"].count() > 0
            self._scenario_content = digest(table.columns, table.rows())

    def _add_circuit(self, circuit: Circuit) -> None:
        if circuit.pairs:
            task = Task("file")
            pairs = read_pairs(user_path(circuit.pairs))
            self._pairs_content[circuit.name] = digest(pairs.select(PAIR_COLUMNS).rows())
        elif self.study.scenarios is None and not circuit.name.startswith("control-"):
            raise UserError(f"circuits: '{circuit.name}' needs scenarios. Set `scenarios`.")
        else:
            task = find_task(circuit.name, self.parameters)
        self.tasks[circuit.name] = task
        metrics = circuit.metrics or self.study.attribution.metrics or [task.default_metric]
        if task.family == "value" and "logit-diff" in metrics:
            raise UserError(
                f"circuits: the answers of '{circuit.name}' are phrases, and logit-diff needs "
                f"single tokens. Write it as {{name: {circuit.name}, metrics: [median-logit]}}."
            )
        self.variants[circuit.name] = variants_of(self.study.attribution.methods, metrics)
