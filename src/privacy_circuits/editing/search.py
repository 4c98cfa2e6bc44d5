"""Picks the patch: the candidate nearest the validation norms, within the perplexity budget.

Candidates that pass the gate's checks on the validation flows come before any that do not.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import cast

import numpy as np
import polars as pl

from privacy_circuits.attribution.network import Network
from privacy_circuits.editing.assessment import Assessment, as_arm, validation_rows
from privacy_circuits.editing.edited_model import EditedModel
from privacy_circuits.editing.edits import NO_EDIT, NONE, PATCH, TRAINED, weakened
from privacy_circuits.editing.fit import Fit
from privacy_circuits.editing.gate import Limits, passes
from privacy_circuits.editing.interventions import bias_slopes, make_edit
from privacy_circuits.editing.settings import Fitting, Searching, TargetsFrom
from privacy_circuits.editing.targets import random_like
from privacy_circuits.editing.trainer import Effort
from privacy_circuits.resume import Shards

_STRENGTHS = (1.0, 0.85, 0.7, 0.5, 0.25)  # a fitted edit over the budget is weakened
_ABLATED = [1, 4, 16]  # nodes
_EFFORT = pl.Schema({"steps": int, "strength": float, "caution": float, "capped": bool})


@dataclass
class Search:
    """Tries each intervention at each size. It is given no evaluation flow, wording or passage."""

    network: Network
    fit: Fit
    validation: Assessment
    settings: Searching
    shards: Shards
    trained_on: Network | None = None  # a quicker copy, for the fits
    limits: Limits = field(default_factory=Limits)

    def run(
        self, targets: pl.DataFrame, targets_from: TargetsFrom
    ) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame]:
        """Return a row for each candidate, the chosen edit, and validation ratings for two arms."""
        rows, edits, trials = [], [], []
        unedited = NONE, NONE, _with_effort(NO_EDIT, None, 1)
        for name, intervention, edit in [unedited, *self._candidates(targets, targets_from)]:
            edits.append(edit.drop(_EFFORT.names()))
            trials.append(self.shards.get(f"trial-{name}", partial(self._try, edit)))
            measured = trials[-1].select(
                intervention=pl.lit(intervention),
                size=pl.lit(len(edit), pl.Int64),
                deviation=(pl.col("rating") - pl.col("expected")).abs().mean(),
                pearson=pl.corr("rating", "expected").fill_nan(None),
                perplexity_change=pl.first("perplexity_change"),
            )
            rows.append(measured.hstack(edit.select(pl.first(*_EFFORT))))
        table = pl.concat(rows)
        deviations = table["deviation"].fill_null(math.inf).to_numpy()
        within = table["perplexity_change"] <= self.settings.perplexity_budget
        helping = np.flatnonzero(within.to_numpy() & (deviations < deviations[0]))
        passing = [
            n for n in helping if passes(self.limits.validation_checks(trials[0], trials[n]))
        ]
        best = int(min(passing or helping, key=deviations.__getitem__, default=0))
        capped_at = table.filter("capped")["steps"].min()
        rated = as_arm(trials[0], NONE), as_arm(trials[best], PATCH, cast(int | None, capped_at))
        table = table.with_columns(chosen=pl.int_range(pl.len()) == best)
        return table, edits[best], pl.concat(rated)

    def random_twins(self, table: pl.DataFrame, edit: pl.DataFrame, draws: int) -> pl.DataFrame:
        """Make the chosen intervention on random nodes, in the same way and in as many steps."""
        intervention, steps = table.filter("chosen")["intervention", "steps"].row(0)
        budget = self.fit.settings.model_copy(update={"steps": steps, "minutes": None})
        twins = [NO_EDIT.with_columns(draw=0)]
        for draw in range(0 if intervention == NONE else draws):
            targets = random_like(self.network.graph, edit, [self.fit.seed, draw])
            twin = self._make(f"random-{draw}", intervention, targets, budget)
            twins.append(twin.drop(_EFFORT.names()).with_columns(draw=draw))
        return pl.concat(twins)

    def best_ablation(self, intervention: str, targets: pl.DataFrame) -> pl.DataFrame:
        """Ablate the targets that add most to the bias, as many as validation favours, or none."""
        tried = {"interventions": [intervention], "sizes": _ABLATED}
        search = replace(self, settings=self.settings.model_copy(update=tried))
        return search.run(targets, "gradient")[1] if len(targets) else NO_EDIT

    def _candidates(
        self, nodes: pl.DataFrame, targets_from: TargetsFrom
    ) -> Iterator[tuple[str, str, pl.DataFrame]]:
        by_gradient = targets_from == "gradient"
        slopes = bias_slopes(self.network, nodes, self.fit) if by_gradient else None
        sizes = [len(nodes)] if targets_from == "names" else self.settings.sizes
        for intervention in self.settings.interventions:
            pool = nodes
            if slopes is not None:  # a fit can move a node either way; an ablation only takes away
                pool = nodes[np.argsort(-np.abs(slopes) if intervention == TRAINED else -slopes)]
            for size in sorted({min(size, len(pool)) for size in sizes} - {0}):
                name = f"{intervention}-{size}"
                edit = self._make(name, intervention, pool.head(size), self.fit.settings)
                yield name, intervention, edit

    def _make(
        self, name: str, intervention: str, targets: pl.DataFrame, budget: Fitting
    ) -> pl.DataFrame:
        """Make one edit, with the `steps` that its fit took and the `strength` that it is left."""

        def make() -> pl.DataFrame:
            fit = replace(self.fit, shards=self.shards.within(name), settings=budget)
            network = (self.trained_on or self.network) if intervention == TRAINED else self.network
            edit, effort = make_edit(network, intervention, targets, fit)
            strength = self._strength_within_budget(edit) if effort else 1
            return _with_effort(weakened(edit, strength), effort, strength)

        return self.shards.get(f"edit-{name}", make)

    def _strength_within_budget(self, edit: pl.DataFrame) -> float:
        """Find the greatest strength within the budget. With none it is 1, and is passed over."""
        budget = self.settings.perplexity_budget
        within = (s for s in _STRENGTHS if self._perplexity_change(weakened(edit, s)) <= budget)
        return next(within, 1.0)

    def _try(self, edit: pl.DataFrame) -> pl.DataFrame:
        rated = self.validation.ratings(EditedModel(self.network, edit), self.fit.validation.sample)
        return validation_rows(rated, self._perplexity_change(edit))

    def _perplexity_change(self, edit: pl.DataFrame) -> float:
        return math.expm1(self._loss(edit) - self._unedited_loss) if len(edit) else 0.0

    def _loss(self, edit: pl.DataFrame) -> float:
        return self.validation.mean_loss(EditedModel(self.network, edit))

    @cached_property
    def _unedited_loss(self) -> float:
        return self._loss(NO_EDIT)


def _with_effort(edit: pl.DataFrame, effort: Effort | None, strength: float) -> pl.DataFrame:
    steps, capped, caution = effort or (None, False, None)
    edit = edit.with_columns(steps=steps, strength=strength, caution=caution, capped=capped)
    return edit.cast(_EFFORT)
