"""The checks and the `settings` of the query rules. `plan.py` explains settings."""

from importlib.util import find_spec
from typing import Any

from privacy_circuits.digests import digest
from privacy_circuits.editing.material import read_passages
from privacy_circuits.errors import UserError
from privacy_circuits.files.documents import user_path
from privacy_circuits.flows.pair_files import read_pairs
from privacy_circuits.pipeline.config import Queries, Saes
from privacy_circuits.pipeline.plan import Plan, Settings
from privacy_circuits.queries.concepts import Concept, read_descriptions

_SPARE = 50  # candidates for each query that is wanted, when some will be passed over


class QueryPlan:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.study = plan, plan.study
        self.sets = {entry.name: entry for entry in plan.study.queries}
        self.saes = plan.study.saes or Saes()
        self.sae_folder = self.saes.folder and str(user_path(self.saes.folder))
        self._concepts = {n: Concept.load(s.concept) for n, s in self.sets.items() if s.concept}
        self._pairs = {
            name: digest(read_pairs(user_path(entry.pairs)).drop("origin").to_dicts())
            for name, entry in self.sets.items()
            if entry.pairs
        }
        described = self.saes.descriptions and read_descriptions(user_path(self.saes.descriptions))
        self._described = digest(sorted((described or {}).items()))
        installed = find_spec("sae_lens") is not None
        if plan.study.saes and not installed:
            raise UserError("saes: sae-lens is missing. Install the extra: pip install '.[sae]'.")
        if self.sae_folder and not user_path(self.sae_folder).is_dir():
            raise UserError(f"saes.folder: {self.sae_folder} is not a folder. Check the path.")
        self.with_features = list(self._concepts) if installed else []
        self.trains_saes = bool(self.with_features) and not (self.saes.folder or self.saes.releases)
        for entry in self.sets.values():
            self._check(entry)

    def task(self, name: str) -> str | None:
        """The task whose circuit is a baseline. For flows it defaults to the first question."""
        entry = self.sets[name]
        return entry.task or (None if entry.pairs else next(iter(self.plan.questions), None))

    def pick(self, wildcards: Any) -> Settings:
        entry, plan = self.sets[wildcards.queries], self.plan
        count = entry.count * (_SPARE if entry.min_probability_gap else 1)
        pick: Settings = {"count": count, "candidates": entry.candidates}
        if entry.pairs:
            content = self._pairs[entry.name]
            return {"file": entry.pairs, "content": content, "pick": pick | plan.seed(None)}
        return {
            "pick": pick | {"chosen": entry.scenarios},
            "question": plan.templates.question.model_dump(),
            "labels": list(plan.templates.labels),
            "wordings": plan.wordings.model_dump(mode="json"),
        }

    def explain(self, wildcards: Any) -> Settings:
        entry, task = self.sets[wildcards.queries], self.task(wildcards.queries)
        return self._model(wildcards) | {
            "from_file": bool(entry.pairs),
            "column": task and self.plan.variants[task][0].column(),
            "sizes": [*entry.sizes, entry.shown_size],
            "steps": entry.steps,
            "count": len(entry.scenarios) or entry.count,
            "min_gap": entry.min_probability_gap,
        }

    def train(self, wildcards: Any) -> Settings:
        training = self.saes.model_dump(include={"features", "active", "steps"})
        return self._model(wildcards) | {
            "training": training | self.plan.seed(None),
            "text": self.saes.text,
            "content": digest(read_passages(self.saes.text)),
            "concept_texts": [text for c in self._concepts.values() for text in c.texts],
            "from_file": [bool(self.sets[name].pairs) for name in self.with_features],
        }

    def download(self, wildcards: Any) -> Settings:
        return {"releases": self.saes.releases}

    def features(self, wildcards: Any) -> Settings:
        return self._model(wildcards) | {
            "concept": self._concepts[wildcards.queries].model_dump(by_alias=True),
            "size": self.sets[wildcards.queries].shown_size,
            "file": self.saes.descriptions,
            "content": self._described,
        }

    def tests(self, wildcards: Any) -> Settings:
        return {"min_ndf": self.sets[wildcards.queries].min_ndf}

    def _model(self, wildcards: Any) -> Settings:
        return {"dtype": self.plan.models[wildcards.model].dtype} | self.plan.seed(None)

    def _check(self, entry: Queries) -> None:
        where, count = f"queries: '{entry.name}'", self.plan.scenario_count
        if not entry.pairs and self.study.scenarios is None:
            raise UserError(f"{where} has nothing to explain. Give it `pairs`, or set `scenarios`.")
        if entry.scenarios and (entry.pairs or max(entry.scenarios) >= count):
            raise UserError(f"{where}: give `scenarios` as numbers below {count}, and no `pairs`.")
        if entry.task and entry.task not in self.plan.tasks:
            raise UserError(f"{where}: the task '{entry.task}' is not in `circuits`. Add it there.")
        if concept := self._concepts.get(entry.name):
            if self.saes.descriptions and not concept.keywords:
                raise UserError(
                    f"{where}: give its concept `keywords` to find in the descriptions."
                )
            if not self.saes.descriptions and not concept.has_contrast:
                raise UserError(f"{where}: give its concept `with` and `without` texts.")
