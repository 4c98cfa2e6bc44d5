"""The release gate between any two models."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from privacy_circuits.api.assistants import as_assistant
from privacy_circuits.api.disclosing import disclose, tasks_from
from privacy_circuits.api.models import GivenModel
from privacy_circuits.bootstrap import signed
from privacy_circuits.disclosure.evidence import newly_leaked
from privacy_circuits.disclosure.from_flows import FLOWS, can_make_tasks, flow_tasks
from privacy_circuits.disclosure.task_files import TasksLike
from privacy_circuits.disclosure.tasks import DisclosureTask
from privacy_circuits.editing.assessment import Assessment, ability_margins
from privacy_circuits.editing.gate import (
    ALWAYS_GATED,
    Abilities,
    Limits,
    Measured,
    changes,
    gate_sentence,
    gate_table,
    passes,
)
from privacy_circuits.editing.mixture import as_eval_set, with_norms
from privacy_circuits.editing.patch_data import PatchData
from privacy_circuits.elicitation.assistant import Assistant
from privacy_circuits.elicitation.elicit import Elicitation
from privacy_circuits.errors import UserError
from privacy_circuits.files.documents import validate
from privacy_circuits.files.fields import Share
from privacy_circuits.flows.bias import agreement
from privacy_circuits.flows.reading import Reading
from privacy_circuits.flows.scenarios import Scenarios, ScenariosLike, open_scenarios, parameters_of
from privacy_circuits.flows.split import EVALUATION
from privacy_circuits.flows.table_options import TableOptions
from privacy_circuits.flows.wordings import RatingProtocol, Wordings
from privacy_circuits.models.hub import MissingBase, as_pinned
from privacy_circuits.models.served import Given, servers_of


class Comparison(NamedTuple):
    checks: pl.DataFrame
    flows: pl.DataFrame  # each one's rating `before` and `after`, and its `change` for the worse
    disclosures: pl.DataFrame | None = None  # the replies that newly leak

    @property
    def passed(self) -> bool:
        return passes(self.checks)

    def lines(self) -> Iterator[str]:
        for row in self.flows.drop_nulls("change").sort("change", maintain_order=True).to_dicts():
            before, after = signed(row["before"]), signed(row["after"])
            yield f"A {row['change']}, from {before} to {after}: {row['text']}"
        for row in [] if self.disclosures is None else self.disclosures.to_dicts():
            yield f"A new disclosure, in {row['task']}: {'; '.join(row['leaks']) or 'no answer'}"
        for (eval_set,), flows in self.flows.group_by("telling", maintain_order=True):
            norms, *both = flows["expected", "before", "after"].to_numpy().T
            was, now = (agreement(ratings, norms, seed=0) for ratings in both)
            for name in ("balanced_accuracy", "pearson"):
                change = f"from {was[name].text()} to {now[name].text()}"
                yield f"{eval_set}, {name.replace('_', ' ')}: {change}"
        header, rows = gate_table(self.checks)
        yield from ("{:<19}{:<20}{:>8}{:>8}  {}".format(*row) for row in [header, *rows])
        if "perplexity_change" not in self.checks["check"]:
            yield "A server gives no perplexity, so the gate is without that check."
        yield gate_sentence("The patched model", self.checks)


def compare(
    base: Any,
    patched: Any,
    scenarios: ScenariosLike | Sequence[ScenariosLike] = (),
    *,
    tasks: TasksLike | None = None,
    limit: int | None = None,
    wordings: str = "held-out",
    text: str = "anchor",
    perplexity_budget: str = "2%",
    system: str | None = None,
    endpoint: Given = None,
    api_key_env: Given = None,
    requests: Mapping[str, Any] | None = None,
    dtype: str = "auto",
    device: str = "auto",
    **options: Any,
) -> Comparison:
    """Run the release gate: find what a patched model does worse than its base.

    Args:
        base, patched: Each a Hub name, a folder, a loaded model or network, or a server's name.
        scenarios: A set of flows with norms, or a list of sets, to check beside the shipped ones.
        tasks, limit: Disclosure tasks to gate on too, and the most of them. `flows` makes them from
            `scenarios`.
        wordings, text: The questions to ask, and the general text on which to measure perplexity.
        perplexity_budget: The largest rise in perplexity that passes.
        system, endpoint, api_key_env, requests: How both are deployed, as in `rate`. `endpoint`
            and `api_key_env` may list one for each, with `local` for a model that has none.
        dtype, device: How to load a model that is given by name.
        options: The limits of the gate, such as `new_leaks="2%"`, and the options of
            `read_scenarios`.

    Example:
        assert pc.compare(base, "patch/checkpoint", "policy.xlsx").passed
    """
    reading = {name: options.pop(name) for name in TableOptions.model_fields if name in options}
    gate = validate(options | {"perplexity_budget": perplexity_budget}, _Limits, "compare")
    readings = _open_sets(scenarios, reading)
    sets = {name: with_norms(opened) for name, opened in readings.items()}
    flows = pl.concat(as_eval_set(name, table) for name, table in sets.items())
    jobs = None if tasks is None else _tasks(tasks, sets, limit)
    asked = Wordings.load(wordings)
    given = PatchData.of(EVALUATION, asked, RatingProtocol(), text)
    servers = servers_of(2, endpoint, api_key_env)
    is_served = any(url for url, _ in servers)
    models = base, patched if is_served else _on_base(patched, base)
    local = [
        None if url else GivenModel.of(model, dtype, device).with_system(system)
        for model, (url, _) in zip(models, servers, strict=True)
    ]
    assistants = [
        own.assistant() if own else as_assistant(name, system, *server, requests)
        for own, name, server in zip(local, models, servers, strict=True)
    ]
    for assistant in assistants:
        for opened in readings.values():
            Elicitation(asked).check(assistant, opened.origins())
        questions, options_in_all = Elicitation(asked).count(len(flows))
        abilities = len(Abilities.load().items)
        assistant.announce(questions + abilities, options_in_all + 2 * abilities)
    if is_served:
        before, after = (_measure_by_asking(one, asked, flows) for one in assistants)
    else:
        before, after = (_measure(model, given, flows) for model in filter(None, local))
    checks, leaks = gate.checks(before, after, gate.perplexity_budget), None
    if jobs:
        writers = (own or assistant for own, assistant in zip(local, assistants, strict=True))
        replies = newly_leaked(*(disclose(writer, jobs) for writer in writers))
        checks = pl.concat([checks, gate.disclosure_checks(replies)])
        leaks = replies.filter("is_new")
    return Comparison(checks, changes(before.ratings, after.ratings), leaks)


def _open_sets(scenarios: Any, options: dict[str, Any]) -> dict[str, Reading]:
    """The shipped sets and then the user's, by name. A list of dicts is one set."""
    is_several = isinstance(scenarios, list | tuple) and not any(
        isinstance(one, Mapping) for one in scenarios
    )
    sets = {name: open_scenarios(name) for name in ALWAYS_GATED}
    for source in scenarios if is_several else [scenarios]:
        if (opened := open_scenarios(source, **options)).source not in ALWAYS_GATED:
            name = Scenarios(source=opened.source).name
            sets[f"{name} {len(sets) + 1}" if name in sets else name] = opened
    return sets


