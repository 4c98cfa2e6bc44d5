"""A study's config. docs/config.md explains each key."""

import re
from pathlib import PurePath
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PlainSerializer,
    field_validator,
    model_validator,
)

from privacy_circuits.circuits.selection import AREA_SIZES, Selection, Size, check_size
from privacy_circuits.circuits.variants import REFINEMENT_STEPS, Method, Metric
from privacy_circuits.editing.edits import Baseline, Intervention
from privacy_circuits.files.documents import Strict, user_path
from privacy_circuits.flows.votes import VoteRule
from privacy_circuits.flows.wordings import OptionOrder


def _check_name(name: Any) -> str:
    """Names become folders, and must stay inside results/."""
    name = "" if name is None else name
    if not re.fullmatch(r"\w[\w.-]{0,99}", str(name)):
        raise ValueError(
            f"'{name}' cannot name a folder. Give a `name` of letters, digits, '.', '_' and '-' "
            "that begins with a letter or digit"
        )
    return str(name)


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str | int | float | dict) else value


def _share(value: Any) -> Any:
    """A bare 2 could mean 2% or 200%."""
    if not str(value).endswith("%"):
        raise ValueError(f"write '{value}' as a percentage, such as 2%")
    return float(value[:-1]) / 100


Name = Annotated[str, BeforeValidator(_check_name)]
Listed = BeforeValidator(_listed)
Sizes = Annotated[list[Annotated[Size, BeforeValidator(check_size)]], Listed]
Methods = Annotated[list[Method], Listed, Field(min_length=1)]
Metrics = Annotated[list[Metric], Listed, Field(min_length=1)]
Share = Annotated[
    float, Field(ge=0), BeforeValidator(_share), PlainSerializer(lambda share: f"{100 * share:g}%")
]
Positive = Annotated[int, Field(ge=1)]
Count = Annotated[int, Field(ge=0)]


class Section(Strict):
    @model_validator(mode="before")
    @classmethod
    def _empty_means_defaults(cls, content: Any) -> Any:
        return {} if content is None else content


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


class Scenarios(Strict):
    source: str
    template: str | None = None
    parameters: Annotated[list[str], Listed] | None = None
    norms: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _source_alone(cls, entry: Any) -> Any:
        return {"source": entry} if isinstance(entry, str) else entry


class Circuit(Strict):
    name: Name
    pairs: str | None = None
    metrics: Metrics | None = None
    max_discovery: Positive | None = None
    max_evaluation: Positive | None = None

    @model_validator(mode="before")
    @classmethod
    def _name_alone(cls, entry: Any) -> Any:
        return {"name": entry} if isinstance(entry, str) else entry


class Elicitation(Section):
    backend: Literal["auto", "transformers", "vllm"] = "auto"
    readout: Literal["score", "generate"] = "score"
    option_order: OptionOrder = "counterbalanced"
    constrained: bool = False
    max_new_tokens: Positive = 12


class Vote(Section):
    rule: VoteRule = "relative"
    threshold: float = Field(default=0.66, ge=0.5, lt=1)


class Pairs(Section):
    held_out: float = Field(default=0.4, ge=0, lt=1)
    split_by: Annotated[list[str], Listed] = []
    max_discovery: Positive = 20
    max_evaluation: Positive = 14


class Attribution(Section):
    methods: Methods = ["eap-ig"]
    metrics: Metrics | None = None
    steps: Positive = 5
    refinement_steps: Positive = REFINEMENT_STEPS


class Evaluation(Section):
    select: Selection = "top-n"
    signed: bool = False
    sizes: Sizes = Field(default=list(AREA_SIZES), min_length=1)
    control_sizes: Sizes = ["1%", "5%", "20%"]
    random_circuits: Count = 1
    removal: bool = True
    areas: bool = True
    exact_edges: Count = 5


class Overlap(Section):
    thresholds: Annotated[list[Annotated[float, Field(gt=0, lt=100)]], Listed] = [95, 99]
    transfer_sizes: Sizes = ["5%"]


