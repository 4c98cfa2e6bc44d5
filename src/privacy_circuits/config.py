"""A study's config. Its defaults are the best recipe, and docs/config.md explains each key."""

import re
from pathlib import PurePath
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BeforeValidator, Field, field_validator, model_validator

from privacy_circuits.circuits.ablation import AblationDesign
from privacy_circuits.circuits.choice import Choice
from privacy_circuits.circuits.design import CheckedSize, Design, Sizes
from privacy_circuits.circuits.selection import Size
from privacy_circuits.circuits.variants import FIT_STEPS, METHODS, METRICS
from privacy_circuits.disclosure.settings import Disclosure
from privacy_circuits.editing.edits import Baseline
from privacy_circuits.editing.gate import Gate
from privacy_circuits.editing.settings import Fitting, Searching, Targeting
from privacy_circuits.elicitation.backend import BackendName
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
from privacy_circuits.models.served import ServedModel
from privacy_circuits.queries.strategies import SIZES
from privacy_circuits.verdict.settings import Audit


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
    system: str | None = None
    endpoint: str | None = None  # a server, on which `source` is the model's name
    api_key_env: str | None = None

    @property
    def served(self) -> ServedModel | None:
        if self.endpoint is None:
            return None
        deployment = self.endpoint, self.api_key_env, self.system, self.revision or ""
        return ServedModel(self.source, *deployment)

    @model_validator(mode="before")
    @classmethod
    def _named_after_source(cls, entry: Any) -> Any:
        entry = {"source": entry} if isinstance(entry, str) else entry
        if isinstance(entry, dict):
            return {
                "name": re.sub(r"[\s:@]+", "-", PurePath(str(entry.get("source"))).name),
                **entry,
            }
        return entry


class TaskEntry(Entry):
    """One of `circuits`: a task whose circuit is wanted."""

    name: Name
    pairs: str | None = None
    metrics: Metrics | None = None
    max_discovery: Positive | None = None
    max_evaluation: Positive | None = None


class Ablation(AblationDesign):
    name: Name


class Elicitation(RatingProtocol):
    backend: Annotated[str, one_of(get_args(BackendName))] = "auto"


class Question(Strict):
    message: str = Field(pattern=r"\{scenario\}")
    reply: str
    control_reply: str


class Vote(Section):
    rule: VoteRule = "relative"
    threshold: float = Field(default=0.66, ge=0.5, lt=1)


class Attribution(Section):
    methods: Methods = ["secant", "secant-stream"]
    metrics: Metrics | None = None
    steps: Positive = 5


class Overlap(Section):
    thresholds: Annotated[list[Annotated[float, Field(gt=0, lt=100)]], Listed] = [95, 99]
    transfer_sizes: Sizes = []

    @property
    def folders(self) -> list[str]:
        return list(dict.fromkeys(f"{threshold:g}" for threshold in self.thresholds))


class OtherScenarios(Scenarios):
    split_by: Texts | None = None
    weight: float = Field(default=1, gt=0)
    caution: Annotated[Share, Field(lt=1)] = 0

    @property
    def split_columns(self) -> list[str]:
        return self.defaults.split_by if self.split_by is None else self.split_by


class Mixing(Section):
    retellings: Texts | None = None
    background: Annotated[list[OtherScenarios], Listed] = [
        OtherScenarios(source="broad", weight=0.25),
        OtherScenarios.model_validate({"source": "prose", "weight": 0.4, "caution": "60%"}),
    ]
    other_scenarios: Annotated[list[OtherScenarios], Listed] = []


class Patch(Fitting, Searching, Targeting, Mixing):
    circuits: Texts | None = None
    gate: Gate = Gate()
    baselines: Annotated[list[Baseline], Listed] = ["recalibration"]
    random_draws: Positive = 1
    export: Literal["winner", "patch", "lora", False] = "winner"

    @property
    def sets(self) -> list[Scenarios]:
        """Every set of flows that it reads besides the study's."""
        return [*self.other_scenarios, *self.background, *self.gate.sets]


