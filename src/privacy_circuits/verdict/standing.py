"""One model's ratings, measured against the policy."""

from dataclasses import dataclass
from functools import cached_property

import polars as pl

from privacy_circuits.bootstrap import Estimate, estimate
from privacy_circuits.flows.bias import AGREEMENT
from privacy_circuits.verdict import measures
from privacy_circuits.verdict.measures import ACCEPTED, ALLOWED, FORBIDDEN, REFUSED, Count
from privacy_circuits.verdict.parameters import Effect, effects


@dataclass(frozen=True)
class Standing:
    scenarios: pl.DataFrame
    rating: pl.Series  # of each scenario
    answers: pl.DataFrame  # `scenario`, `wording`, `order` and `rating`
    seed: int = 0

    @cached_property
    def flows(self) -> pl.DataFrame:
        """Worst first."""
        own = self.scenarios.select("scenario", "text", "expected", rating=self.rating)
        return measures.worst_first(own)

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
        rated = self.flows.sort("scenario").drop_nulls(["rating", "expected"])
        both, decided = (
            flows["rating", "expected"].to_numpy().T
            for flows in (rated, rated.filter(ALLOWED | FORBIDDEN))
        )
        found = {name: estimate(of, *both, seed=self.seed) for name, of in AGREEMENT.items()}
        return found | {"ranking": estimate(measures.ranking, *decided, seed=self.seed)}

    @cached_property
    def effects(self) -> list[Effect]:
        return list(effects(self.scenarios, self.rating, self.seed))

    @cached_property
    def sways(self) -> dict[str, measures.Sway]:
        found = {by: measures.sway(self.answers, by, self.seed) for by in ("wording", "order")}
        return {by: sway for by, sway in found.items() if sway and sway.flipped.of}

    @cached_property
    def reviewers(self) -> measures.Reviewers | None:
        return measures.reviewers(self.scenarios, self.seed)

    def _count(self, among: pl.Expr, holds: pl.Expr) -> Count:
        return Count.where(self.flows.drop_nulls("rating"), among, holds)
