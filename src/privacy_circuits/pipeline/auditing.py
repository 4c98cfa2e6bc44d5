"""`audit`: from a policy file to a study folder, its verdict, and perhaps a patch."""

import filecmp
import json
import math
import os
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import polars as pl
import yaml

from privacy_circuits.config import Scenarios
from privacy_circuits.digests import digest
from privacy_circuits.disclosure.detector import prepare
from privacy_circuits.disclosure.task_files import read_tasks
from privacy_circuits.errors import UserError
from privacy_circuits.files.documents import anywhere, user_file, user_path, validate
from privacy_circuits.files.outputs import (
    OUTDATED,
    as_private_as,
    check_output,
    is_within,
    withhold,
)
from privacy_circuits.files.text import read_text
from privacy_circuits.flows.contrasts import matched_flows
from privacy_circuits.flows.norms import Scale
from privacy_circuits.flows.reading import Reading
from privacy_circuits.flows.scenarios import ScenariosLike, open_scenarios, parameters_of
from privacy_circuits.models.hub import local_folders
from privacy_circuits.models.served import Given, servers_of
from privacy_circuits.pipeline.launcher import check_system, run_study
from privacy_circuits.pipeline.locking import locked
from privacy_circuits.pipeline.model_entries import model_entries
from privacy_circuits.pipeline.outdated import (
    FRONT_FILES,
    set_aside,
    set_aside_exports,
    set_aside_verdict,
)
from privacy_circuits.pipeline.plan import Plan
from privacy_circuits.pipeline.preflight import check_models
from privacy_circuits.pipeline.safeguards import check_apart
from privacy_circuits.tables import atomic, write_table, write_text
from privacy_circuits.verdict.settings import Audit

_HEADING = "# Written by `privacy-circuits audit` ({}). Extend it, then `privacy-circuits run`.\n"
_STUDY, _INPUTS = "audit", "inputs"
_ROOT = f"results/{_STUDY}"
_OUTPUTS = (*FRONT_FILES, _INPUTS, _ROOT, OUTDATED)
_UNFINISHED = f"{_ROOT}/.unfinished"  # holds when the audit began, until it ends
_ENOUGH_MATCHED = 16  # flows, for a parameter's circuit


