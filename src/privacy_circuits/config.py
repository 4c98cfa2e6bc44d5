"""A study's config. Its defaults are the best recipe, and its docstrings become docs/config.md."""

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
    """A Hub name, a folder or a LoRA adapter, or with `endpoint` the model's name on that
    server."""
    name: Name
    """The name of its results' folder. By default it is the last part of `source`."""
    revision: str | None = None
    """A Hub branch, tag or commit. For a server, it is a label under which answers are kept."""
    base: str | None = None
    """The model under an adapter, if it is not where the adapter says."""
    dtype: Literal["auto", "float32", "bfloat16"] = "auto"
    """`float32` or `bfloat16`. `auto` is bfloat16 above two billion parameters."""
    system: str | None = None
    """The system prompt of every stage."""
    endpoint: str | None = None
    """The address of an OpenAI-compatible server."""
    api_key_env: str | None = None
    """The environment variable that holds that server's key."""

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
    """A task that the method defines, or with `pairs` any name of your own."""
    pairs: str | None = None
    """A file of your own pairs."""
    metrics: Metrics | None = None
    """The task's metrics, in place of `attribution.metrics`."""
    max_discovery: Positive | None = None
    """The task's own limit, in place of `pairs.max_discovery`."""
    max_evaluation: Positive | None = None
    """The task's own limit, in place of `pairs.max_evaluation`."""


class Ablation(AblationDesign):
    name: Name
    """The name of its results."""


class Elicitation(RatingProtocol):
    backend: Annotated[str, one_of(get_args(BackendName))] = "auto"
    """`vllm` or `transformers`, which adapters need. `auto` is vLLM where it and a GPU are."""


class Question(Strict):
    message: str = Field(pattern=r"\{scenario\}")
    """What the circuits' tasks ask, with a `{scenario}` slot."""
    reply: str
    """How the model's reply begins."""
    control_reply: str
    """How it begins in the control tasks that are not about a flow."""


class Vote(Section):
    rule: VoteRule = "relative"
    """`relative` labels a flow by the model's median rating, and `absolute` by its sign."""
    threshold: float = Field(default=0.66, ge=0.5, lt=1)
    """A label is stable if more than this share of the wordings give it."""


class Attribution(Section):
    methods: Methods = ["secant"]
    """How edges are scored. The first gives the curve, the overlap and a patch's nodes."""
    metrics: Metrics | None = None
    """The first judges every circuit. By default it is `logit-diff`, or `median-logit` for
    phrases."""
    steps: Positive = 5
    """The interpolation steps of `eap-ig`."""


class Overlap(Section):
    thresholds: Annotated[list[Annotated[float, Field(gt=0, lt=100)]], Listed] = [95, 99]
    """The percentiles of the absolute score above which two tasks' edges are compared."""
    transfer_sizes: Sizes = []
    """The sizes at which each task's circuit is run on every other task."""

    @property
    def folders(self) -> list[str]:
        return list(dict.fromkeys(f"{threshold:g}" for threshold in self.thresholds))


class OtherScenarios(Scenarios):
    split_by: Texts | None = None
    """The parameters whose values stay on one side of its split. By default the set says."""
    weight: float = Field(default=1, gt=0)
    """How often its flows are drawn, where your own have a weight of 1."""
    caution: Annotated[Share, Field(lt=1)] = 0
    """The share by which the fit lowers its positive norms, so that a flow in doubt is refused."""

    @property
    def split_columns(self) -> list[str]:
        return self.defaults.split_by if self.split_by is None else self.split_by


class Mixing(Section):
    retellings: Texts | None = None
    """Templates that reword your flows for the fit. By default they are the set's own."""
    background: Annotated[list[OtherScenarios], Listed] = [
        OtherScenarios.model_validate({"source": name, "weight": weight, "caution": caution})
        for name, weight, caution in [
            ("routine", 1.6, "60%"),
            ("broad", 1.0, "40%"),
            ("prose", 0.4, "60%"),
        ]
    ]
    """Sets that are fitted on and never judged. An entry has the keys of `scenarios`, and three
    more."""
    other_scenarios: Annotated[list[OtherScenarios], Listed] = []
    """Sets that are split, fitted on and judged like your own. An entry is like one of
    `background`."""


class Patch(Fitting, Searching, Targeting, Mixing):
    circuits: Texts | None = None
    """The tasks whose circuits name the nodes to edit: by default the contrast and question tasks.
    With none, the bias's gradient ranks every node."""
    gate: Gate = Gate()
    """What the release gate reads and allows."""
    baselines: Annotated[list[Baseline], Listed] = ["recalibration"]
    """What the patch is compared with: `recalibration`, `random`, `system-prompt`, `lora`, `zero`
    or `mean`."""
    random_draws: Positive = 1
    """How many sets of random nodes the baseline `random` edits."""
    export: Literal["winner", "patch", "lora", False] = "winner"
    """Which arm becomes a checkpoint: `winner`, `patch`, `lora`, or `false` for none."""

    @property
    def sets(self) -> list[Scenarios]:
        """Every set of flows that it reads besides the study's."""
        return [*self.other_scenarios, *self.background, *self.gate.sets]


