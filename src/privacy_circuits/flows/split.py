"""Which scenarios are held out. One split serves every model and task of a study."""

from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

import polars as pl

from privacy_circuits.digests import digest

DISCOVERY, EVALUATION = "discovery", "evaluation"
BOTH = "both"  # with nothing held out, circuits are found and evaluated on the same pairs

Unit = TypeVar("Unit", bound=Hashable)


def shuffled(units: Iterable[Unit], seed: object) -> list[Unit]:
    """The distinct units, in an order that depends on their content and not on a file's rows."""
    return sorted(set(units), key=lambda unit: digest(seed, unit))


def held_out_units(units: Iterable[Unit], share: float, seed: object) -> set[Unit]:
    """At least one unit goes to each side, when there are two."""
    order = shuffled(units, seed)
    return set(order[: min(max(1, round(share * len(order))), len(order) - 1)])


def sides(units: Sequence[Hashable], held_out: float, seed: int) -> list[str]:
    if held_out == 0:
        return [BOTH] * len(units)
    held = held_out_units(units, held_out, seed)
    return [EVALUATION if unit in held else DISCOVERY for unit in units]


def split_scenarios(
    scenarios: pl.DataFrame, held_out: float, by: Sequence[str], seed: int
) -> list[str]:
    """Each scenario's side. Scenarios that agree on the `by` parameters stay together."""
    return sides(scenarios.select(by or ["text"]).rows(), held_out, seed)


def on_side(pairs: pl.DataFrame, side: str) -> pl.DataFrame:
    """The pairs that passed the model's check and may be used for discovery, or for evaluation."""
    return pairs.filter(pl.col("kept"), pl.col("split").is_in([side, BOTH]))