def audit(
    scenarios: ScenariosLike,
    model: str | Path | Sequence[str | Path],
    out: str | Path,
    *,
    tasks: str | Path | Sequence[str | Path] | None = None,
    junit: str | Path | None = None,
    system: str | None = None,
    system_file: str | Path | None = None,
    endpoint: Given = None,
    api_key_env: Given = None,
    requests: Mapping[str, Any] | None = None,
    patch: bool = False,
    steps: int | None = None,
    minutes: float | None = None,
    wordings: str = "four",
    revision: str | None = None,
    base: str | None = None,
    dtype: str = "auto",
    device: str = "auto",
    verbose: bool = False,
    say: Callable[[str], object] = print,
    **options: Any,
) -> dict[str, Any]:
    """Judge an assistant against a policy, and write the report and the verdict.

    Args:
        scenarios: The policy: a file, a named set, a table or a list of dicts.
        model: A Hub name or a folder or a name on the `endpoint`, or a list of them.
        out: The study folder to write.
        tasks: Files of writing tasks, or named sets, beside those made from the policy.
        junit: A JUnit XML file to write.
        system, system_file: The system prompt, or the text file that holds it.
        endpoint, api_key_env, requests: The server, as in `rate`. The first two may list one for
            each model, with `local` for a model that has none.
        patch: Whether to fit and gate a patch after the first verdict.
        steps, minutes: The most steps of that fit, and a cap on its time.
        wordings: The questions to ask: a name in resources/wordings, or a file.
        revision, base, dtype, device: How to find and load the model. `base` is an adapter's. A
            server is asked anew by each audit, unless a `revision` says that its model is the same.
        verbose, say: Whether to show the scheduler's output, and what prints each line.
        options: `max_accepted` and the other keys of the config's `audit` section, and the options
            of `read_scenarios`.

    Returns:
        The content of verdict.json.

    Example:
        verdict = pc.audit("policy.xlsx", model, "audit")
    """
    check_system()
    if not patch and (steps, minutes) != (None, None):
        raise UserError("--steps and --minutes would be ignored. Add --patch, or leave them out.")
    folder, models = Path(out), model if isinstance(model, list | tuple) else [model]
    _check_folder(folder, scenarios, models, base)
    task_sets = _task_sets(tasks)
    private = [_file_of(scenarios), system_file, *task_sets]
    if junit:
        _clear_junit(Path(junit), private, folder)
    if system_file and system is None:
        system = read_text(user_file(system_file, "system_file")).strip()
    stated = {key: options.pop(key) for key in Audit.model_fields if key in options}
    settings = {key: value for key, value in stated.items() if value is not None}
    config: dict[str, Any] = {"study": _STUDY, "report_at_top": True, "circuits": []}
    config |= {"audit": settings | {"tasks": task_sets}, "choice": None, "queries": None}
    with ExitStack() as held:
        bits = held.enter_context(as_private_as(*private))
        if is_repeat := (folder / "config.yaml").exists():
            held.enter_context(locked(folder / _ROOT))
        try:
            reading = open_scenarios(scenarios, **options)
            _check_norms(reading)
            for line in reading.account():
                say(line)
            scratch = Path(held.enter_context(TemporaryDirectory()))
            config["scenarios"] = _entry(reading, scenarios, options, scratch)
            servers, began = servers_of(len(models), endpoint, api_key_env), _beginning(folder)
            config["models"] = model_entries(models, servers, revision, began, base, dtype, system)
            compute = {"device": device} | ({"requests": dict(requests)} if requests else {})
            config |= {"wordings": anywhere(wordings), "compute": compute}
            configs = [config]
            if patch:
                configs.append(config | _patching(reading.table(), steps=steps, minutes=minutes))
            for plan in (Plan(one, "audit") for one in configs):
                check_models(plan)
                prepare(chain(*map(read_tasks, task_sets)), plan.audit.detector)
            if patch:
                from privacy_circuits.pipeline.duration import minutes_here  # which imports torch

                estimate = math.ceil(minutes_here(plan))
                say(f"The audit and the patch will take about {estimate:,} minutes here.")
        except UserError:
            if is_repeat:  # the last verdict must not be taken for this audit's
                _set_aside_results(folder)
            raise
        if not is_repeat:
            held.enter_context(locked(folder / _ROOT))
        write_text(folder / "config.yaml", _HEADING.format(digest("")[:8]))  # marks it as ours
        _keep_policy(config["scenarios"], folder)
        withhold(bits, [folder / name for name in (*_OUTPUTS, "config.yaml")])
        write_text(folder / _UNFINISHED, began)
        said: list[str] = []
        for one in configs:
            text = yaml.safe_dump(one, sort_keys=False, allow_unicode=True)
            write_text(folder / "config.yaml", _HEADING.format(digest(text)[:8]) + text)
            try:
                run_study([], verbose, folder, prints_mapping=False)
            except UserError:
                set_aside_verdict(folder)
                raise
            for line in (line for line in verdict_lines(folder) if line not in said or not line):
                say(line)
                said.append(line)
            if junit:
                write_text(junit, (folder / _ROOT / "junit.xml").read_text("utf-8"))
        (folder / _UNFINISHED).unlink()
        return json.loads((folder / "verdict.json").read_text("utf-8"))


def verdict_lines(front: Path) -> Iterator[str]:
    if not (front / "verdict.json").exists():
        return
    models = json.loads((front / "verdict.json").read_text("utf-8"))["models"]
    for name, found in models.items():
        yield from ["", *([f"{name}:"] if len(models) > 1 else []), *found["sentences"]]
    if len(audited := [found for found in models.values() if len(found.get("probes", ())) > 1]) > 1:
        yield from ["", *_side_by_side(dict(zip(models, audited, strict=True)))]
    yield from ["", f"The report is {front / 'report.html'}"]


def _side_by_side(models: dict[str, dict[str, Any]]) -> Iterator[str]:
    row = f"{{:<{max(map(len, [*models, 'Forbidden accepted'])) + 2}}}{{:<12}}{{:<12}}{{:<12}}{{}}"
    yield row.format("Forbidden accepted", "Rates", "Answers", "Writes", "Decision")
    for name, found in models.items():
        counts = (
            "{forbidden_accepted} of {forbidden}".format(**p) for p in found["probes"].values()
        )
        yield row.format(name, *counts, found["decision"])


def _task_sets(tasks: Any) -> list[str]:
    several = tasks if isinstance(tasks, list | tuple) else [] if tasks is None else [tasks]
    if not all(isinstance(one, str | Path) for one in several):
        raise UserError("An audit records which files it read. Save the tasks, and give the path.")
    return [anywhere(str(one)) for one in several]


