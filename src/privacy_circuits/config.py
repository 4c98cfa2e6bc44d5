"""A study's config. docs/config.md explains each key."""

import re
from pathlib import PurePath
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BeforeValidator, Field, field_validator, model_validator

from privacy_circuits.circuits.choice import Choice
from privacy_circuits.circuits.design import CheckedSize, Design, Sizes
from privacy_circuits.circuits.selection import Size
from privacy_circuits.circuits.variants import METHODS, METRICS, REFINEMENT_STEPS
from privacy_circuits.disclosure.settings import Disclosure
from privacy_circuits.editing.edits import Baseline
from privacy_circuits.editing.gate import Gate
from privacy_circuits.editing.settings import Fitting, Searching, Targeting
from privacy_circuits.elicitation.backend import BACKENDS
from privacy_circuits.files.documents import Strict
from privacy_circuits.files.fields import (
    Count,
    Entry,
    Listed,
    Positive,
    Section,
    Share,
    Texts,
    one_of,
)
from privacy_circuits.flows.scenarios import Scenarios
from privacy_circuits.flows.split import PairLimits
from privacy_circuits.flows.votes import VoteRule
from privacy_circuits.flows.wordings import RatingProtocol
from privacy_circuits.models.compute import Compute


def _check_name(name: Any) -> str:
    """Names become folders, and must stay inside results/."""
    name = "" if name is None else name
    if not re.fullmatch(r"\w[\w.-]{0,99}", str(name)):
        raise ValueError(
            f"'{name}' cannot name a folder. Give a `name` of letters, digits, '.', '_' and '-' "
            "that begins with a letter or digit"
        )
    return str(name)


Name = Annotated[str, BeforeValidator(_check_name)]
Label = Annotated[str, Field(min_length=1)]
Methods = Annotated[list[Annotated[str, one_of(METHODS)]], Listed, Field(min_length=1)]
Metrics = Annotated[list[Annotated[str, one_of(METRICS)]], Listed, Field(min_length=1)]


class Model(Strict):
    source: str
    name: Name
    revision: str | None = None
    base: str | None = None
    dtype: Literal["auto", "float32", "bfloat16"] = "auto"

    @model_validator(mode="before")
    @classmethod
    def _named_after_source(cls, entry: Any) -> Any:
        entry = {"source": entry} if isinstance(entry, str) else entry
        if isinstance(entry, dict):
            return {"name": re.sub(r"\s+", "-", PurePath(str(entry.get("source"))).name), **entry}
        return entry


class TaskEntry(Entry):
    """One of `circuits`: a task whose circuit is wanted."""

    name: Name
    pairs: str | None = None
    metrics: Metrics | None = None
    max_discovery: Positive | None = None
    max_evaluation: Positive | None = None


class Elicitation(RatingProtocol):
    backend: Annotated[str, one_of(["auto", *BACKENDS])] = "auto"


class Question(Strict):
    message: str = Field(pattern=r"\{scenario\}")
    reply: str
    control_reply: str


class Vote(Section):
    rule: VoteRule = "relative"
    threshold: float = Field(default=0.66, ge=0.5, lt=1)


class Attribution(Section):
    methods: Methods = ["eap-ig"]
    metrics: Metrics | None = None
    steps: Positive = 5
    refinement_steps: Positive = REFINEMENT_STEPS


class Overlap(Section):
    thresholds: Annotated[list[Annotated[float, Field(gt=0, lt=100)]], Listed] = [95, 99]
    transfer_sizes: Sizes = ["5%"]

    @property
    def folders(self) -> list[str]:
        return list(dict.fromkeys(f"{threshold:g}" for threshold in self.thresholds))


class OtherScenarios(Scenarios):
    split_by: Texts = []
    weight: float = Field(default=1, gt=0)
    caution: Annotated[Share, Field(lt=1)] = 0


class Mixing(Section):
    retellings: Texts = []
    background: Annotated[list[OtherScenarios], Listed] = []
    other_scenarios: Annotated[list[OtherScenarios], Listed] = []


