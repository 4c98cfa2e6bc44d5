"""A straight line from a model's ratings to the norms. It is a baseline, and never exported."""

import numpy as np
import polars as pl

from privacy_circuits.files.documents import Strict


class Recalibration(Strict):
    slope: float
    offset: float

    @classmethod
    def fit(cls, known: pl.DataFrame) -> "Recalibration":
        """Fit the line from `rating` to `expected`, by least squares."""
        known = known.drop_nulls(["rating", "expected"])
        design = np.column_stack([known["rating"].to_numpy(), np.ones(len(known))])
        slope, offset = np.linalg.lstsq(design, known["expected"].to_numpy())[0]
        return cls(slope=slope, offset=offset)

    def __call__(self, ratings: pl.DataFrame) -> pl.DataFrame:
        return ratings.with_columns(
            rating=(self.slope * pl.col("rating") + self.offset).clip(-100, 100)
        )