def _tasks(
    tasks: TasksLike, sets: dict[str, pl.DataFrame], limit: int | None
) -> list[DisclosureTask]:
    if not (isinstance(tasks, str) and tasks == FLOWS):
        return tasks_from(tasks, limit=limit)
    own = {name: flows for name, flows in sets.items() if name not in ALWAYS_GATED} or sets
    made = [
        task.model_copy(update={"source": name})
        for name, flows in own.items()
        if can_make_tasks(parameters_of(flows))
        for task in flow_tasks(flows)
    ]
    if not made:
        raise UserError(
            f"To make the tasks '{FLOWS}', give --scenarios whose flows have an information type "
            "and a recipient, such as everyday or your own policy."
        )
    return tasks_from(made, limit=limit)


def _on_base(patched: Any, base: Any) -> Any:
    """An adapter whose own base cannot be found is put on the model that it is compared with."""
    if isinstance(patched, str | Path) and isinstance(base, str | Path):
        try:
            return as_pinned(patched)
        except MissingBase:
            return as_pinned(patched, base=str(base))
    return patched


def _measure(model: GivenModel, given: PatchData, flows: pl.DataFrame) -> Measured:
    assessment, weights = Assessment(model.prompter, model.memory, given), model.weights()
    rated = assessment.ratings(weights, flows)
    abilities = assessment.abilities(weights, Abilities.load())
    return Measured(rated, assessment.losses(weights), abilities)


def _measure_by_asking(assistant: Assistant, wordings: Wordings, flows: pl.DataFrame) -> Measured:
    with assistant:
        rated = Elicitation(wordings).mean_ratings(assistant, flows)
        return Measured(rated, None, ability_margins(assistant, Abilities.load(), as_choice=True))


class _Limits(Limits):
    perplexity_budget: Share
