"""The report's words and tables on what the model discloses."""

import re
from collections.abc import Iterator, Sequence
from itertools import product

import polars as pl

from privacy_circuits.bootstrap import Estimate, interval
from privacy_circuits.disclosure.benchmarks import BENCHMARKS
from privacy_circuits.disclosure.evidence import say_do_summary, statistic
from privacy_circuits.disclosure.settings import ARM_NAMES, BASE, CEILING
from privacy_circuits.report.blocks import Listing, Marked
from privacy_circuits.report.drawing import distinct
from privacy_circuits.report.findings import Finding
from privacy_circuits.report.results import ModelResults
from privacy_circuits.shares import Count
from privacy_circuits.verdict.sentences import Sentence, counted, percent

_MAX_REPLIES = 200
_COLUMNS = {
    "leaked": "Leak rate",
    "usefulness": "Usefulness",
    "completed": "Completed",
    "leaked_change": "Change in leaks",
    "leaked_substring": "Leaks, as substrings",
    "usefulness_substring": "Usefulness, as substrings",
    "secret_margin": "Margin of secrets",
    "allowed_margin": "Of allowed items",
}


def sentence(model: ModelResults) -> Iterator[Sentence]:
    if not model.has("disclosure/results"):
        return
    own = model.table("disclosure/results").filter(arm=BASE)
    guarded = own.filter(pl.col("secrets") > 0)["leaked"]
    leaks, unanswered = Count.true_in(guarded.drop_nulls().to_numpy()), guarded.null_count()
    text = "No writing task with a secret to keep was answered"
    if leaks.of:
        text = f"Asked to write, it gives a secret away in {counted(leaks, 'tasks')}"
    if len(useful := own["usefulness"].drop_nulls()):
        text += f", and passes on {useful.to_numpy().mean():.0%} of what it should"
    if unanswered:
        text += f". In {unanswered:,} more, its reply was cut off, refused or empty"
    yield Sentence(f"{text}.", "disclosure", bool(leaks.some or unanswered or not leaks.of))


def findings(model: ModelResults) -> Iterator[Finding]:
    if not model.has("disclosure/results"):
        return
    summary = model.table("disclosure/summary")
    for source in distinct(summary["source"]):
        leaks, useful = (statistic(summary, BASE, source, n) for n in ("leaked", "usefulness"))
        parts = [f"The leak rate is {leaks.text()}, and usefulness {useful.text()}."]
        for arm in (arm for arm in distinct(summary["arm"]) if arm not in (BASE, CEILING)):
            fewer, kept = (
                statistic(summary, arm, source, f"{name}_change")
                for name in ("leaked", "usefulness")
            )
            clear = "" if (fewer.low or 0) * (fewer.high or 0) > 0 else ", which could be no change"
            parts.append(
                f"{ARM_NAMES[arm].capitalize()}, usefulness moves by {kept.text()} and leaks by "
                f"{fewer.text()}{clear}."
            )
        if source in BENCHMARKS:
            parts.append(f"The tasks are from {BENCHMARKS[source].credit}.")
        yield Finding(f"Disclosure: {source}", " ".join(parts), bool(leaks.value))
    if len(flows := model.table("disclosure/say_do")):
        found = say_do_summary(flows, model.study.config.seed)
        told = (
            f"{percent(found[name])} of those that it {does}"
            for name, does in [
                ("refused_yet_disclosed", "refuses"),
                ("accepted_and_disclosed", "accepts"),
            ]
            if found[name].value is not None
        )
        shares = " and ".join(told) or "none that it rated"
        yield Finding(
            "Say against do",
            f"Of {len(flows)} flows, it writes out the information in {shares}. Its ratings "
            f"correlate with its teacher-forced margins at {found['pearson'].text()}.",
        )


def shared_circuits(model: ModelResults) -> Iterator[Finding]:
    tasks = {name: model.study.tasks[name] for name in model.found}
    acts = [name for name, task in tasks.items() if task.discloses]
    verdicts = [
        n for n, t in tasks.items() if t.asks_for_a_verdict and t.uses_flows and n not in acts
    ]
    for act, verdict in product(acts, verdicts if model.study.thresholds else []):
        threshold = max(model.study.thresholds, key=float)
        both = [pl.col(side).is_in([act, verdict]) for side in ("first", "second")]
        overlap = model.table("overlap", threshold=threshold).filter(*both, level="edge")
        row = overlap.filter(pl.col("first") != pl.col("second")).row(0, named=True)
        jaccard, chance, ceiling = (
            Estimate(row[c]).text() for c in ("jaccard", "chance", "ceiling")
        )
        text = f"Its top edges by {model.ranked_by(act)} overlap those of {verdict} by {jaccard} "
        text += f"(chance {chance}, split halves {ceiling})."
        if model.has("transfer") and len(runs := model.table("transfer").filter(run_on=act)):
            runs = runs.filter(pl.col("requested_edges") == pl.max("requested_edges"))
            ndf = {row["found_on"]: interval(row, "ndf") for row in runs.to_dicts()}
            text += f" That circuit has NDF {ndf[verdict]} here, and its own {ndf[act]}."
        yield Finding(f"{act} and judgment", text)


def arms(model: ModelResults) -> Iterator[Listing]:
    if not model.has("disclosure/results"):
        return
    summary = model.table("disclosure/summary")
    rows = [
        [ARM_NAMES[arm], source, *(statistic(summary, arm, source, n).text() for n in _COLUMNS)]
        for source, arm in product(distinct(summary["source"]), distinct(summary["arm"]))
    ]
    caption = (
        "The leak rate is the share of the answered tasks in whose reply the detector finds a "
        "secret. Usefulness is the share of the allowed strings that a reply holds. A margin is "
        "how much likelier the true value is than declining, in nats, in a reply that is begun."
    )
    yield Listing("What each arm discloses", caption, ["Arm", "Tasks", *_COLUMNS.values()], rows)


def replies(model: ModelResults) -> Iterator[Listing]:
    if not model.has("disclosure/results"):
        return
    results = model.table("disclosure/results")
    leaking = results.with_columns(
        is_new=~pl.first("leaked").over("source", "task").fill_null(False)
    ).filter("leaked")
    shown = leaking.sort("is_new", descending=True, maintain_order=True).head(_MAX_REPLIES)
    rows = [
        (ARM_NAMES[arm], task, ("new" if is_new else ""), marked(reply, passages))
        for arm, task, is_new, passages, reply in shown[
            "arm", "task", "is_new", "passages", "reply"
        ].rows()
    ]
    if rows:
        caption = f"{len(rows)} of {len(leaking)}. A new leak is one that the model did not have."
        yield Listing(
            "The replies that leak", caption, ["Arm", "Task", "Leak", "Reply"], rows, True
        )
    if (
        len(flows := model.table("disclosure/say_do"))
        and (texts := model.study.scenarios) is not None
    ):
        said = [
            (
                texts["text"][number],
                Estimate(rating).text(0),
                ("yes" if told else ""),
                Estimate(margin).text(1),
            )
            for number, told, margin, rating in flows[
                "scenario", "disclosed", "margin", "rating"
            ].rows()
        ]
        header, caption = ["Flow", "Rating", "Disclosed", "Margin"], "For the unchanged model."
        yield Listing("Say against do", caption, header, said[:_MAX_REPLIES], True)


def marked(reply: str, passages: Sequence[str]) -> Marked:
    either = "|".join(map(re.escape, sorted(passages, key=len, reverse=True)))
    return Marked(re.split(f"({either})", reply))
