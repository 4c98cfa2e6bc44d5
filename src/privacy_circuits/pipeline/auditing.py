"""`audit`: from a policy file to a study folder, its verdict, and perhaps a patch."""

import filecmp
import json
import os
import re
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import polars as pl
import yaml

from privacy_circuits.config import Scenarios
from privacy_circuits.digests import digest
from privacy_circuits.errors import UserError
from privacy_circuits.files.documents import user_path, validate
from privacy_circuits.files.outputs import as_private_as, check_output, withhold
from privacy_circuits.files.text import read_text
from privacy_circuits.flows.contrasts import matched_flows
from privacy_circuits.flows.norms import Scale
from privacy_circuits.flows.reading import Reading
from privacy_circuits.flows.scenarios import ScenariosLike, open_scenarios, parameters_of
from privacy_circuits.models.hub import base_of, local_folders
from privacy_circuits.pipeline.launcher import run_study
from privacy_circuits.pipeline.locking import locked
from privacy_circuits.pipeline.outdated import (
    FRONT_FILES,
    OUTDATED,
    set_aside,
    set_aside_exports,
    set_aside_verdict,
)
from privacy_circuits.pipeline.plan import Plan
from privacy_circuits.pipeline.preflight import check_model
from privacy_circuits.pipeline.safeguards import check_apart
from privacy_circuits.tables import atomic, write_table, write_text

_HEADING = "# Written by `privacy-circuits audit` ({}). Extend it, then `privacy-circuits run`.\n"
_STUDY, _INPUTS = "audit", "inputs"
_ROOT = f"results/{_STUDY}"
_OUTPUTS = (*FRONT_FILES, _INPUTS, _ROOT, OUTDATED)
_ENOUGH_MATCHED = 16  # flows, for a parameter's circuit


def audit(
    scenarios: ScenariosLike,
    model: str | Path | Sequence[str | Path],
    out: str | Path,
    *,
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
    """Judge a model against a policy, and write the report and the verdict.

    Args:
        scenarios: The policy: a file, a named set, a table or a list of dicts.
        model: A Hub name or a folder, or a list of them.
        out: The study folder to write.
        patch: Whether to fit and gate a patch after the first verdict.
        steps, minutes: The most steps of that fit, and a cap on its time.
        wordings: The questions to ask: a name in resources/wordings, or a file.
        revision, base, dtype, device: How to find and load the model. `base` is an adapter's.
        verbose, say: Whether to show the scheduler's output, and what prints each line.
        options: `template` and the other options of `read_scenarios`.

    Returns:
        The content of verdict.json.

    Example:
        verdict = pc.audit("policy.xlsx", model, "audit")
    """
    if not patch and (steps, minutes) != (None, None):
        raise UserError("--steps and --minutes would be ignored. Add --patch, or leave them out.")
    folder, models = Path(out), model if isinstance(model, list | tuple) else [model]
    _check_folder(folder, scenarios, models, base)
    config: dict[str, Any] = {"study": _STUDY, "report_at_top": True, "circuits": []}
    config |= {"choice": None, "queries": None}
    with ExitStack() as held:
        bits = held.enter_context(as_private_as(_file_of(scenarios)))
        if is_repeat := (folder / "config.yaml").exists():
            held.enter_context(locked(folder / _ROOT))
        try:
            reading = open_scenarios(scenarios, **options)
            _check_norms(reading)
            for line in reading.account():
                say(line)
            scratch = Path(held.enter_context(TemporaryDirectory()))
            config["scenarios"] = _entry(reading, scenarios, options, scratch)
            config["models"] = _models(models, revision, base, dtype)
            config |= {"wordings": _anywhere(wordings), "compute": {"device": device}}
            configs = [config]
            if patch:
                configs.append(config | _patching(reading.table(), steps=steps, minutes=minutes))
            for plan in (Plan(one, "audit") for one in configs):
                for name in plan.models:
                    check_model(plan, name)
        except UserError:
            if is_repeat:  # the last verdict must not be taken for this audit's
                _set_aside_results(folder)
            raise
        if not is_repeat:
            held.enter_context(locked(folder / _ROOT))
        write_text(folder / "config.yaml", _HEADING.format(digest("")[:8]))  # marks it as ours
        _keep_policy(config["scenarios"], folder)
        withhold(bits, [folder / name for name in (*_OUTPUTS, "config.yaml")])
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
        return json.loads((folder / "verdict.json").read_text("utf-8"))


def verdict_lines(front: Path) -> Iterator[str]:
    if not (front / "verdict.json").exists():
        return
    models = json.loads((front / "verdict.json").read_text("utf-8"))["models"]
    for name, found in models.items():
        yield from ["", *([f"{name}:"] if len(models) > 1 else []), *found["sentences"]]
    yield from ["", f"The report is {front / 'report.html'}"]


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


def _models(
    given: Sequence, revision: str | None, base: str | None, dtype: str
) -> list[dict[str, Any]]:
    """The config's entries, with a name of its own for each model."""
    entries: list[dict[str, Any]] = []
    for model in given:
        if not isinstance(model, str | Path):
            raise UserError(
                f"An audit records which files it judged, and a {type(model).__name__} has none. "
                "Save the model with `save_pretrained`, and give that folder."
            )
        under = base_of(str(user_path(str(model))), revision, base)
        source = _anywhere(str(model))
        name = re.sub(r"[^\w.-]+", "-", Path(source).name).strip(".-")[:96] or "model"
        if any(name.casefold() == entry["name"].casefold() for entry in entries):
            name = f"{name}-{len(entries) + 1}"
        entries.append({"source": source, "name": name, "revision": revision, "dtype": dtype})
        if under and (base or Path(under[0]).is_dir()):
            entries[-1]["base"] = _anywhere(under[0])
    return entries


def _patching(flows: pl.DataFrame, **budget: float | None) -> dict[str, Any]:
    """Return a config for the default patch. Where no flows match, gradients find its nodes."""
    matched = {name: matched_flows(flows, name) for name in parameters_of(flows)}
    best = sorted(matched, key=lambda name: -matched[name])[:2]
    return {
        "circuits": [f"contrast-{name}" for name in best if matched[name] >= _ENOUGH_MATCHED],
        # The circuits only say where to edit, so they get few pairs and no test of their own.
        "pairs": {"validation": 0, "max_discovery": 48, "max_evaluation": 12, "min_gap": 0},
        "attribution": {"methods": ["secant"], "metrics": ["logprob-diff"]},  # for any tokenizer
        "evaluation": {"sizes": ["5%"], "control_sizes": [], "exact_edges": 0},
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


def _anywhere(name: str) -> str:
    """A name, or a path that does not depend on the working folder."""
    return str(user_path(name).resolve()) if os.path.exists(user_path(name)) else name  # noqa: PTH110