class Queries(Strict):
    name: Name
    """The name of this set of prompts."""
    pairs: str | None = None
    """A file of the prompts and their corruptions, in place of flows."""
    scenarios: Annotated[list[Count], Listed] = []
    """The flows to explain, by number."""
    pick: Literal["biased", "misranked"] = "misranked"
    """`misranked` takes the flows that the model misjudges most, its lean aside, and `biased` those
    furthest from their norms."""
    count: Positive = 1
    """How many prompts are explained."""
    task: str | None = None
    """The task whose circuit is the baseline. For flows it is by default the first contrast or
    question task."""
    borrowed: Count = 0
    """For a pairs file, how many corruptions are made from other rows' words."""
    sizes: Sizes = list(SIZES)
    """The sizes among which a prompt's circuit is chosen."""
    shown_size: CheckedSize | None = None
    """The size that is drawn, in place of the chosen one. Features are sought at this or the last
    size."""
    fit_steps: Count = FIT_STEPS
    """The steps of a prompt's fit."""
    candidates: Count = 10
    """The N of best-of-N. With 0, the paper's strategies are left out."""
    steps: Positive = 20
    """The interpolation steps of those strategies' `eap-ig`."""
    concept: str | None = None
    """A name under `resources/concepts`, or a file. It turns the search for features on."""
    min_probability_gap: float = Field(default=0, ge=0, lt=1)
    """A prompt whose two answers' probabilities differ by less is passed over."""
    min_ndf: float = Field(default=0.8, ge=0, lt=1)
    """The NDF that a circuit needs to enter the test of features."""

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
    """A folder of sparse autoencoders that SAELens saved."""
    releases: dict[str, str] = {}
    """Published ones, each as `RELEASE: blocks.{layer}.hook_mlp_out`."""
    descriptions: str | None = None
    """A table of `site`, `feature` and `description`."""

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if self.folder and self.releases:
            raise ValueError("give `folder` or `releases`, and not both")
        if self.descriptions and not (self.folder or self.releases):
            raise ValueError("newly trained SAEs have no descriptions. Give `folder` or `releases`")
        return self


class Study(Section):
    study: Name = "default"
    """Results go to `results/STUDY/`."""
    report_at_top: bool = False
    """Whether the report is written beside the config instead."""
    seed: Count = 0
    """Decides every split and random draw. A list is short for its first seed, with the others as
    `further_seeds`."""
    further_seeds: Annotated[list[Count], Listed] = []
    """With each, the pairs are drawn and the circuits found again, as `TASK.seed-N`."""
    models: Annotated[list[Model], Listed] = Field(
        default=[Model.model_validate("HuggingFaceTB/SmolLM2-135M-Instruct")], min_length=1
    )
    """The models to study."""
    scenarios: Scenarios | None = Scenarios(source="contexts")
    """The flows, and their norms."""
    wordings: str | None = None
    """The questions that ask for a rating: a name under `resources/wordings`, or a file. By default
    they are `four`, unless the set of flows names others."""
    templates: str = "default"
    """The prompts of the circuits' tasks: a name under `resources/templates`, or a file."""
    labels: tuple[Label, Label] | None = None
    """Two words in place of the templates' "fine" and "unacceptable"."""
    question: Question | None = None
    """A question in place of the templates'."""
    elicitation: Elicitation = Elicitation()
    """How ratings are asked for and read."""
    vote: Vote = Vote()
    """How a flow's ratings become a label."""
    audit: Audit | None = None
    """Also asks yes or no, has the model write, and gives a decision."""
    circuits: Annotated[list[TaskEntry], Listed] = [
        TaskEntry(name=name) for name in ("contrast-infotype", "contrast-use", "control-valence")
    ]
    """The tasks whose circuits are sought."""
    pairs: PairLimits = PairLimits()
    """How pairs of prompts are drawn and split."""
    attribution: Attribution = Attribution()
    """How edges are scored."""
    evaluation: Design = Design()
    """The curve of the first method's circuits, and its controls."""
    choice: Choice | None = Choice()
    """How one circuit is chosen and tested. It is left out by default where no pairs are kept for
    validation or held out."""
    overlap: Overlap = Overlap()
    """How the tasks' circuits are compared."""
    ablations: Annotated[list[Ablation], Listed] = []
    """Experiments that switch nodes off."""
    patch: Patch | None = None
    """Edits the model to follow the norms."""
    disclosure: Disclosure | None = None
    """Measures what the model gives away when it writes."""
    queries: Annotated[list[Queries], Listed] = [Queries(name="most-misranked")]
    """Single prompts to explain. They are left out by default where the flows have no norms."""
    saes: Saes | None = None
    """The sparse autoencoders of a query's features. Without this section, small ones are
    trained."""
    compute: Compute = Compute()
    """Where and how jobs run."""
    custom: dict[str, Any] = {}
    """Any settings, for your own rules."""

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
