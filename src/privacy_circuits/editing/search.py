"""Picks the patch: the candidate nearest the validation norms, within the perplexity budget.

Candidates that pass the gate's checks on the validation flows come before any that do not.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np
import polars as pl

from privacy_circuits.attribution.network import Network
from privacy_circuits.editing.assessment import Assessment, validation_rows
from privacy_circuits.editing.edited_model import EditedModel
from privacy_circuits.editing.edits import (
    INTERVENTIONS,
    IS_EDGE,
    NO_EDIT,
    NONE,
    PATCH,
    is_located,
    weakened,
)
from privacy_circuits.editing.fit import Fit
from privacy_circuits.editing.gate import Limits, passes
from privacy_circuits.editing.interventions import bias_slopes, make_edit
from privacy_circuits.editing.settings import Searching
from privacy_circuits.editing.targets import last_mlp, random_like
from privacy_circuits.resume import Shards

_STRENGTHS = (1.0, 0.85, 0.7, 0.5, 0.25)  # a fitted edit over the budget is weakened
_HOW = "steps", "strength"


@dataclass
class Search:
    """It is never given an evaluation flow, wording or passage."""

    network: Network
    fit: Fit
    validation: Assessment
    settings: Searching
    whole: bool  # whether the targets are edited all at once, whatever the sizes
    shards: Shards
    trained_on: Network | None = None  # a quicker copy, for the fits
    limits: Limits = field(default_factory=Limits)

    def run(self, targets: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame]:
        """A row for each candidate; the chosen edit; its validation ratings and no patch's."""
        unfitted = NO_EDIT.with_columns(steps=pl.lit(None, pl.Int64), strength=1.0)
        rows, edits, trials = [], [], []
        for name, intervention, edit in [(NONE, NONE, unfitted), *self._candidates(targets)]:
            edits.append(edit.drop(_HOW))
            trials.append(self.shards.get(f"trial-{name}", partial(self._try, edit)))
            rows.append(
                trials[-1].select(
                    intervention=pl.lit(intervention),
                    size=pl.lit(len(edit), pl.Int64),
                    deviation=(pl.col("rating") - pl.col("expected")).abs().mean(),
                    pearson=pl.corr("rating", "expected").fill_nan(None),
                    perplexity_change=pl.first("perplexity_change"),
                    steps=pl.lit(edit["steps"].max(), pl.Int64),
                    strength=pl.lit(edit["strength"].max(), pl.Float64),
                )
            )
        table = pl.concat(rows)
        deviations = table["deviation"].fill_null(math.inf).to_numpy()
        within = table["perplexity_change"] <= self.settings.perplexity_budget
        helping = np.flatnonzero(within.to_numpy() & (deviations < deviations[0]))
        passing = [
            n for n in helping if passes(self.limits.validation_checks(trials[0], trials[n]))
        ]
        best = int(min(passing or helping, key=deviations.__getitem__, default=0))
        rated = [trials[n].with_columns(arm=pl.lit(arm)) for n, arm in ((0, NONE), (best, PATCH))]
        return (
            table.with_columns(chosen=pl.int_range(pl.len()) == best),
            edits[best],
            pl.concat(rated),
        )

    def random_twins(self, table: pl.DataFrame, edit: pl.DataFrame, draws: int) -> pl.DataFrame:
        """The chosen intervention on other targets, made in the same way and in as many steps."""
        intervention, steps = table.filter("chosen")["intervention", "steps"].row(0)
        twins = [NO_EDIT.with_columns(draw=0)]
        for draw in range(draws if is_located(intervention) else 0):
            targets = random_like(self.network.graph, edit, [self.fit.seed, draw])
            twin = self._make(f"random-{draw}", intervention, targets, steps)
            twins.append(twin.drop(_HOW).with_columns(draw=draw))
        return pl.concat(twins)

    def _candidates(self, targets: pl.DataFrame) -> Iterator[tuple[str, str, pl.DataFrame]]:
        nodes, slopes = targets.filter(~IS_EDGE), None
        if self.settings.ranking == "bias" and len(nodes):
            slopes = bias_slopes(self.network, nodes, self.fit)
        for intervention in self.settings.interventions:
            traits = INTERVENTIONS[intervention]
            pools = {"node": nodes, "edge": targets.filter(IS_EDGE)}
            pool = (pools | {"last-mlp": last_mlp(self.network.graph)})[traits.unit]
            if slopes is not None and pool is nodes:
                pool = pool[np.argsort(-np.abs(slopes) if traits.fitted else -slopes)]
            sizes = [len(pool)] if self.whole else self.settings.sizes
            for size in sorted({min(size, len(pool)) for size in sizes} - {0}):
                name = f"{intervention}-{size}"
                yield name, intervention, self._make(name, intervention, pool.head(size))

    def _make(
        self, name: str, intervention: str, targets: pl.DataFrame, most_steps: int | None = None
    ) -> pl.DataFrame:
        """The edit, with the `steps` that a fit under a time limit took, and its `strength`."""

        def make() -> pl.DataFrame:
            shards, fitted = self.shards.within(name), INTERVENTIONS[intervention].fitted
            fit = replace(self.fit, shards=shards, most_steps=most_steps, steps_taken=[])
            network = (self.trained_on or self.network) if fitted else self.network
            edit = make_edit(network, intervention, targets, fit, self.settings.rate)
            strength = self._strength_within_budget(edit) if fitted else 1.0
            steps = pl.lit(max(fit.steps_taken, default=None), pl.Int64)
            edit = weakened(edit, strength) if fitted else edit
            return edit.with_columns(steps=steps, strength=strength)

        return self.shards.get(f"edit-{name}", make)

    def _strength_within_budget(self, edit: pl.DataFrame) -> float:
        """If none is, the whole edit, which the search then passes over."""
        budget = self.settings.perplexity_budget
        within = (s for s in _STRENGTHS if self._perplexity_change(weakened(edit, s)) <= budget)
        return next(within, 1.0)

    def _try(self, edit: pl.DataFrame) -> pl.DataFrame:
        rated = self.validation.ratings(EditedModel(self.network, edit), self.fit.validation.flows)
        return validation_rows(rated, self._perplexity_change(edit))

    def _perplexity_change(self, edit: pl.DataFrame) -> float:
        return math.expm1(self._loss(edit) - self._unedited_loss) if len(edit) else 0.0

    def _loss(self, edit: pl.DataFrame) -> float:
        return self.validation.mean_loss(EditedModel(self.network, edit))

    @cached_property
    def _unedited_loss(self) -> float:
        return self._loss(NO_EDIT)
