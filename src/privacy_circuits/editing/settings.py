"""The keys of the config's `patch` section, by the step that reads them."""

from typing import Annotated, Literal

from pydantic import Field

from privacy_circuits.editing.edits import INTERVENTIONS, TRAINED
from privacy_circuits.files.fields import Listed, Positive, Section, Share, Texts, one_of

Intervention = Annotated[str, one_of(INTERVENTIONS)]
TargetsFrom = Literal["circuits", "names", "gradient"]  # what orders the nodes
SYSTEM_PROMPT = (  # of the baseline that only tells the model
    "Judge privacy by contextual integrity. An information flow is appropriate when it follows "
    "the norms of the setting in which the information was given. Consider what kind of "
    "information it is, who receives it, and what it is used for."
)
FLOWS_PER_PASS = 8  # and a step has two passes
FLOWS_PER_GPU_PASS = 24  # with fewer, a GPU would mostly wait for its kernels to be launched


class Targeting(Section):
    combine: Literal["union", "intersection", "difference"] = "union"
    """How several circuits give nodes: `union`, `intersection`, or `difference`, which is the first
    without the others."""
    nodes: Texts = []
    """The nodes to edit, by name, in place of any circuit's."""


class Fitting(Section):
    steps: Positive = 900
    """The steps of each fit."""
    minutes: Annotated[float, Field(gt=0)] | None = None
    """A cap on each fit's time."""
    disclosure_weight: float = Field(default=0, ge=0)
    """How much the tasks of `disclosure` count in the fit."""


class Searching(Section):
    interventions: Annotated[list[Intervention], Listed, Field(min_length=1)] = [TRAINED]
    """The edits to try: `circuit-lora`, `zero` or `mean`."""
    sizes: Annotated[list[Positive], Listed, Field(min_length=1)] = [150]
    """The numbers of nodes to try each on."""
    perplexity_budget: Share = 0.01
    """The most that perplexity on general text may rise."""
