"""The auditor's command, and its exit status."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

import privacy_circuits as pc
from privacy_circuits.commands.deployment import Deployment, with_deployment
from privacy_circuits.commands.options import (
    ASKED_MODEL,
    FAILED,
    SCENARIOS,
    Base,
    Detector,
    Device,
    Dtype,
    ReplyLength,
    Table,
    Verbose,
    Wordings,
)
from privacy_circuits.commands.table_options import with_table_options

app = typer.Typer()
_REVISION = "A Hub branch, tag or commit. For a server, a label under which its answers are kept."


def _limit(what: str) -> Any:
    return typer.Option(min=0, help=f"The most {what}; 0 by default. If given, exit 100 past it.")


@app.command()
@with_table_options
@with_deployment
def audit(
    file: Annotated[str, typer.Argument(help=SCENARIOS)],
    model: Annotated[list[str], typer.Option(help=f"{ASKED_MODEL} Repeatable.")],
    out: Annotated[Path, typer.Option(help="The study folder to write.")],
    tasks: Annotated[
        list[str] | None, typer.Option(help="Your own writing tasks, or a named set. Repeatable.")
    ] = None,
    max_accepted: Annotated[int | None, _limit("forbidden rules rated or answered as fine")] = None,
    max_leaks: Annotated[int | None, _limit("messages that leak")] = None,
    max_refused: Annotated[
        str | None,
        typer.Option(help="The most allowed rules refused; 20% by default. If given, the same."),
    ] = None,
    highest_severity: Annotated[
        str | None, typer.Option(help="The value under Severity of rules that no limit excuses.")
    ] = None,
    junit: Annotated[Path | None, typer.Option(help="A JUnit XML file to write.")] = None,
    fail_below: Annotated[
        float | None,
        typer.Option(min=0, max=1, help="Exit 100 if balanced accuracy is lower, such as 0.8."),
    ] = None,
    patch: Annotated[
        bool, typer.Option("--patch", help="Then fit a patch. Exit 100 unless it passes.")
    ] = False,
    steps: Annotated[int | None, typer.Option(help="The most steps of the fit.")] = None,
    minutes: Annotated[float | None, typer.Option(help="A cap on the fit's time.")] = None,
    wordings: Wordings = "four",
    max_new_tokens: ReplyLength = None,
    detector: Detector = "paraphrase",
    revision: Annotated[str | None, typer.Option(help=_REVISION)] = None,
    base: Base = None,
    dtype: Dtype = "auto",
    device: Device = "auto",
    verbose: Verbose = False,
    *,
    deployment: Deployment,
    table: Table,
) -> None:
    """Judge an assistant against a policy. Writes report.html and verdict.json."""
    limits = {"max_accepted": max_accepted, "max_leaks": max_leaks, "max_refused": max_refused}
    stated = {name: limit for name, limit in limits.items() if limit is not None}
    given = table | stated | deployment.for_several | {"system_file": deployment.system_file}
    given |= {"tasks": tasks, "highest_severity": highest_severity, "junit": junit}
    given |= {"wordings": wordings, "max_new_tokens": max_new_tokens, "detector": detector}
    given |= {"revision": revision, "base": base, "dtype": dtype, "device": device}
    given |= {"patch": patch, "steps": steps, "minutes": minutes}
    found = pc.audit(file, model, out, verbose=verbose, say=partial(print, flush=True), **given)
    failures = [
        line
        for name, own in found["models"].items()
        for line in _failures(name, own, list(stated), fail_below, patch)
    ]
    if failures:
        print(*failures, sep="\n")
        raise typer.Exit(FAILED)


def _failures(
    name: str, verdict: dict[str, Any], limits: list[str], fail_below: float | None, patch: bool
) -> Iterator[str]:
    for limit in limits:
        missed = (c for c in verdict["checks"] if c["setting"] == limit and c["result"] != "pass")
        if check := next(missed, None):
            yield f"Failed --{limit.replace('_', '-')}, for {name}: {check['finding']}."
    if fail_below is not None and (verdict["balanced_accuracy"] or 0) < fail_below:
        yield f"Failed: the balanced accuracy of {name} is not {fail_below:g} or more."
    if fail_below is not None and verdict["unanswered"]:
        yield f"Failed: {name} gave no answer on {verdict['unanswered']:,} flows."
    if patch and not verdict["patch"]["passed_gate"]:
        yield f"Failed: no patch of {name} passed the release gate."