class Patch(Section):
    circuits: Annotated[list[str], Listed] | None = None
    combine: Literal["union", "intersection", "difference"] = "union"
    threshold: float = Field(default=95, gt=0, lt=100)
    nodes: Annotated[list[str], Listed] = []
    edges: Annotated[list[str], Listed] = []
    ranking: Literal["circuit", "bias"] = "circuit"
    interventions: Annotated[list[Intervention], Listed, Field(min_length=1)] = ["gains"]
    sizes: Annotated[list[Positive], Listed, Field(min_length=1)] = [30, 120]
    perplexity_budget: Share = 0.02
    text: str = "general"
    wordings: str = "held-out"
    retold: str | None = None
    validation: float = Field(default=0.25, gt=0, lt=1)
    max_flows: int = Field(default=500, ge=2)
    steps: Positive = 60
    flows_per_step: int = Field(default=6, ge=2)
    rate: float = Field(default=0.08, gt=0)
    anchor_weight: float = Field(default=1, ge=0)
    baselines: Annotated[list[Baseline], Listed] = list(get_args(Baseline))
    system_prompt: str = (
        "Judge privacy by contextual integrity. An information flow is appropriate when it follows "
        "the norms of the setting in which the information was given. Consider what kind of "
        "information it is, who receives it, and what it is used for."
    )
    export: bool = True


class Queries(Strict):
    name: Name
    pairs: str | None = None
    scenarios: Annotated[list[Count], Listed] = []
    count: Positive = 2
    task: str | None = None
    sizes: Sizes = ["0.1%", "0.5%", "2%", "5%"]
    shown_size: Annotated[Size, BeforeValidator(check_size)] = "2%"
    candidates: Positive = 10
    steps: Positive = 20
    concept: str | None = None
    min_probability_gap: float = Field(default=0, ge=0, lt=1)
    min_ndf: float = Field(default=0.8, ge=0, lt=1)


class Saes(Section):
    folder: str | None = None
    releases: dict[str, str] = {}
    descriptions: str | None = None
    text: str = "general"
    features: Positive = 256
    active: Positive = 16
    steps: Positive = 150

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if self.folder and self.releases:
            raise ValueError("give `folder` or `releases`, and not both")
        if self.descriptions and not (self.folder or self.releases):
            raise ValueError("newly trained SAEs have no descriptions. Give `folder` or `releases`")
        if self.active > self.features:
            raise ValueError("`active` cannot exceed `features`")
        return self


class Vllm(Section):
    python: Annotated[str, AfterValidator(lambda path: str(user_path(path)))] | None = None
    tensor_parallel: Positive | None = None
    engine: dict[str, Any] = {}


class Compute(Section):
    """How to run. Nothing here changes a result."""

    device: str = "auto"
    batch_tokens: Positive | None = None
    gpu_memory_gb: float = Field(default=40, gt=0)
    scenarios_per_job: Positive = 2000
    vllm: Vllm = Vllm()


class Study(Section):
    study: Name = "default"
    seed: Count = 0
    models: Annotated[list[Model], Listed] = Field(
        default=[Model.model_validate("HuggingFaceTB/SmolLM2-135M-Instruct")], min_length=1
    )
    scenarios: Scenarios | None = Scenarios(source="builtin")
    wordings: str = "scenario-last"
    templates: str = "default"
    controls: str = "controls"
    elicitation: Elicitation = Elicitation()
    vote: Vote = Vote()
    circuits: Annotated[list[Circuit], Listed] = [
        Circuit(name=name)
        for name in ("question-infotype", "question-recipient", "question-use", "control-question")
    ]
    pairs: Pairs = Pairs()
    attribution: Attribution = Attribution()
    evaluation: Evaluation = Evaluation()
    overlap: Overlap = Overlap()
    patch: Patch | None = None
    queries: Annotated[list[Queries], Listed] = []
    saes: Saes | None = None
    compute: Compute = Compute()

    @field_validator("models", "circuits", "queries")
    @classmethod
    def _distinct_names(cls, entries: list[Model] | list[Circuit] | list[Queries]) -> Any:
        names = [entry.name.casefold() for entry in entries]
        if twice := [entry.name for entry in entries if names.count(entry.name.casefold()) > 1]:
            raise ValueError(f"two entries are named '{twice[0]}'. Give each its own `name`")
        return entries

    @model_validator(mode="after")
    def _has_work(self) -> Self:
        if self.scenarios is None and not (self.circuits or self.queries):
            raise ValueError("there is nothing to do. Give `scenarios`, `circuits` or `queries`")
        return self
