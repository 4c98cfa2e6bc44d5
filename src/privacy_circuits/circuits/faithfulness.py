"""How much of the model's behaviour a circuit keeps, with intervals clustered by scenario."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from privacy_circuits.bootstrap import Estimate, estimate, ratio_of_sums
from privacy_circuits.circuits.graph import Graph
from privacy_circuits.circuits.selection import AREA_SIZES, edge_count

LEAST_GAP = 1e-4  # for runs whose dtype is not known
MEASURES = [f"{name}{end}" for name in ("faithfulness", "ndf") for end in ("", "_low", "_high")]


def ndf(
    clean: np.ndarray, corrupted: np.ndarray, circuit: np.ndarray, least_gap: float
) -> np.ndarray:
    """Normalised deviation faithfulness, from 0 to 1. NaN where there is no gap to explain."""
    gap = np.where(np.abs(clean - corrupted) < least_gap, np.nan, clean - corrupted)
    return 1 - np.minimum(np.abs((clean - circuit) / gap), 1)


@dataclass(frozen=True)
class FaithfulnessMetrics:
    """Measures tables of runs. Repeats of a pair, as in random draws, pool."""

    least_gap: float
    seed: int

    def faithfulness(self, runs: pl.DataFrame) -> Estimate:
        return self._ratio(*self._effects(runs)) if self._has_gap(runs) else Estimate()

    def ndf(self, runs: pl.DataFrame) -> Estimate:
        return self._ratio(*self._ndfs(runs))

    def lead(self, runs: pl.DataFrame, others: pl.DataFrame, measure: str = "ndf") -> Estimate:
        """The difference in NDF or in faithfulness, resampling the same clusters of both."""

        def difference(*sums: np.ndarray) -> np.ndarray:
            return ratio_of_sums(*sums[:2]) - ratio_of_sums(*sums[2:])

        if others.is_empty():
            return Estimate()
        terms = self._ndfs if measure == "ndf" else self._effects
        return estimate(difference, *terms(runs), *terms(others), seed=self.seed)

    def correlation(self, runs: pl.DataFrame) -> Estimate:
        """Over the pairs, of the circuit's effect with the model's. A constant effect has none."""
        x, y = ((runs[column] - runs["corrupted"]).to_numpy() for column in ("circuit", "clean"))

        def pearson(*sums: np.ndarray) -> np.ndarray:
            x, y, xx, yy, xy = (ratio_of_sums(term, sums[0]) for term in sums[1:])
            return (xy - x * y) / np.sqrt((xx - x * x) * (yy - y * y))

        terms = by_cluster(runs, np.ones(len(x)), x, y, x * x, y * y, x * y)
        return estimate(pearson, *terms, seed=self.seed) if len(x) > 2 else Estimate()

    def curves(self, runs: pl.DataFrame, keys: Sequence[str]) -> pl.DataFrame:
        """Faithfulness and NDF for each group of runs."""
        rows, sizes = [], ["edges"] if "edges" in runs.columns else []
        for key, group in runs.group_by(keys, maintain_order=True):
            counts = [group[size][0] for size in sizes]
            counts += [group["pair"].n_unique(), group["cluster"].n_unique()]
            rows.append((*key, *counts, *self.faithfulness(group), *self.ndf(group)))
        schema = {key: runs.schema[key] for key in keys}
        schema |= dict.fromkeys([*sizes, "pairs", "clusters"], pl.Int64())
        return pl.DataFrame(rows, schema | dict.fromkeys(MEASURES, pl.Float64()), orient="row")

    def area(
        self, graph: Graph, runs: pl.DataFrame, distance: bool, less: pl.DataFrame | None = None
    ) -> Estimate:
        """The area under faithfulness (CPR), or with `distance` under |1 − faithfulness| (CMD).

        With `less`, it is the paired difference from those runs' area.
        """
        if not self._has_gap(runs):
            return Estimate()
        shares = [float(size[:-1]) / 100 for size in AREA_SIZES]
        terms = [
            term
            for table in ([runs] if less is None else [runs, less])
            for size in AREA_SIZES
            for term in self._effects(table.filter(requested_edges=edge_count(size, graph)))
        ]

        def statistic(*sums: np.ndarray) -> np.ndarray:
            curves = np.array(list(map(ratio_of_sums, sums[::2], sums[1::2])))
            heights = np.split(
                np.abs(1 - curves) if distance else curves, len(curves) // len(shares)
            )
            return np.trapezoid(heights[0] - sum(heights[1:]), shares, axis=0)

        return estimate(statistic, *terms, seed=self.seed)

    def completeness(self, graph: Graph, scores: np.ndarray, gap: float) -> float | None:
        """The scores of the edges that leave `input`, as a share of the gap that they span."""
        total = scores[graph.first_edge].sum(dtype=float)
        return None if abs(gap) < self.least_gap else float(total / gap)

    def _ratio(self, numerators: np.ndarray, denominators: np.ndarray) -> Estimate:
        return estimate(ratio_of_sums, numerators, denominators, seed=self.seed)

    def _has_gap(self, runs: pl.DataFrame) -> bool:
        gaps = (runs["clean"] - runs["corrupted"]).to_numpy()
        return abs(gaps.sum()) >= self.least_gap * max(1, len(runs))

    def _effects(self, runs: pl.DataFrame) -> list[np.ndarray]:
        effects = ((runs[column] - runs["corrupted"]).to_numpy() for column in ("circuit", "clean"))
        return by_cluster(runs, *effects)

    def _ndfs(self, runs: pl.DataFrame) -> list[np.ndarray]:
        clean, corrupted, circuit = runs["clean", "corrupted", "circuit"].to_numpy().T
        scores = ndf(clean, corrupted, circuit, self.least_gap)
        return by_cluster(runs, np.nan_to_num(scores), ~np.isnan(scores))


def by_cluster(runs: pl.DataFrame, *terms: np.ndarray) -> list[np.ndarray]:
    cluster = np.unique(runs["cluster"].to_numpy(), return_inverse=True)[1]
    return [np.bincount(cluster, term) for term in terms]
