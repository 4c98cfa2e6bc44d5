"""The tables of an explained prompt."""

from typing import Any, NamedTuple, Self

import polars as pl

from privacy_circuits.circuits.graph import EDGE_COLUMNS
from privacy_circuits.queries.strategies import FITTED

FIT, VALIDATE, TEST = "fit", "validation", "test"  # what a corruption is used for
HEAD, NEURON, SWITCHED_OFF, RANDOM = "head", "neuron", "switched off", "random"
_SIZED = {"strategy": str, "requested_edges": int}
_VALUES = ["clean", "corrupted", "circuit", "ndf", "validation_ndf", "other_ndf"]
_WORDS: dict[str, Any] = dict.fromkeys(["responds_to", "promotes"], pl.List(pl.String))
SCHEMAS = {
    "runs": pl.Schema(
        _SIZED | {"edges": int, "candidate": int} | dict.fromkeys(_VALUES, float) | {"chosen": bool}
    ),
    "edges": pl.Schema(_SIZED | dict.fromkeys(EDGE_COLUMNS, str) | {"score": float}),
    "corruptions": pl.Schema(
        dict.fromkeys(["part", "phrase", "replacement", "answer", "foil", "role"], str)
        | dict.fromkeys(["clean", "corrupted"], float)
    ),
    "path": pl.Schema(
        dict.fromkeys(["kind", "unit", "reads", "writes"], str) | {"share": float} | _WORDS
    ),
}


class Found(NamedTuple):
    runs: pl.DataFrame  # each strategy at each size
    edges: pl.DataFrame  # of the fitted, the best and the worst circuits, by falling |score|
    corruptions: pl.DataFrame  # all that were tried. Those that were used have a `role`.
    path: pl.DataFrame  # the heads and neurons that carry the answer, and the check on the latter

    @classmethod
    def of(cls, **rows: Any) -> Self:
        """Build the tables from their rows. One that is not given is empty."""
        tables = (pl.DataFrame(rows.get(n, []), SCHEMAS[n], orient="row") for n in cls._fields)
        return cls(*(table.fill_nan(None) for table in tables))

    def numbered(self, query: int) -> Self:
        number = pl.lit(query, pl.Int64).alias("query")
        return type(self)(*(table.select(number, pl.all()) for table in self))

    def of_query(self, query: int) -> Self:
        return type(self)(*(table.filter(query=query) for table in self))

    @property
    def chosen(self) -> dict[str, Any] | None:
        """The run of the fitted circuit at its chosen size, if there is one."""
        return next(self.runs.filter("chosen", strategy=FITTED).iter_rows(named=True), None)
