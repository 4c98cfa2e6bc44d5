"""A chosen circuit's held-out tests: on new words, on seen ones, and on good against bad."""

import numpy as np
import polars as pl
import scipy

from privacy_circuits.bootstrap import ESTIMATE
from privacy_circuits.circuits.faithfulness import FaithfulnessMetrics
from privacy_circuits.flows.new_words import NEW_WORDS, SEEN_WORDS
from privacy_circuits.flows.split import EVALUATION

VALENCE = "valence"  # the `split` of runs on good against bad, whose `words` name their kind
_LIKE_GAPS = 1.5  # the largest ratio between two gaps that count as alike
FEWEST_CLUSTERS = 5


def held_out_summary(runs: pl.DataFrame, metrics: FaithfulnessMetrics) -> pl.DataFrame:
    """Sum up runs, which have a circuit's `kind`, and a pair's `split` and `words`.

    A statistic's `pairs` and `clusters` count what it rests on, and `words` names them.
    """
    held, own = runs.filter(split=EVALUATION), runs.filter(kind="circuit")
    tested, removal, random = (held.filter(kind=kind) for kind in ("circuit", "removal", "random"))
    new, seen = tested.filter(words=NEW_WORDS), own.filter(words=SEEN_WORDS)
    found = {
        "ndf": (metrics.ndf(tested), tested),
        "faithfulness": (metrics.faithfulness(tested), tested),
        "correlation": (metrics.correlation(tested), tested),
        "removal_faithfulness": (metrics.faithfulness(removal), tested),
        "random_ndf": (metrics.ndf(random), tested),
        "lead_over_random": (metrics.lead(tested, random), tested),
        "ndf_new_words": (metrics.ndf(new), new),
        "ndf_seen_words": (metrics.ndf(seen), seen),
    }
    # Valence pairs have new words, so seen words would be no fair match. The harder kind counts.
    kinds = own.filter(split=VALENCE).partition_by("words", maintain_order=True)
    matches = [with_like_gaps(new, kind) for kind in kinds] or [(new.clear(), new.clear())]
    enough = [match for match in matches if match[0]["cluster"].n_unique() >= FEWEST_CLUSTERS]
    privacy, valence = min(enough or matches, key=lambda both: metrics.lead(*both).value or 0)
    found["ndf_valence"] = metrics.ndf(valence), valence
    found["lead_over_valence"] = metrics.lead(privacy, valence), valence
    rows = [
        (name, *value, len(used), used["cluster"].n_unique(), ", ".join(sorted({*used["words"]})))
        for name, (value, used) in found.items()
    ]
    schema = {"statistic": str, **ESTIMATE, "pairs": int, "clusters": int, "words": str}
    return pl.DataFrame(rows, pl.Schema(schema), orient="row")


def with_like_gaps(runs: pl.DataFrame, others: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Match as many of the runs as possible, one to one, with others whose gap is alike.

    NDF rises with the gap, so unlike gaps would pass for a lead. Each of the others takes its
    partner's cluster, so that an interval resamples the words of both.
    """
    gap = pl.col("clean") - pl.col("corrupted")
    runs, others = runs.filter(gap > 0), others.filter(gap > 0)
    own, theirs = (table.select(gap.log()).to_numpy() for table in (runs, others))
    apart = np.abs(own - theirs.T)  # [runs, others]
    is_alike = apart <= np.log(_LIKE_GAPS)
    rows, columns = scipy.optimize.linear_sum_assignment(np.where(is_alike, apart, len(runs)))
    matched, partners = runs[rows[is_alike[rows, columns]]], columns[is_alike[rows, columns]]
    return matched, others[partners].with_columns(matched["cluster"])


def is_specific(summary: pl.DataFrame) -> bool | None:
    """Whether it clearly leads both random circuits and itself on valence. None if untested."""
    rows = {row["statistic"]: row for row in summary.to_dicts()}
    if rows["lead_over_valence"]["clusters"] < FEWEST_CLUSTERS:
        return None
    return all((rows[f"lead_over_{rival}"]["low"] or 0) > 0 for rival in ("valence", "random"))