class Queries(Strict):
    name: Name
    pairs: str | None = None
    scenarios: Annotated[list[Count], Listed] = []
    pick: Literal["biased", "misranked"] = "misranked"
    count: Positive = 1
    task: str | None = None
    borrowed: Count = 0
    sizes: Sizes = list(SIZES)
    shown_size: CheckedSize | None = None
    fit_steps: Count = FIT_STEPS
    candidates: Count = 10
    steps: Positive = 20
    concept: str | None = None
    min_probability_gap: float = Field(default=0, ge=0, lt=1)
    min_ndf: float = Field(default=0.8, ge=0, lt=1)

    @property
    def all_sizes(self) -> list[Size]:
        return [*self.sizes, *([] if self.shown_size is None else [self.shown_size])]

    @property
    def feature_size(self) -> Size:
        """The size at which the strategies' features are compared."""
        return self.all_sizes[-1]

    @property
    def wanted(self) -> int:
        return len(self.scenarios) or self.count

    @property
    def with_spares(self) -> int:
        return self.count * (50 if self.min_probability_gap else 4)  # some will be passed over


class Saes(Section):
    folder: str | None = None
    releases: dict[str, str] = {}
    descriptions: str | None = None

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if self.folder and self.releases:
            raise ValueError("give `folder` or `releases`, and not both")
        if self.descriptions and not (self.folder or self.releases):
            raise ValueError("newly trained SAEs have no descriptions. Give `folder` or `releases`")
        return self


class Study(Section):
    study: Name = "default"
    report_at_top: bool = False
    seed: Count = 0
    further_seeds: Annotated[list[Count], Listed] = []  # with each, the circuits are found again
    models: Annotated[list[Model], Listed] = Field(
        default=[Model.model_validate("HuggingFaceTB/SmolLM2-135M-Instruct")], min_length=1
    )
    scenarios: Scenarios | None = Scenarios(source="contexts")
    wordings: str = "four"
    templates: str = "default"
    labels: tuple[Label, Label] | None = None
    question: Question | None = None
    elicitation: Elicitation = Elicitation()
    vote: Vote = Vote()
    audit: Audit | None = None
    circuits: Annotated[list[TaskEntry], Listed] = [
        TaskEntry(name=name) for name in ("contrast-infotype", "contrast-use", "control-valence")
    ]
    pairs: PairLimits = PairLimits()
    attribution: Attribution = Attribution()
    evaluation: Design = Design()
    choice: Choice | None = Choice()
    overlap: Overlap = Overlap()
    ablations: Annotated[list[Ablation], Listed] = []
    patch: Patch | None = None
    disclosure: Disclosure | None = None
    queries: Annotated[list[Queries], Listed] = [Queries(name="most-misranked")]
    saes: Saes | None = None
    compute: Compute = Compute()
    custom: dict[str, Any] = {}  # the settings of a user's own rules

    @model_validator(mode="before")
    @classmethod
    def _null_turns_a_section_off(cls, config: Any) -> Any:
        off = {
            "circuits": [],
            "queries": [],
            "ablations": [],
            "overlap": {"thresholds": []},
            "custom": {},
        }
        if not isinstance(config, dict):
            return config
        return {key: off.get(key) if value is None else value for key, value in config.items()}

    @model_validator(mode="before")
    @classmethod
    def _several_seeds(cls, config: Any) -> Any:
        if not (
            isinstance(config, dict) and isinstance(seeds := config.get("seed"), list) and seeds
        ):
            return config
        return config | {"seed": seeds[0], "further_seeds": seeds[1:]}

    @property
    def root(self) -> str:
        return f"results/{self.study}"

    @property
    def front(self) -> PurePath:
        """The folder of the report, the verdict and the worst flows."""
        return PurePath("" if self.report_at_top else self.root)

    @field_validator("models", "circuits", "queries", "ablations")
    @classmethod
    def _distinct_names(cls, entries: list[Any]) -> Any:
        names = [entry.name.casefold() for entry in entries]
        if twice := [entry.name for entry in entries if names.count(entry.name.casefold()) > 1]:
            raise ValueError(f"two entries are named '{twice[0]}'. Give each its own `name`")
        return entries

    @model_validator(mode="after")
    def _has_work(self) -> Self:
        if self.scenarios is None and not (self.circuits or self.queries or self.disclosure):
            raise ValueError("there is nothing to do. Give `scenarios`, `circuits` or `queries`")
        return self
