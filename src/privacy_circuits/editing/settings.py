"""The keys of the config's `patch` section, by the step that reads them."""

from typing import Annotated, Literal

from pydantic import Field

from privacy_circuits.editing.edits import INTERVENTIONS, TRAINED
from privacy_circuits.files.fields import Listed, Positive, Section, Share, Texts, one_of

Intervention = Annotated[str, one_of(INTERVENTIONS)]
SYSTEM_PROMPT = (  # of the baseline that only tells the model
    "Judge privacy by contextual integrity. An information flow is appropriate when it follows "
    "the norms of the setting in which the information was given. Consider what kind of "
    "information it is, who receives it, and what it is used for."
)
FLOWS_PER_STEP = 16


class Targeting(Section):
    combine: Literal["union", "intersection", "difference"] = "union"
    nodes: Texts = []


class Fitting(Section):
    steps: Positive = 560
    minutes: Annotated[float, Field(gt=0)] | None = None
    disclosure_weight: float = Field(default=0, ge=0)


class Searching(Section):
    interventions: Annotated[list[Intervention], Listed, Field(min_length=1)] = [TRAINED]
    sizes: Annotated[list[Positive], Listed, Field(min_length=1)] = [150]
    perplexity_budget: Share = 0.01