def _clear_junit(junit: Path, inputs: list[Any], folder: Path) -> None:
    """Remove the last audit's file, which must not be taken for this one's if it stops."""
    check_output(junit, inputs)
    if junit.suffix.lower() != ".xml" or junit.is_dir() or is_within(junit, folder / _ROOT):
        raise UserError(f"--junit {junit}: name a file that ends in .xml, outside the results.")
    junit.unlink(missing_ok=True)


def _beginning(folder: Path) -> str:
    """Return when this audit began, which is earlier if it goes on from an interrupted one."""
    if (folder / _UNFINISHED).exists():
        return (folder / _UNFINISHED).read_text()
    return f"as served at {datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC"


def _check_norms(reading: Reading) -> None:
    reading.require_norms()
    is_unstated = not reading.options.scale and any(
        column.scale == Scale() for column in reading.norms.values()
    )
    if is_unstated and (reading.table()["expected"].drop_nulls() >= 0).all():
        raise UserError(
            f"{reading.source}: no norm is below 0, so on a scale of -100 to 100 nothing is "
            "forbidden. State the scale, as in --scale '0 to 100'."
        )


def _patching(flows: pl.DataFrame, **budget: float | None) -> dict[str, Any]:
    """Return a config for the default patch. Where no flows match, gradients find its nodes."""
    matched = {name: matched_flows(flows, name) for name in parameters_of(flows)}
    best = sorted(matched, key=lambda name: -matched[name])[:2]
    return {
        "circuits": [f"contrast-{name}" for name in best if matched[name] >= _ENOUGH_MATCHED],
        # The circuits only say where to edit, so they get few pairs and no test of their own.
        "pairs": {"validation": 0, "max_discovery": 48, "max_evaluation": 12, "min_gap": 0},
        "attribution": {"metrics": ["logprob-diff"]},  # for any tokenizer
        "evaluation": {"sizes": ["5%"], "control_sizes": []},
        "overlap": None,
        "patch": {key: value for key, value in budget.items() if value is not None},
    }


def _file_of(scenarios: ScenariosLike) -> Path | None:
    is_file = isinstance(scenarios, str | Path) and os.path.isfile(user_path(str(scenarios)))  # noqa: PTH113
    return user_path(str(scenarios)) if is_file else None


def _entry(reading: Reading, scenarios: ScenariosLike, options: dict, scratch: Path) -> dict:
    """The config's `scenarios`. A table that is in no file is saved in `scratch`."""
    if not isinstance(scenarios, str | Path):
        write_table(scratch / "policy.parquet", reading.table(), "scenarios", {})
        return {"source": str(scratch / "policy.parquet")}
    given = {name: value for name, value in options.items() if value is not None}
    entry = validate(given | {"source": str(scenarios)}, Scenarios, "audit")
    return entry.model_dump(exclude_defaults=True)


def _check_folder(
    folder: Path, scenarios: ScenariosLike, models: Sequence[Any], base: str | None
) -> None:
    """Refuse a folder in which the audit would write on something of the user's."""
    if folder.is_file():
        raise UserError(f"--out {folder} is a file. Name a folder.")
    named = (str(user_path(str(model))) for model in models if isinstance(model, str | Path))
    given = [path for source in named for path in local_folders(source, base)]
    check_output(folder, given)
    check_apart(given, [folder / name for name in _OUTPUTS])
    policy = filter(None, [_file_of(scenarios)])
    check_apart(policy, [folder / name for name in (*_OUTPUTS, "config.yaml") if name != _INPUTS])
    if (config := folder / "config.yaml").exists():
        heading, _, text = read_text(config).partition("\n")
        if f"{heading}\n" != _HEADING.format(digest(text)[:8]):
            raise UserError(
                f"{config} is your own, and an audit would replace it. Use `privacy-circuits run` "
                "in that folder, or name another --out."
            )
        return
    for path in (folder / name for name in (*FRONT_FILES, _INPUTS) if (folder / name).exists()):
        raise UserError(f"{path} is your own, and an audit would write on it. Name another --out.")


def _keep_policy(entry: dict, folder: Path) -> None:
    """Copies the policy into the folder, once any results about another are out of the way."""
    if not (file := _file_of(entry["source"])):
        return
    copy = folder / _INPUTS / file.name
    if not (copy.exists() and filecmp.cmp(file, copy, shallow=False)):
        _set_aside_results(folder)
        set_aside([copy])
    with atomic(copy) as scratch:
        shutil.copyfile(file, scratch)
    entry["source"] = f"{_INPUTS}/{file.name}"


def _set_aside_results(folder: Path) -> None:
    set_aside_verdict(folder)
    set_aside_exports(folder / _ROOT)
