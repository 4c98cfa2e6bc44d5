"""Scenarios from settings, each a cross of its own values, with norms from rules on their roles."""

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from pydantic import ConfigDict, Field

from privacy_circuits.errors import UserError, suggest
from privacy_circuits.files.documents import Strict
from privacy_circuits.files.limits import MAX_ROWS
from privacy_circuits.files.sheets import Row, column_name
from privacy_circuits.files.text import fill, placeholders


class Rule(Strict):
    """A norm for some flows. Its other keys are parameters, each with the role it must have."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, str]
    expected: float = Field(ge=-100, le=100)


class Setting(Strict):
    """One cross of values. Its other keys are parameters, each with its values by their roles."""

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
            cells = policy_cells(self.policy, self.settings[name].template, roles, values)
            yield Row(f"{path}, {name}, {' / '.join(choice)}", {"setting": name, **cells})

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
        check_rules(self.policy, crosses.values(), path)


def policy_cells(
    policy: Sequence[Rule], template: str, roles: Mapping[str, str], values: Mapping[str, str]
) -> dict[str, str]:
    text = fill(template, values)
    fitting = (rule for rule in policy if rule.__pydantic_extra__.items() <= roles.items())
    return {column_name(parameter): value for parameter, value in values.items()} | {
        "text": text[:1].upper() + text[1:],
        "expected": next((str(rule.expected) for rule in fitting), ""),
    }


def check_rules(
    policy: Sequence[Rule], crosses: Iterable[Mapping[str, Iterable[str]]], path: Path
) -> None:
    known = [f"{p}: {role}" for cross in crosses for p in cross for role in cross[p]]
    for number, rule in enumerate(policy, 1):
        for wanted in (f"{p}: {role}" for p, role in rule.__pydantic_extra__.items()):
            if wanted not in known:
                hint = suggest(wanted, dict.fromkeys(known))
                raise UserError(f"{path}, rule {number}: no setting has '{wanted}'. {hint}")