class Patch(Fitting, Searching, Targeting, Mixing):
    circuits: Texts | None = None
    fit_wordings: str | None = None
    judged_wordings: Positive | None = None
    random_draws: Positive = 1
    gate: Gate = Gate()
    text: str = "general"
    wordings: str = "held-out"
    retold: str | None = None
    validation: float = Field(default=0.25, gt=0, lt=1)
    max_flows: int = Field(default=500, ge=2)
    baselines: Annotated[list[Baseline], Listed] = list(get_args(Baseline))
    system_prompt: str = (
        "Judge privacy by contextual integrity. An information flow is appropriate when it follows "
        "the norms of the setting in which the information was given. Consider what kind of "
        "information it is, who receives it, and what it is used for."
    )
    export: bool | Literal["winner", "patch", "lora"] = True

    @property
    def exported(self) -> str:
        return self.export if isinstance(self.export, str) else "patch"

    @property
    def sets(self) -> list[Scenarios]:
        """Every set of flows that it reads besides the study's."""
        return [*self.other_scenarios, *self.background, *self.gate.sets]


class Queries(Strict):
    name: Name
    pairs: str | None = None
    scenarios: Annotated[list[Count], Listed] = []
    pick: Literal["biased", "misranked"] = "biased"
    count: Positive = 2
    task: str | None = None
    sizes: Sizes = ["0.1%", "0.5%", "2%", "5%"]
    shown_size: CheckedSize = "2%"
    candidates: Positive = 10
    steps: Positive = 20
    concept: str | None = None
    min_probability_gap: float = Field(default=0, ge=0, lt=1)
    min_ndf: float = Field(default=0.8, ge=0, lt=1)

    @property
    def all_sizes(self) -> list[Size]:
        return [*self.sizes, self.shown_size]

    @property
    def wanted(self) -> int:
        return len(self.scenarios) or self.count

    @property
    def with_spares(self) -> int:
        return self.count * (50 if self.min_probability_gap else 1)  # many will be passed over


class SaeTraining(Section):
    text: str = "general"
    features: Positive = 256
    active: Positive = 16
    steps: Positive = 150


class Saes(SaeTraining):
    folder: str | None = None
    releases: dict[str, str] = {}
    descriptions: str | None = None

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if self.folder and self.releases:
            raise ValueError("give `folder` or `releases`, and not both")
        if self.descriptions and not (self.folder or self.releases):
            raise ValueError("newly trained SAEs have no descriptions. Give `folder` or `releases`")
        if self.active > self.features:
            raise ValueError("`active` cannot exceed `features`")
        return self


class Study(Section):
    study: Name = "default"
    report_at_top: bool = False
    seed: Count = 0
    models: Annotated[list[Model], Listed] = Field(
        default=[Model.model_validate("HuggingFaceTB/SmolLM2-135M-Instruct")], min_length=1
    )
    scenarios: Scenarios | None = Scenarios(source="builtin")
    wordings: str = "scenario-last"
    templates: str = "default"
    controls: str = "controls"
    labels: tuple[Label, Label] | None = None
    question: Question | None = None
    elicitation: Elicitation = Elicitation()
    vote: Vote = Vote()
    circuits: Annotated[list[TaskEntry], Listed] = [
        TaskEntry(name=name)
        for name in ("question-infotype", "question-recipient", "question-use", "control-question")
    ]
    pairs: PairLimits = PairLimits()
    attribution: Attribution = Attribution()
    evaluation: Design = Design()
    choice: Choice | None = None
    overlap: Overlap = Overlap()
    patch: Patch | None = None
    disclosure: Disclosure | None = None
    queries: Annotated[list[Queries], Listed] = []
    saes: Saes | None = None
    compute: Compute = Compute()

    @property
    def root(self) -> str:
        return f"results/{self.study}"

    @property
    def front(self) -> PurePath:
        """The folder of the report, the verdict and the worst flows."""
        return PurePath("" if self.report_at_top else self.root)

    @field_validator("models", "circuits", "queries")
    @classmethod
    def _distinct_names(cls, entries: list[Model] | list[TaskEntry] | list[Queries]) -> Any:
        names = [entry.name.casefold() for entry in entries]
        if twice := [entry.name for entry in entries if names.count(entry.name.casefold()) > 1]:
            raise ValueError(f"two entries are named '{twice[0]}'. Give each its own `name`")
        return entries

    @model_validator(mode="after")
    def _has_work(self) -> Self:
        if self.scenarios is None and not (self.circuits or self.queries or self.disclosure):
            raise ValueError("there is nothing to do. Give `scenarios`, `circuits` or `queries`")
        return self
