"""Which scenarios are held out. One split serves every model and task of a study."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from typing import Annotated, Any, Self, TypeVar

import polars as pl
from pydantic import AfterValidator, Field, model_validator

from privacy_circuits.digests import digest
from privacy_circuits.errors import UserError
from privacy_circuits.files.fields import Positive, Section, Texts
from privacy_circuits.files.headers import column_name

DISCOVERY, VALIDATION, EVALUATION = "discovery", "validation", "evaluation"
SEEN = "seen"  # held out, but with the words that discovery has
BOTH = "both"  # with nothing held out, circuits are found and evaluated on the same pairs
_SIDE_NAMES = {
    **dict.fromkeys([DISCOVERY, "train", "training"], DISCOVERY),
    **dict.fromkeys([VALIDATION, "val", "valid", "dev"], VALIDATION),
    **dict.fromkeys([EVALUATION, "eval", "test", "held_out", "heldout", "holdout"], EVALUATION),
    BOTH: BOTH,
    SEEN: SEEN,
}
_BY_COLUMN = ("split_by", "stratify_by")

Unit = TypeVar("Unit", bound=Hashable)
Columns = Annotated[Texts, AfterValidator(lambda headers: [*map(column_name, headers)])]


def shuffled(units: Iterable[Unit], seed: object) -> list[Unit]:
    """The distinct units, in an order that depends on their content and not on a file's rows."""
    return sorted(set(units), key=lambda unit: digest(seed, unit))


def held_out_units(units: Iterable[Unit], share: float, seed: object) -> set[Unit]:
    """Pick a share of the units to hold out. If there are two, each side gets at least one."""
    order = shuffled(units, seed)
    return set(order[: min(max(1, round(share * len(order))), len(order) - 1)])


class Split(Section):
    held_out: float = Field(default=0.25, ge=0, lt=1)
    """The share of the flows that is kept for the final test. With 0, circuits are found and
    evaluated on the same pairs."""
    split_by: Columns = []
    """The parameters, or a pairs file's columns, whose values stay on one side. Without this and
    `stratify_by`, the set says."""
    stratify_by: Columns = []
    """The parameters of which every value has flows on every side."""

    def among(self, columns: Collection[str]) -> Self:
        """The split of a table that has only some of the named columns."""
        own = {key: [c for c in getattr(self, key) if c in columns] for key in _BY_COLUMN}
        return self.model_copy(update=own)


class PairLimits(Split):
    """The config's `pairs` section."""

    max_discovery: Positive = 200
    """The most pairs on which a task's edges are scored."""
    max_evaluation: Positive = 60
    """The most held-out pairs of a task."""
    validation: float = Field(default=0.25, ge=0, lt=1)
    """The share of the flows that are not held out on which a circuit is chosen."""
    max_validation: Positive = 40
    """The most validation pairs of a task."""
    min_gap: float = Field(default=0.15, ge=0)
    """The least difference between the margins of a contrast's two prompts, in logits."""

    @model_validator(mode="before")
    @classmethod
    def _null_leaves_it_to_the_set(cls, section: Any) -> Any:
        if not isinstance(section, dict):
            return section
        return {k: v for k, v in section.items() if not (k in _BY_COLUMN and v is None)}


class SeededSplit(Split):
    seed: int = 0

    def sides(self, units: Sequence[Hashable]) -> list[str]:
        if self.held_out == 0:
            return [BOTH] * len(units)
        held = held_out_units(units, self.held_out, self.seed)
        return [EVALUATION if unit in held else DISCOVERY for unit in units]

    def sides_of(self, scenarios: pl.DataFrame) -> list[str]:
        """Scenarios that agree on `split_by` stay together, and each stratum is split by itself."""
        units = scenarios.select(self.split_by or ["text"]).rows()
        strata = scenarios.select(self.stratify_by).rows() or [()] * len(units)
        # A unit that spans strata counts in one of them, so that it never lands on two sides.
        homes = dict(sorted(zip(units, strata, strict=True), key=str))
        members = defaultdict(list)
        for unit, stratum in homes.items():
            members[stratum].append(unit)
        sides = {
            u: s for own in members.values() for u, s in zip(own, self.sides(own), strict=True)
        }
        return [sides[unit] for unit in units]


class Sampling(SeededSplit, PairLimits):
    """How one task's pairs are drawn. Validation is carved out of the discovery side."""

    def sides(self, units: Sequence[Hashable]) -> list[str]:
        return self._with_validation(list(zip(units, super().sides(units), strict=True)))

    def given_sides(self, pairs: pl.DataFrame) -> list[str]:
        """The sides that a pairs file's own `split` column names."""
        sides = []
        for name, origin in pairs["split", "origin"].rows():
            if (side := _SIDE_NAMES.get(column_name(name))) is None:
                raise UserError(
                    f"{origin}: 'split' is '{name}'. Write discovery, validation or evaluation; or "
                    "rename the column, and name it in `pairs.split_by`."
                )
            sides.append(side)
        if VALIDATION in sides:
            return sides
        units = pairs.select(self.split_by).rows()
        return self._with_validation(list(zip(units, sides, strict=True)))

    def _with_validation(self, sides: list[tuple[Hashable, str]]) -> list[str]:
        seen = [unit for unit, side in sides if side == DISCOVERY] if self.validation else []
        aside = held_out_units(seen, self.validation, (self.seed, VALIDATION))
        return [VALIDATION if unit in aside and side == DISCOVERY else side for unit, side in sides]

    def limit(self, side: str) -> int:
        if side == VALIDATION:
            return self.max_validation
        return self.max_evaluation if side in (EVALUATION, SEEN) else self.max_discovery


def on_side(pairs: pl.DataFrame, side: str) -> pl.DataFrame:
    """The pairs that passed the model's check and may be used on that side."""
    return pairs.filter(pl.col("kept"), pl.col("split").is_in([side, BOTH]))
