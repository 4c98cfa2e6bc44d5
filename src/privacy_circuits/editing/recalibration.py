"""A straight line from a model's ratings to the norms. It changes no weight."""

from pathlib import Path

import numpy as np
import polars as pl

from privacy_circuits.files.documents import Strict, read_document

FILE = "recalibration.json"  # beside a checkpoint's weights


class Recalibration(Strict):
    slope: float
    offset: float

    @classmethod
    def fit(cls, known: pl.DataFrame) -> "Recalibration":
        """By least squares, from `rating` to `expected`."""
        known = known.drop_nulls(["rating", "expected"])
        design = np.column_stack([known["rating"].to_numpy(), np.ones(len(known))])
        slope, offset = np.linalg.lstsq(design, known["expected"].to_numpy())[0]
        return cls(slope=slope, offset=offset)

    @classmethod
    def beside(cls, folder: Path) -> "Recalibration | None":
        return read_document(folder / FILE, cls) if (folder / FILE).exists() else None

    def __call__(self, ratings: pl.DataFrame) -> pl.DataFrame:
        return ratings.with_columns(
            rating=(self.slope * pl.col("rating") + self.offset).clip(-100, 100)
        )
