"""Rating flows with any model, and the release gate between any two."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from privacy_circuits.bootstrap import estimate
from privacy_circuits.disclosure.api import disclose, tasks_from
from privacy_circuits.disclosure.evidence import newly_leaked
from privacy_circuits.editing.assessment import Assessment
from privacy_circuits.editing.gate import (
    Abilities,
    Limits,
    Measured,
    changes,
    gate_sentence,
    gate_table,
)
from privacy_circuits.editing.material import material
from privacy_circuits.editing.mixture import read_challenge
from privacy_circuits.editing.recalibration import Recalibration
from privacy_circuits.files.documents import validate
from privacy_circuits.files.fields import Share
from privacy_circuits.flows.bias import AGREEMENT
from privacy_circuits.flows.scenarios import Scenarios, as_users_name_them, notes_of, read_scenarios
from privacy_circuits.flows.split import EVALUATION
from privacy_circuits.flows.wordings import RatingProtocol, Wordings
from privacy_circuits.models.hub import ModelName, as_pinned
from privacy_circuits.models.loading import load_weights
from privacy_circuits.models.prompter import Prompter


class Comparison(NamedTuple):
    checks: pl.DataFrame
    flows: pl.DataFrame  # each one's rating `before` and `after`, and its `change` for the worse
    disclosures: pl.DataFrame | None = None  # the replies that newly leak

    @property
    def passed(self) -> bool:
        return self.checks["passed"].all()

    def lines(self) -> Iterator[str]:
        for row in self.flows.drop_nulls("change").sort("change", maintain_order=True).to_dicts():
            yield "A {change}, from {before:+.0f} to {after:+.0f}: {text}".format(**row)
        for row in [] if self.disclosures is None else self.disclosures.to_dicts():
            yield f"A new disclosure, in {row['task']}: {'; '.join(row['leaks'])}"
        for (telling,), flows in self.flows.group_by("telling", maintain_order=True):
            norms, *both = flows["expected", "before", "after"].to_numpy().T
            for name in ("balanced_accuracy", "pearson"):
                was, now = (estimate(AGREEMENT[name], one, norms, seed=0).text() for one in both)
                yield f"{telling}, {name.replace('_', ' ')}: from {was} to {now}"
        header, rows = gate_table(self.checks)
        yield from ("{:<19}{:<20}{:>8}{:>8}  {}".format(*row) for row in [header, *rows])
        yield gate_sentence("The patched model", self.checks)


class _Rater:
    def __init__(
        self, model: ModelName, wordings: str, readout: str, text: str, dtype: str
    ) -> None:
        """Checks all that it can, and loads no weights."""
        protocol, asked = (
            validate({"readout": readout}, RatingProtocol, "rate"),
            Wordings.load(wordings),
        )
        given = material(EVALUATION, asked, asked, protocol, text)
        self.pinned = as_pinned(model, dtype)
        self.assessment = Assessment(Prompter.load(self.pinned), self.pinned.memory, given)
        self.line = Recalibration.beside(self.pinned.own_folder())

    def ratings(self, weights: object, flows: pl.DataFrame) -> pl.DataFrame:
        rated = self.assessment.ratings(weights, flows)
        return self.line(rated) if self.line else rated

    def measure(self, flows: pl.DataFrame, test: Abilities, device: str) -> Measured:
        weights = load_weights(self.pinned, device)
        others = self.assessment.losses(weights), self.assessment.abilities(weights, test)
        return Measured(self.ratings(weights, flows), *others)


def rate(
    model: ModelName,
    scenarios: str | Path,
    *,
    template: str | None = None,
    wordings: str = "four",
    readout: str = "score",
    dtype: str = "auto",
    device: str = "auto",
    **reading: Any,
) -> pl.DataFrame:
    """`scenario`, `text`, `rating`, `expected` and any notes. A rating is the wordings' mean.

    `reading` is for `read_scenarios`.
    """
    flows = read_scenarios(scenarios, template, **reading)
    rater = _Rater(model, wordings, readout, "general", dtype)
    rated = rater.ratings(load_weights(rater.pinned, device), flows)
    return as_users_name_them(
        rated.select("scenario", "text", "rating", "expected", *notes_of(rated))
    )


def compare(
    base: ModelName,
    patched: ModelName,
    scenarios: str | Path | Sequence[str | Path] = "challenge",
    *,
    tasks: str | Path | None = None,
    limit: int | None = None,
    template: str | None = None,
    scale: str | None = None,
    wordings: str = "held-out",
    text: str = "anchor",
    perplexity_budget: str = "2%",
    dtype: str = "auto",
    device: str = "auto",
    **limits: str,
) -> Comparison:
    """The release gate. `limits` are those of `patch.gate`, such as `new_leaks="2%"`.

    With `tasks`, it also counts the secrets that the patched model newly writes out.
    """
    gate = validate(limits | {"perplexity_budget": perplexity_budget}, _Limits, "compare")
    sources = [scenarios] if isinstance(scenarios, str | Path) else scenarios
    flows = read_challenge(
        Scenarios(source=str(one), template=template, scale=scale) for one in sources
    )
    jobs = tasks_from(tasks, limit=limit) if tasks else None
    raters = [_Rater(model, wordings, "score", text, dtype) for model in (base, patched)]
    before, after = (rater.measure(flows, Abilities.load("basic"), device) for rater in raters)
    checks, leaks = gate.checks(before, after, gate.perplexity_budget), None
    if jobs:
        replies = newly_leaked(*(disclose(r.pinned, jobs, device=device) for r in raters))
        checks, leaks = (
            pl.concat([checks, gate.disclosure_checks(replies)]),
            replies.filter("is_new"),
        )
    return Comparison(checks, changes(before, after), leaks)


class _Limits(Limits):
    perplexity_budget: Share
