"""The keys of the config's `patch` section, by the step that reads them."""

from typing import Annotated, Literal

from pydantic import Field

from privacy_circuits.editing.edits import INTERVENTIONS
from privacy_circuits.files.fields import Listed, Positive, Section, Share, Texts, one_of

Intervention = Annotated[str, one_of(INTERVENTIONS)]


class Targeting(Section):
    combine: Literal["union", "intersection", "difference"] = "union"
    threshold: float = Field(default=95, gt=0, lt=100)
    nodes: Texts = []
    edges: Texts = []


class Fitting(Section):
    minutes: Annotated[float, Field(gt=0)] | None = None
    steps: Positive = 60
    flows_per_step: int = Field(default=6, ge=2)
    anchor_weight: float = Field(default=1, ge=0)
    disclosure_weight: float = Field(default=0, ge=0)


class Searching(Section):
    ranking: Literal["circuit", "bias"] = "circuit"
    interventions: Annotated[list[Intervention], Listed, Field(min_length=1)] = ["gains"]
    sizes: Annotated[list[Positive], Listed, Field(min_length=1)] = [30, 120]
    perplexity_budget: Share = 0.02
    rate: float = Field(default=0.08, gt=0)
