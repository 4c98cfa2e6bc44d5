"""How much of the model's behaviour a circuit keeps, with intervals clustered by scenario."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from privacy_circuits.bootstrap import Estimate, estimate, ratio_of_sums
from privacy_circuits.circuits.graph import Graph
from privacy_circuits.circuits.selection import AREA_SIZES, edge_count

MIN_GAP = 1e-4  # below this, clean and corrupted differ by rounding alone


def ndf(clean: np.ndarray, corrupted: np.ndarray, circuit: np.ndarray) -> np.ndarray:
    """Normalised deviation faithfulness, from 0 to 1. NaN where there is no gap to explain."""
    gap = np.where(np.abs(clean - corrupted) < MIN_GAP, np.nan, clean - corrupted)
    return 1 - np.minimum(np.abs((clean - circuit) / gap), 1)


def curves(runs: pl.DataFrame, keys: Sequence[str], seed: int) -> pl.DataFrame:
    """Faithfulness and NDF for each group of runs. Repeats of a pair, as in random draws, pool."""
    rows = []
    for key, group in runs.group_by(keys, maintain_order=True):
        kept, gap, total, count = _by_cluster(group)
        faithfulness = Estimate()
        if _has_gap(group):
            faithfulness = estimate(ratio_of_sums, kept, gap, seed=seed)
        counts = group["edges"][0], group["pair"].n_unique(), len(gap)
        mean_ndf = estimate(ratio_of_sums, total, count, seed=seed)
        rows.append((*key, *counts, *faithfulness, *mean_ndf))
    measures = [f"{name}{end}" for name in ("faithfulness", "ndf") for end in ("", "_low", "_high")]
    schema = {key: runs.schema[key] for key in keys}
    schema |= dict.fromkeys(["edges", "pairs", "clusters"], pl.Int64())
    return pl.DataFrame(rows, schema | dict.fromkeys(measures, pl.Float64()), orient="row")


def area(graph: Graph, runs: pl.DataFrame, distance: bool, seed: int) -> Estimate:
    """The area under faithfulness (CPR), or with `distance` under |1 − faithfulness| (CMD)."""
    if not _has_gap(runs):
        return Estimate()
    shares = [float(size[:-1]) / 100 for size in AREA_SIZES]
    by_size = [_by_cluster(runs.filter(requested_edges=edge_count(s, graph))) for s in AREA_SIZES]

    def statistic(*sums: np.ndarray) -> np.ndarray:
        curve = np.array(list(map(ratio_of_sums, sums[::2], sums[1::2])))
        return np.trapezoid(np.abs(1 - curve) if distance else curve, shares, axis=0)

    return estimate(statistic, *(column for sums in by_size for column in sums[:2]), seed=seed)


def completeness(graph: Graph, scores: np.ndarray, gap: float) -> float | None:
    """The scores of the edges that leave `input`, as a share of the mean clean − corrupted."""
    return None if abs(gap) < MIN_GAP else float(scores[graph.first_edge].sum(dtype=float) / gap)


def _has_gap(runs: pl.DataFrame) -> bool:
    return abs((runs["clean"] - runs["corrupted"]).to_numpy().sum()) >= MIN_GAP * max(1, len(runs))


def _by_cluster(runs: pl.DataFrame) -> list[np.ndarray]:
    """Each cluster's sums of circuit − corrupted, clean − corrupted, NDF, and pairs with one."""
    clean, corrupted, circuit = (runs[c].to_numpy() for c in ("clean", "corrupted", "circuit"))
    cluster = np.unique(runs["cluster"].to_numpy(), return_inverse=True)[1]
    scores = ndf(clean, corrupted, circuit)
    terms = circuit - corrupted, clean - corrupted, np.nan_to_num(scores), ~np.isnan(scores)
    return [np.bincount(cluster, term) for term in terms]
