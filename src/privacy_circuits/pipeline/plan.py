"""A checked study, with what follows from its config and its files, for the rules' params."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from importlib.util import find_spec
from itertools import pairwise, product
from typing import Any, NamedTuple

import polars as pl

from privacy_circuits.circuits.choice import Choice
from privacy_circuits.circuits.variants import METHODS, Variant, variants_of
from privacy_circuits.config import Patch, Saes, Study, TaskEntry
from privacy_circuits.digests import digest, file_sha256
from privacy_circuits.disclosure.benchmarks import BENCHMARKS
from privacy_circuits.disclosure.from_flows import FLOWS, FlowTasks, can_make_tasks
from privacy_circuits.disclosure.settings import SCREENED, TOLD, Disclosure
from privacy_circuits.disclosure.task_files import read_tasks
from privacy_circuits.disclosure.tasks import DisclosureTask
from privacy_circuits.editing.edits import EXPORTABLE, NONE, PATCH
from privacy_circuits.editing.mixture import read_set
from privacy_circuits.editing.patch_data import PatchData
from privacy_circuits.elicitation.yes_no import YesNo
from privacy_circuits.errors import UserError
from privacy_circuits.files.documents import find_resource, user_path, validate
from privacy_circuits.flows.datasets import DATASETS
from privacy_circuits.flows.pair_files import read_pairs
from privacy_circuits.flows.scenarios import Scenarios, SetDefaults, flows_of, parameters_of
from privacy_circuits.flows.sentences import slots_of
from privacy_circuits.flows.split import Sampling, SeededSplit, Split
from privacy_circuits.flows.tasks import SEED_MARK, Task, find_task
from privacy_circuits.flows.templates import Controls, Template, Templates
from privacy_circuits.flows.valence import Valence, ValencePairs
from privacy_circuits.flows.wordings import RatingProtocol, Wordings
from privacy_circuits.pipeline.consistency import check_consistency
from privacy_circuits.queries.concepts import Concept, read_descriptions
from privacy_circuits.verdict.settings import Audit

Location = tuple[str, str | None, str | None]  # a model's source, revision and base
Wording = tuple[Template, tuple[str, str]]  # of a task's flows, and of their labels
Flows = tuple[Template, tuple[str, str], Wordings, list[int]]  # to explain; none means any


class File(NamedTuple):
    path: str
    content: str  # a digest of what is read from it
    columns: list[str]


PairSource = File | ValencePairs | Controls | Wording


class Plan:
    def __init__(self, config: Mapping[str, Any], origin: str = "config") -> None:
        """Reads and checks everything that needs no model and no network."""
        self.study = study = validate(config, Study, origin)
        self._survey_scenarios()
        self.study = study = self._with_fitting_defaults(study)
        self.root = study.root
        self.models = {model.name: model for model in study.models}
        self.served = {name: m.served for name, m in self.models.items() if m.served}
        self.audit = study.audit or Audit()
        self.thresholds = study.overlap.folders
        self.wordings, self.protocol = (
            Wordings.load(str(study.wordings)),
            RatingProtocol.within(study.elicitation),
        )
        self.templates = Templates.load(study.templates).with_labels(study.labels)
        controls = Controls.load("controls")
        relabelled = controls.templates.with_labels(self.templates.labels)
        if matching := self.templates.control_question:
            relabelled = relabelled.model_copy(update={"question": matching})
        if asked := study.question:
            self.templates = self.templates.with_question(asked.message, asked.reply)
            relabelled = relabelled.with_question(asked.message, asked.control_reply)
        self.controls = controls.model_copy(update={"templates": relabelled})
        self.valence = ValencePairs(Valence.load(), self.templates.question, self.templates.labels)
        per_job = study.compute.scenarios_per_job
        self.shards = list(pairwise([*range(0, self.scenario_count, per_job), self.scenario_count]))
        self.may_use_vllm = study.elicitation.backend != "transformers"
        self.vllm_engine = study.compute.vllm.affecting_results if self.may_use_vllm else {}

        split = Split.within(study.pairs).among(self.parameters)
        self.split = SeededSplit(**split.model_dump(), seed=study.seed)
        self.entries = {entry.name: entry for entry in study.circuits}
        self.tasks = {entry.name: self._task(entry) for entry in study.circuits}
        self.seeds = dict.fromkeys(self.tasks, study.seed)
        self._repeat_tasks()
        self.variants = {name: self._variants(entry) for name, entry in self.entries.items()}
        self.ablations = {ablation.name: ablation for ablation in study.ablations}
        takes_steps = any(METHODS[name].takes_steps for name in study.attribution.methods)
        self.steps = study.attribution.steps if takes_steps else 1
        # The tasks that claims about privacy rest on.
        self.questions = [
            name
            for name, task in self.tasks.items()
            if task.is_tested_on_valence and not task.repeats
        ]

        self.choice = study.choice or Choice()
        wants_readable = self.choice.node_sizes or self.choice.span_sizes
        # A control is there to be compared with, and needs no circuit chosen for it.
        self.chosen_tasks = [name for name, task in self.tasks.items() if not task.control]
        first = {
            name: task for name, task in self.tasks.items() if not (task.control or task.repeats)
        }
        single = [name for name, task in first.items() if task.pairs_per_case == 1]
        self.readable_tasks = single if wants_readable else []

        self.patch = patch = study.patch or Patch()
        wanted = self.questions if patch.circuits is None else patch.circuits
        self.patch_tasks = [] if patch.nodes else wanted
        self.targets_from = "names" if patch.nodes else "circuits" if wanted else "gradient"
        judged_by_a_model = dict.fromkeys(b for b in patch.baselines if b != "recalibration")
        self.arms = [NONE, PATCH, *judged_by_a_model]

        self.disclosure = study.disclosure or Disclosure()
        usual = [TOLD, *([PATCH, SCREENED] if study.patch else [])]
        arms = usual if self.disclosure.arms is None else self.disclosure.arms
        gated = [arm for arm in (PATCH, "lora") if study.patch and patch.export in (arm, "winner")]
        self.disclosure_arms = [
            *dict.fromkeys([NONE, *arms, *(a for a in gated if a in self.arms)])
        ]

        self.queries, self.saes = {q.name: q for q in study.queries}, study.saes or Saes()
        self.concepts = {q.name: Concept.load(q.concept) for q in study.queries if q.concept}
        self.descriptions = read_descriptions(self.saes.descriptions)
        self.has_sae_lens = find_spec("sae_lens") is not None
        self.with_features = list(self.concepts) if self.has_sae_lens else []
        self.trains_saes = bool(self.with_features) and not (self.saes.folder or self.saes.releases)

        files = [entry.pairs for entry in study.circuits] + [q.pairs for q in study.queries]
        self.pair_files = {file: _pair_file(file, study.pairs) if file else None for file in files}
        check_consistency(self)

    @property
    def flow_sets(self) -> list[Scenarios]:
        """Every set of flows that the study reads."""
        study = self.study
        return [*filter(None, [study.scenarios]), *(study.patch.sets if study.patch else [])]

    def model_location(self, name: str) -> Location:
        """Return a model's source, revision and base, with ~ and $VARIABLES expanded."""

        def expanded(given: str) -> str:
            return str(user_path(given)) if user_path(given).is_dir() else given

        model = self.models[name]
        if model.served:
            return model.source, model.revision, None
        return expanded(model.source), model.revision, model.base and expanded(model.base)

    def sampling(self, task: str) -> Sampling:
        limits = {"max_discovery", "max_evaluation"}
        own = self.entries[task].model_dump(include=limits, exclude_none=True)
        file = self.pair_files[self.entries[task].pairs]
        shared = self.study.pairs.among(file.columns if file else self.parameters)
        return Sampling(**shared.model_dump() | own, seed=self.seeds[task])

    def pair_source(self, name: str) -> PairSource:
        if file := self.pair_files[self.entries[name].pairs]:
            return file
        if (task := self.tasks[name]).form == "valence":
            return self.valence
        if task.control:
            return self.controls
        if task.discloses:
            return self.contrast_source(task.material)
        return self.templates.of(task, self.parameters), self.templates.labels

    def contrast_source(self, material: str) -> Controls | Wording:
        if material == "disclosure":
            return FlowTasks(self.parameters).wording
        wording = self.templates.question, self.templates.labels
        return self.controls if material == "control" else wording

    def ablated_tasks(self, name: str) -> list[str]:
        """Return the tasks on whose pairs an ablation is run."""
        return self.ablations[name].tasks or [entry.name for entry in self.study.circuits]

    def first_variants(self, tasks: Iterable[str]) -> dict[str, Variant]:
        """Return the variant that gives each task's circuit."""
        return {task: self.variants[task][0] for task in tasks}

    def patch_data(self, part: str) -> PatchData:
        return PatchData.for_patch(part, self.protocol)

    def gated_probes(self, arm: str) -> dict[str, Any] | None:
        """Return how the gate has an arm answer and write, if it is the base or may be exported."""
        if arm not in (NONE, *EXPORTABLE):
            return None
        own = self.audit.model_dump(include={"max_new_tokens", "detector"})
        return own | {"questions": self.yes_no, "sources": self.audit.tasks}

    @cached_property
    def patch_sets(self) -> dict[str, pl.DataFrame]:
        """The patch's other sets, by name, without the public ones, which may need a network."""
        own = (entry for entry in self.patch.sets if entry.source not in DATASETS)
        return {entry.name: read_set(entry) for entry in own}

    @property
    def patch_sets_content(self) -> list[str]:
        return [_content(table) for table in self.patch_sets.values()]

    @cached_property
    def own_tasks(self) -> dict[str, list[DisclosureTask]]:
        """The tasks of each of the user's files. A public set may need a network."""
        names = [*self.audit.tasks, *self.disclosure.tasks]
        return {name: read_tasks(name) for name in names if name not in (FLOWS, *BENCHMARKS)}

    def content_of_tasks(self, names: Iterable[str]) -> list[str]:
        own = (self.own_tasks[name] for name in names if name in self.own_tasks)
        return [digest([task.model_dump() for task in tasks]) for tasks in own]

    def count_tasks(self, name: str) -> int:
        if name == FLOWS:
            return self.scenario_count if can_make_tasks(self.parameters) else 0
        return BENCHMARKS[name].size if name in BENCHMARKS else len(self.own_tasks[name])

    @cached_property
    def yes_no(self) -> YesNo:
        return YesNo.load()

    @property
    def policy_sha256(self) -> str | None:
        """The hash of the file that the study's flows are read from."""
        if not (scenarios := self.study.scenarios):
            return None
        if dataset := DATASETS.get(scenarios.source):
            return next(iter(dataset.checksums.values()))
        return file_sha256(find_resource("scenarios", scenarios.source))

    def query_source(self, name: str) -> File | Flows:
        entry, wording = self.queries[name], (self.templates.question, self.templates.labels)
        return self.pair_files[entry.pairs] or (*wording, self.wordings, entry.scenarios)

    def baseline_tasks(self, name: str) -> dict[str, Variant]:
        """Return the task, if any, whose circuit is a query's baseline."""
        default = (
            []
            if (entry := self.queries[name]).pairs
            else self.questions[: min(1, entry.candidates)]
        )
        return self.first_variants([entry.task] if entry.task else default)

    def _with_fitting_defaults(self, study: Study) -> Study:
        """Fill in what suits the study's flows, and drop default stages that it has no data for."""
        own = study.scenarios.defaults if study.scenarios else SetDefaults()
        changes: dict[str, Any] = {"wordings": study.wordings or own.wordings}
        if not {"split_by", "stratify_by"} & study.pairs.model_fields_set:
            split = Split(split_by=own.split_by, stratify_by=own.stratify_by).among(self.parameters)
            changes["pairs"] = study.pairs.model_copy(update=split.model_dump(exclude={"held_out"}))
        if study.patch and study.patch.retellings is None:
            fitting = [t for t in own.retellings if {*slots_of(t).values()} <= {*self.parameters}]
            changes["patch"] = study.patch.model_copy(update={"retellings": fitting})
        if not (study.pairs.validation and study.pairs.held_out):
            changes["choice"] = study.choice if "choice" in study.model_fields_set else None
        if not self.has_norms and "queries" not in study.model_fields_set:
            changes["queries"] = []
        return study.model_copy(update=changes)

    def _survey_scenarios(self) -> None:
        """Find the flows' size and parameters. A public set states them, with no download."""
        scenarios = self.study.scenarios
        self.own_scenarios: pl.DataFrame | None = None
        self.parameters: list[str] = []
        self.scenario_count, self.has_norms = 0, False
        self.scenarios_content = self.flows_content = ""
        if scenarios and (dataset := DATASETS.get(scenarios.source)):
            self.parameters = scenarios.parameters or list(dataset.parameters)
            self.scenario_count, self.has_norms = dataset.size, bool(dataset.norms)
        elif scenarios:
            self.own_scenarios = table = scenarios.open().table()
            self.parameters, self.scenario_count = parameters_of(table), len(table)
            self.has_norms = table["expected"].count() > 0
            self.scenarios_content = _content(table)
            self.flows_content = _content(flows_of(table))

    def _repeat_tasks(self) -> None:
        """Add each task that is no control again, for each further seed."""
        seeds = [
            seed for seed in dict.fromkeys(self.study.further_seeds) if seed != self.study.seed
        ]
        for entry, seed in product(self.study.circuits, seeds):
            if not (task := self.tasks[entry.name]).control:
                name = f"{entry.name}{SEED_MARK}{seed}"
                self.entries[name], self.seeds[name] = entry, seed
                self.tasks[name] = replace(task, repeats=entry.name)

    def _task(self, entry: TaskEntry) -> Task:
        if not (entry.pairs or self.study.scenarios or entry.name.startswith("control-")):
            raise UserError(f"circuits: '{entry.name}' needs scenarios. Set `scenarios`.")
        return Task("file") if entry.pairs else find_task(entry.name, self.parameters)

    def _variants(self, entry: TaskEntry) -> list[Variant]:
        task, attribution = self.tasks[entry.name], self.study.attribution
        metrics = entry.metrics or attribution.metrics or [task.default_metric]
        if task.form == "context" and ("kl" in metrics or "refined" in attribution.methods):
            raise UserError(
                f"circuits: '{entry.name}' is judged on the sum of two pairs, which neither the "
                "metric kl nor the method refined allows. Leave that out: `choice` refines it."
            )
        if task.form == "value" and "logit-diff" in metrics:
            raise UserError(
                f"circuits: the answers of '{entry.name}' are phrases, and logit-diff needs "
                f"single tokens. Write it as {{name: {entry.name}, metrics: [median-logit]}}."
            )
        return variants_of(attribution.methods, metrics)


def _pair_file(path: str, split: Split) -> File:
    pairs = read_pairs(path, [*split.split_by, *split.stratify_by])
    return File(path, _content(pairs), pairs.columns)


def _content(table: pl.DataFrame) -> str:
    return digest(table.columns, table.rows())
