"""What was measured of bfloat16's error in a run's edge scores."""

from typing import NamedTuple

TOP_SHARE, LEAST_SPEARMAN = 0.05, 0.95


class Precision(NamedTuple):
    dtype: str  # in which the run went on
    spearman: float | None  # with float32's scores
    pairs: int

    @property
    def holds(self) -> bool:
        return self.spearman is not None and self.spearman >= LEAST_SPEARMAN

    def __str__(self) -> str:
        if self.spearman is None:
            return (
                "The scores are in bfloat16, and no float32 copy could be loaded to measure their "
                "error. For some models it is large."
            )
        found = (
            f"On {self.pairs} pairs, the bfloat16 scores of the top {TOP_SHARE:.0%} of edges have "
            f"Spearman {self.spearman:.3f} with float32's"
        )
        if self.holds:
            return f"{found}."
        if self.dtype == "float32":
            return f"{found}, below {LEAST_SPEARMAN}. So float32 was used."
        return f"{found}, and the device has no room for float32. Do not trust their ranking."
