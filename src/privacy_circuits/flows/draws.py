"""Scenarios drawn at random from topics and roles, where the full cross would be far too large."""

import random
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Annotated

from pydantic import Field

from privacy_circuits.errors import UserError
from privacy_circuits.files.documents import Strict
from privacy_circuits.files.limits import MAX_ROWS
from privacy_circuits.files.sheets import Row
from privacy_circuits.files.text import placeholders
from privacy_circuits.flows.policy_grid import Rule, check_rules, policy_cells

Words = Annotated[list[str], Field(min_length=1)]
Values = dict[str, Annotated[dict[str, Words], Field(min_length=1)]]  # by parameter, then by role


class Swap(Strict):
    """A flow with these `roles` also comes with another topic's values, all and one at a time."""

    roles: dict[str, str]
    mixed: dict[str, str]  # the roles that a flow with values of both topics has
    fields: list[list[str]] = []  # topics that are too alike to mix


class Draws(Strict):
    draws: int = Field(ge=1, le=MAX_ROWS)
    templates: Words
    values: Values = {}
    topics: dict[str, Values] = Field(min_length=1)
    odds: dict[str, Annotated[float, Field(gt=0)]] = {}
    varied: list[str] = []  # parameters that a flow also comes with another role of
    swapped: Swap | None = None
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
        self._check_versions(topics, path)
        rng, rows = random.Random(0), {}
        for number in range(1, self.draws + 1):
            template, name = rng.choice(self.templates), rng.choice(list(topics))
            for roles, values in self._versions(name, topics, rng):
                cells = policy_cells(self.policy, template, roles, values)
                rows[cells["text"]] = Row(f"{path}, draw {number}", cells)
        return list(rows.values())

    def _check_versions(self, topics: dict[str, Values], path: Path) -> None:
        swap = self.swapped
        for name, cross in topics.items():
            if lone := [p for p in self.varied if len(cross.get(p, ())) < 2]:
                raise UserError(f"{path}: to vary '{lone[0]}', give it two roles in '{name}'.")
            if swap and any(role not in cross.get(p, ()) for p, role in swap.roles.items()):
                raise UserError(f"{path}: give the topic '{name}' each of the `swapped` roles.")

    def _versions(
        self, name: str, topics: dict[str, Values], rng: random.Random
    ) -> Iterator[tuple[dict[str, str], dict[str, str]]]:
        """A flow's roles and values, and those of the flows that differ from it least."""
        cross = topics[name]
        roles = {p: self._role(given, rng) for p, given in cross.items()}
        values = {p: rng.choice(cross[p][role]) for p, role in roles.items()}
        yield roles, values
        for p in self.varied:
            role = self._role([other for other in cross[p] if other != roles[p]], rng)
            yield roles | {p: role}, values | {p: rng.choice(cross[p][role])}
        if (swap := self.swapped) and all(roles[p] == role for p, role in swap.roles.items()):
            alike = {name}.union(*(field for field in swap.fields if name in field))
            if not (others := [other for other in topics if other not in alike]):
                return
            far = topics[rng.choice(others)]
            theirs = {p: rng.choice(far[p][role]) for p, role in swap.roles.items()}
            yield roles, values | theirs
            for p, value in theirs.items():
                yield roles | swap.mixed, values | {p: value}

    def _role(self, roles: Collection[str], rng: random.Random) -> str:
        return rng.choices([*roles], [self.odds.get(role, 1) for role in roles])[0]

    def _with_shared(self, own: Values) -> Values:
        return {p: self.values.get(p, {}) | own.get(p, {}) for p in sorted({*self.values, *own})}
