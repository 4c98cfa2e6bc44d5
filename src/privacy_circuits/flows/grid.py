"""Scenarios from YAML: every combination of the parameters' values, or a plain list."""

import itertools
import math
from pathlib import Path
from typing import Any

from pydantic import Field, field_validator

from privacy_circuits.errors import UserError
from privacy_circuits.files.documents import Strict
from privacy_circuits.files.headers import column_name
from privacy_circuits.files.limits import MAX_ROWS
from privacy_circuits.files.sheets import Row


class FlowList(Strict):
    flows: list[tuple[str, str]] = Field(min_length=1)  # a norm and a text
    norms: str | None = None

    def rows(self, path: Path) -> list[Row]:
        return [
            Row(f"{path}, flow {number}", {"text": text, "expected": norm})
            for number, (norm, text) in enumerate(self.flows, 1)
        ]


class Grid(Strict):
    template: str
    parameters: dict[str, dict[str, float | None]] = Field(min_length=1)
    norms: str | None = None

    @field_validator("parameters", mode="before")
    @classmethod
    def _lists_have_no_norms(cls, parameters: Any) -> Any:
        if not isinstance(parameters, dict):
            return parameters
        for name, values in parameters.items():
            if not values or not all(isinstance(value, str) for value in values):
                raise ValueError(f"give '{name}' a list of values, with a number for all or none")
        return {
            column_name(name): dict.fromkeys(values) if isinstance(values, list) else values
            for name, values in parameters.items()
        }

    def rows(self, path: Path) -> list[Row]:
        if (size := math.prod(map(len, self.parameters.values()))) > MAX_ROWS:
            raise UserError(
                f"{path} makes {size:,} scenarios. Use values for {MAX_ROWS:,} at most."
            )
        rows = []
        for choice in itertools.product(*(values.items() for values in self.parameters.values())):
            values, shares = zip(*choice, strict=True)
            cells = dict(zip(self.parameters, values, strict=True))
            if given := [share for share in shares if share is not None]:
                cells["expected"] = str(max(-100.0, min(100.0, sum(given))))
            rows.append(Row(f"{path}, {' / '.join(values)}", cells))
        return rows
