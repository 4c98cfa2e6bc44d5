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
        return (
            circuits.join(pairs, how="cross", maintain_order="left_right")
            .select(*pairs.columns, *circuits.columns)
            .with_columns(
                clean=np.tile(self.clean, len(circuits)),
                corrupted=np.tile(self.corrupted, len(circuits)),
                circuit=self.circuit.ravel(),
            )
        )


NO_RUNS = Runs(np.zeros(0), np.zeros(0), np.zeros((0, 0)))
