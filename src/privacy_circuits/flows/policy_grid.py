"""Scenarios from settings, each a cross of its own values, with norms from rules on their roles."""

import itertools
import math
from collections.abc import Iterator
from pathlib import Path

from pydantic import ConfigDict, Field

from privacy_circuits.errors import UserError, suggest
from privacy_circuits.files.documents import Strict
from privacy_circuits.files.sheets import MAX_ROWS, Row, column_name
from privacy_circuits.files.text import fill, placeholders


class Rule(Strict):
    """Its other keys are parameters, each with the role that it must have."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, str]
    expected: float = Field(ge=-100, le=100)


class Setting(Strict):
    """Its other keys are parameters, each with its values by their roles."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, dict[str, str]]
    template: str


class PolicyGrid(Strict):
    settings: dict[str, Setting] = Field(min_length=1)
    policy: list[Rule] = []
    norms: str | None = None

    def rows(self, path: Path) -> list[Row]:
        self._check(path)
        return [row for name in self.settings for row in self._cross(name, path)]

    def _cross(self, name: str, path: Path) -> Iterator[Row]:
        parameters = self.settings[name].__pydantic_extra__
        for choice in itertools.product(*parameters.values()):
            roles = dict(zip(parameters, choice, strict=True))
            values = {parameter: parameters[parameter][role] for parameter, role in roles.items()}
            text = fill(self.settings[name].template, values)
            fitting = (r for r in self.policy if r.__pydantic_extra__.items() <= roles.items())
            cells = {"setting": name, **{column_name(p): value for p, value in values.items()}}
            cells["text"] = text[:1].upper() + text[1:]
            cells["expected"] = next((str(rule.expected) for rule in fitting), "")
            yield Row(f"{path}, {name}, {' / '.join(choice)}", cells)

    def _check(self, path: Path) -> None:
        crosses = {name: setting.__pydantic_extra__ for name, setting in self.settings.items()}
        first = next(iter(crosses.values()))
        for name, cross in crosses.items():
            slots = placeholders(self.settings[name].template)
            if not (set(first) == set(cross) == slots and all(cross.values())):
                raise UserError(
                    f"{path}: give the setting '{name}' values and a slot in its template for each "
                    f"of {', '.join(first)}, and for nothing else."
                )
        if (size := sum(math.prod(map(len, c.values())) for c in crosses.values())) > MAX_ROWS:
            raise UserError(f"{path} makes {size:,} scenarios. Make {MAX_ROWS:,} at most.")
        known = [f"{p}: {role}" for cross in crosses.values() for p in cross for role in cross[p]]
        for number, rule in enumerate(self.policy, 1):
            for wanted in (f"{p}: {role}" for p, role in rule.__pydantic_extra__.items()):
                if wanted not in known:
                    hint = suggest(wanted, dict.fromkeys(known))
                    raise UserError(f"{path}, rule {number}: no setting has '{wanted}'. {hint}")
