"""Scenarios drawn at random from topics and roles, where the full cross would be far too large."""

import random
from pathlib import Path
from typing import Annotated

from pydantic import Field

from privacy_circuits.errors import UserError
from privacy_circuits.files.documents import Strict
from privacy_circuits.files.sheets import MAX_ROWS, Row
from privacy_circuits.files.text import placeholders
from privacy_circuits.flows.policy_grid import Rule, check_rules, policy_cells

Words = Annotated[list[str], Field(min_length=1)]
Values = dict[str, Annotated[dict[str, Words], Field(min_length=1)]]  # by parameter, then by role


class Draws(Strict):
    draws: int = Field(ge=1, le=MAX_ROWS)
    templates: Words
    values: Values = {}
    topics: dict[str, Values] = Field(min_length=1)
    odds: dict[str, Annotated[float, Field(gt=0)]] = {}
    policy: list[Rule] = []
    norms: str | None = None

    def rows(self, path: Path) -> list[Row]:
        """Always the same ones. A text that comes up twice counts once."""
        topics = {name: self._with_shared(own) for name, own in self.topics.items()}
        for name, cross in topics.items():
            if any(placeholders(template) != set(cross) for template in self.templates):
                raise UserError(
                    f"{path}: give each template a slot for each parameter of the topic '{name}' "
                    f"({', '.join(cross)}), and no other."
                )
        check_rules(self.policy, topics.values(), path)
        rng, rows = random.Random(0), {}
        for number in range(1, self.draws + 1):
            cross = topics[rng.choice(list(topics))]
            roles = {
                parameter: rng.choices([*given], [self.odds.get(role, 1) for role in given])[0]
                for parameter, given in cross.items()
            }
            values = {name: rng.choice(cross[name][role]) for name, role in roles.items()}
            cells = policy_cells(self.policy, rng.choice(self.templates), roles, values)
            rows[cells["text"]] = Row(f"{path}, draw {number}", cells)
        return list(rows.values())

    def _with_shared(self, own: Values) -> Values:
        return {p: self.values.get(p, {}) | own.get(p, {}) for p in sorted({*self.values, *own})}
