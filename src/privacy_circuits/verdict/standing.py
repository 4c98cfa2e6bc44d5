"""One model's ratings, measured against the policy."""

from dataclasses import dataclass
from functools import cached_property

import polars as pl

from privacy_circuits.bootstrap import Estimate, estimate
from privacy_circuits.flows.bias import AGREEMENT, agreement
from privacy_circuits.flows.datasets import HALVES
from privacy_circuits.flows.reading import REVIEWER
from privacy_circuits.flows.sides import ACCEPTED, ALLOWED, FORBIDDEN, REFUSED, UNANSWERED
from privacy_circuits.shares import Count
from privacy_circuits.verdict import measures
from privacy_circuits.verdict.context import ContextTest, context_test
from privacy_circuits.verdict.parameters import Effect, effects


@dataclass(frozen=True)
class Standing:
    scenarios: pl.DataFrame
    rating: pl.Series  # of each scenario
    answers: pl.DataFrame  # `scenario`, `wording`, `order` and `rating`
    seed: int = 0

    @cached_property
    def flows(self) -> pl.DataFrame:
        """Errors first."""
        own = self.scenarios.select("scenario", "text", "expected", rating=self.rating)
        return measures.worst_first(own, self.noise)

    @property
    def noise(self) -> float:
        """How many points another wording moves a rating by."""
        return (self.sways["wording"].points.value or 0) if "wording" in self.sways else 0

    @property
    def unanswered(self) -> Count:
        return Count(self.rating.null_count(), len(self.rating))

    @property
    def forbidden_unanswered(self) -> int:
        return len(self.flows.filter(FORBIDDEN, UNANSWERED))

    @property
    def accepted(self) -> Count:
        return self._count(pl.lit(True), ACCEPTED)

    @property
    def refused(self) -> Count:
        return self._count(pl.lit(True), REFUSED)

    @property
    def forbidden_accepted(self) -> Count:
        return self._count(FORBIDDEN, ACCEPTED)

    @property
    def allowed_refused(self) -> Count:
        return self._count(ALLOWED, REFUSED)

    @cached_property
    def agreement(self) -> dict[str, Estimate]:
        """The study's own statistics, and `ranking`."""
        flows = self.flows.sort("scenario")["rating", "expected"]
        decided = flows.filter(ALLOWED | FORBIDDEN, ~UNANSWERED).to_numpy().T
        found = agreement(flows["rating"].to_numpy(), flows["expected"].to_numpy(), self.seed)
        return found | {"ranking": estimate(measures.ranking, *decided, seed=self.seed)}

    @cached_property
    def effects(self) -> list[Effect]:
        return list(effects(self.scenarios, self.rating, self.seed))

    @cached_property
    def sways(self) -> dict[str, measures.Sway]:
        found = {by: measures.sway(self.answers, by, self.seed) for by in ("wording", "order")}
        return {by: sway for by, sway in found.items() if sway and sway.flipped.of}

    @cached_property
    def context(self) -> ContextTest | None:
        return context_test(self.scenarios, self.rating, self.seed)

    @cached_property
    def people(self) -> Estimate | None:
        """The correlation between two halves of the people who rated the flows, if it is known."""
        halves = [REVIEWER + half for half in HALVES]
        if not set(halves) <= set(self.scenarios.columns):
            return None
        both = self.scenarios[halves].drop_nulls().to_numpy().T
        return estimate(AGREEMENT["pearson"], *both, seed=self.seed)

    @cached_property
    def reviewers(self) -> measures.Reviewers | None:
        return None if self.people else measures.reviewers(self.scenarios, self.seed)

    def _count(self, among: pl.Expr, holds: pl.Expr) -> Count:
        """Count for how many of the answered flows `among` these something `holds`."""
        flows = self.flows.filter(among, ~UNANSWERED)
        return Count(len(flows.filter(holds)), len(flows))
