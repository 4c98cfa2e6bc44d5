"""Picks the patch: the candidate nearest the validation norms, within the perplexity budget."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import polars as pl

from privacy_circuits.attribution.network import Network
from privacy_circuits.editing.assessment import Assessment
from privacy_circuits.editing.edited_model import EditedModel
from privacy_circuits.editing.edits import INTERVENTIONS, IS_EDGE, NO_EDIT, NONE
from privacy_circuits.editing.fit import Fit
from privacy_circuits.editing.interventions import bias_slopes, make_edit
from privacy_circuits.editing.settings import Searching
from privacy_circuits.editing.targets import random_like
from privacy_circuits.resume import Shards

_STRENGTHS = (1, 0.85, 0.7, 0.5, 0.25)  # gains over the budget are drawn back towards 1


@dataclass
class Search:
    """It is never given an evaluation flow, wording or passage."""

    network: Network
    fit: Fit
    validation: Assessment
    validation_flows: pl.DataFrame
    settings: Searching
    whole: bool  # whether the targets are edited all at once, whatever the sizes
    shards: Shards

    def run(self, targets: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
        """A row for each candidate, and the chosen one's edit. The empty edit is a candidate."""
        rows, edits = [], []
        for name, intervention, edit in [(NONE, NONE, NO_EDIT), *self._candidates(targets)]:
            edits.append(edit)
            rows.append(self.shards.get(f"trial-{name}", partial(self._try, intervention, edit)))
        table = pl.concat(rows)
        deviations = table["deviation"].fill_null(math.inf).to_numpy()
        within = table["perplexity_change"] <= self.settings.perplexity_budget
        best = int(np.where(within, deviations, np.inf).argmin())
        return table.with_columns(chosen=pl.int_range(pl.len()) == best), edits[best]

    def random_twin(self, table: pl.DataFrame, edit: pl.DataFrame) -> pl.DataFrame:
        """The chosen intervention, made in the same way on as many random targets."""
        targets = random_like(self.network.graph, edit, self.fit.seed)
        return self._make("random", table.filter("chosen")["intervention"][0], targets)

    def _candidates(self, targets: pl.DataFrame) -> Iterator[tuple[str, str, pl.DataFrame]]:
        nodes, slopes = targets.filter(~IS_EDGE), None
        if self.settings.ranking == "bias" and len(nodes):
            slopes = bias_slopes(self.network, nodes, self.fit)
        for intervention in self.settings.interventions:
            traits = INTERVENTIONS[intervention]
            pool = {"node": nodes, "edge": targets.filter(IS_EDGE)}[traits.unit]
            if slopes is not None and pool is nodes:
                pool = pool[np.argsort(-np.abs(slopes) if traits.fitted else -slopes)]
            sizes = [len(pool)] if self.whole else self.settings.sizes
            for size in sorted({min(size, len(pool)) for size in sizes} - {0}):
                name = f"{intervention}-{size}"
                yield name, intervention, self._make(name, intervention, pool.head(size))

    def _make(self, name: str, intervention: str, targets: pl.DataFrame) -> pl.DataFrame:
        def make() -> pl.DataFrame:
            edit = make_edit(self.network, intervention, targets, self.fit, self.settings.rate)
            for strength in _STRENGTHS if len(edit) and INTERVENTIONS[intervention].fitted else ():
                weaker = edit.with_columns(gain=1 + strength * (pl.col("gain") - 1))
                if self._perplexity_change(weaker) <= self.settings.perplexity_budget:
                    return weaker
            return edit

        return self.shards.get(f"edit-{name}", make)

    def _try(self, intervention: str, edit: pl.DataFrame) -> pl.DataFrame:
        rated = self.validation.ratings(EditedModel(self.network, edit), self.validation_flows)
        return rated.select(
            intervention=pl.lit(intervention),
            size=pl.lit(len(edit), pl.Int64),
            deviation=(pl.col("rating") - pl.col("expected")).abs().mean(),
            pearson=pl.corr("rating", "expected").fill_nan(None),
            perplexity_change=pl.lit(self._perplexity_change(edit), pl.Float64),
        )

    def _perplexity_change(self, edit: pl.DataFrame) -> float:
        return math.expm1(self._loss(edit) - self._unedited_loss) if len(edit) else 0.0

    def _loss(self, edit: pl.DataFrame) -> float:
        tokens, loss = self.validation.losses(EditedModel(self.network, edit)).sum().row(0)
        return loss / tokens

    @cached_property
    def _unedited_loss(self) -> float:
        return self._loss(NO_EDIT)
