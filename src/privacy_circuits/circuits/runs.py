"""The results of patched runs, as arrays and as a table."""

from typing import NamedTuple

import numpy as np
import polars as pl


class Runs(NamedTuple):
    clean: np.ndarray  # [pairs]
    corrupted: np.ndarray  # [pairs]
    circuit: np.ndarray  # [circuits, pairs]

    def table(self, circuits: pl.DataFrame, pairs: pl.DataFrame) -> pl.DataFrame:
        """One row for each circuit and pair, after the columns that describe them."""
        rows = circuits.join(pairs, how="cross", maintain_order="left_right")
        clean, corrupted = (np.tile(values, len(circuits)) for values in self[:2])
        rows = rows.select(*pairs.columns, *circuits.columns)
        return rows.with_columns(clean=clean, corrupted=corrupted, circuit=self.circuit.ravel())


NO_RUNS = Runs(np.zeros(0), np.zeros(0), np.zeros((0, 0)))


def summed(runs: pl.DataFrame, pairs_per_case: int) -> pl.DataFrame:
    """Add up the values of each few rows in a row, and keep the other columns of the first."""
    values = runs["clean", "corrupted", "circuit"].to_numpy().reshape(-1, pairs_per_case, 3).sum(1)
    sums = dict(zip(Runs._fields, values.T, strict=True))
    return runs.gather_every(pairs_per_case).with_columns(**sums)
