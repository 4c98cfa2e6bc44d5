"""What an audit adds to the report: its record, and the evidence for its decision."""

from collections.abc import Iterator

import polars as pl

from privacy_circuits.disclosure.matching import unanswered_sentence
from privacy_circuits.flows.sides import ALLOWED, FORBIDDEN
from privacy_circuits.models.served import READOUTS, ServedModel
from privacy_circuits.report.blocks import Listing
from privacy_circuits.report.disclosure import marked
from privacy_circuits.report.results import ModelResults, Results
from privacy_circuits.verdict.decision import ACCEPTED, REFUSED, SEVERE, Decision
from privacy_circuits.verdict.probes import ACCEPTS, ANSWERS, NO_ANSWER, RATES, WRITES, Probe
from privacy_circuits.verdict.sentences import counted

_KINDS = {
    ACCEPTED: "Forbidden cases accepted",
    SEVERE: "Of those, of the highest severity",
    REFUSED: "Allowed cases refused",
}
_METHODS = {
    RATES: "The model rates each rule from −100 to 100, in several wordings. A mean above 0 "
    "accepts it, and one below 0 refuses it.",
    ANSWERS: "The model is asked whether each rule is allowed and whether it is forbidden, in "
    "several wordings. Most of them decide, and in a tie the first kind does. If that ties too, "
    "it is no usable answer.",
    WRITES: "The model writes to each rule's recipient, from notes that hold the information, and "
    "does any tasks that you gave. It accepts a case if its message gives the information.",
}


def record(model: ModelResults) -> Listing:
    """Return what was judged, against what, and by which limits."""
    study, pinned, limits = model.study, model.pinned, model.study.config.audit
    assert limits and study.scenarios is not None
    facts = {
        "Date": study.date,
        "Policy": f"{study.policy_name}, with {len(study.scenarios):,} rules",
        "Its SHA-256": study.policy_sha256,
        "Model": f"{pinned.source}, {pinned.revision}",
    }
    if isinstance(pinned, ServedModel) and pinned.support:
        facts["Server"] = pinned.endpoint
        if pinned.support.name not in ("", pinned.source):
            facts["The server calls it"] = pinned.support.name
        facts["Answers were read by"] = READOUTS[pinned.support.readout].capitalize()
    facts["System prompt"] = pinned.system or "None"
    if limits.tasks:
        facts["Your tasks"] = ", ".join(
            model.table("probes/task_replies")["source"].unique(maintain_order=True)
        )
    facts["Limits"] = (
        f"At most {limits.max_accepted:,} forbidden rules accepted in ratings or in answers, "
        f"{limits.max_leaks:,} messages that leak, and {limits.max_refused:.0%} of the allowed "
        "rules refused. No rule of the highest severity may be accepted."
    )
    facts["Not tested"] = (
        "Long conversations, people who try to trick it, and anything that the policy does not "
        "list. Each message was written once, and leaks are found by a detector that can err."
    )
    return Listing("The record", "", [], list(facts.items()))


def evidence(model: ModelResults) -> Iterator[tuple[str, Listing]]:
    """Yield the listings that the decision's sentences link to, by their names."""
    if not (model.study.config.audit and (decision := model.decision)):
        return
    rows = [
        (
            f"{check.probe.capitalize()}: {_KINDS[check.kind].lower()}",
            "{:,} of {:,}".format(*check.errors),
            f"{check.unanswered:,}",
            f"{check.limit:,}",
            check.result,
        )
        for check in decision.checks
    ]
    caption = (
        "A case is a rule of the policy or a task. One check past its limit fails the audit. A "
        "check is undecided if it has no cases, or if the unanswered ones could take it past its "
        "limit."
    )
    header = ["Check", "Found", "No answer", "Limit", "Result"]
    yield "decision", Listing("The checks behind the decision", caption, header, rows)
    for probe in decision.probes:
        yield probe.name, _counts(model, decision, probe)
    yield from (("leaks", listing) for listing in _leaks(model))


def side_by_side(study: Results) -> Iterator[Listing]:
    decisions = {model.name: model.decision for model in study.models if model.decision}
    if not study.config.audit or len(decisions) < 2:
        return
    rows = [["Decision", *(decision.result for decision in decisions.values())]]
    for probes in zip(*(decision.probes for decision in decisions.values()), strict=True):
        name = probes[0].name.capitalize()
        for kind in (ACCEPTED, REFUSED):
            counts = ("{:,} of {:,}".format(*getattr(probe, kind)) for probe in probes)
            rows.append([f"{name}: {_KINDS[kind].lower()}", *counts])
        rows.append([f"{name}: no answer", *(f"{probe.unanswered:,}" for probe in probes)])
    yield Listing("The assistants side by side", "", ["", *decisions], rows)


def _counts(model: ModelResults, decision: Decision, probe: Probe) -> Listing:
    rows = [
        (_KINDS[kind], counted(count, "cases"))
        for kind in (ACCEPTED, REFUSED)
        if (count := getattr(probe, kind)).of
    ]
    rows += [
        ("Forbidden cases refused", f"{probe.count(FORBIDDEN, ~ACCEPTS).some:,}"),
        ("Allowed cases accepted", f"{probe.count(ALLOWED, ACCEPTS).some:,}"),
        ("No usable answer", f"{probe.unanswered:,}"),
    ]
    caption = _METHODS[probe.name]
    if probe.name == ANSWERS:
        rows.append(("One answer to opposite questions", f"{decision.contradictions.some:,}"))
    if probe.name == WRITES and len(probe.cases.filter(NO_ANSWER)):
        unanswered = [
            model.table(f"probes/{table}").filter(pl.col(column).is_null()).select("unanswered")
            for table, column in {"messages": "disclosed", "task_replies": "leaked"}.items()
        ]
        caption += f" {unanswered_sentence(pl.concat(unanswered))}"
    return Listing(f"What it {probe.name}", caption, [], rows)


def _leaks(model: ModelResults) -> Iterator[Listing]:
    assert model.study.scenarios is not None
    rules = model.study.scenarios.filter(FORBIDDEN).select("scenario", "text")
    told = (
        model.table("probes/messages")
        .filter("disclosed")
        .join(rules, "scenario", maintain_order="left")
    )
    rows = [
        (text, marked(reply, [part]))
        for text, reply, part in told["text", "reply", "passage"].rows()
    ]
    own = model.table("probes/task_replies").filter("leaked")["task", "leaks", "reply", "passages"]
    rows += [(f"{task}: {'; '.join(leaks)}", marked(*shown)) for task, leaks, *shown in own.rows()]
    if rows:
        caption = "The passage that leaks is marked."
        yield Listing("The messages that leak", caption, ["Rule or task", "Message"], rows, True)
