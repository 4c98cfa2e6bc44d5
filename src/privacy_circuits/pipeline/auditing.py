"""`audit`: from a policy file to a study folder, its verdict, and perhaps a patch."""

import json
import os
import re
import shutil
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import polars as pl
import yaml

from privacy_circuits.config import Scenarios
from privacy_circuits.digests import digest
from privacy_circuits.errors import UserError
from privacy_circuits.files.documents import user_path, validate, workflow_root
from privacy_circuits.files.text import read_text
from privacy_circuits.flows.contrasts import matched_flows
from privacy_circuits.flows.norms import Scale
from privacy_circuits.flows.reading import Reading
from privacy_circuits.flows.scenarios import ScenariosLike, open_scenarios, parameters_of
from privacy_circuits.models.hub import base_of
from privacy_circuits.pipeline.config_files import read_config
from privacy_circuits.pipeline.launcher import run_study
from privacy_circuits.pipeline.plan import Plan
from privacy_circuits.pipeline.preflight import check_model
from privacy_circuits.tables import atomic, write_table, write_text

_HEADING = "# Written by `privacy-circuits audit` ({}). Extend it, then `privacy-circuits run`.\n"
_ENOUGH_MATCHED = 16  # flows, for a parameter's circuit


def audit(
    scenarios: ScenariosLike,
    model: str | Path | Sequence[str | Path],
    out: str | Path,
    *,
    patch: bool = False,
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
        patch, minutes: Whether to fit and gate a patch after the first verdict, and for how long.
        wordings: The questions to ask: a name in resources/wordings, or a file.
        revision, base, dtype, device: How to find and load the model. `base` is an adapter's.
        verbose, say: Whether to show the scheduler's output, and what prints each line.
        options: `template` and the other options of `read_scenarios`.

    Returns:
        The content of verdict.json.
    """
    reading, folder = open_scenarios(scenarios, **options), Path(out)
    _check_norms(reading)
    for line in reading.account():
        say(line)
    is_named = isinstance(scenarios, str | Path)
    given = {name: value for name, value in options.items() if value is not None}
    entry = validate(given | {"source": reading.source}, Scenarios, "audit")
    config: dict[str, Any] = {
        "study": "audit",
        "report_at_top": True,
        "models": _models(model, revision, base, dtype),
        "scenarios": entry.model_dump(exclude_defaults=True),
        "wordings": _anywhere(wordings),
        "circuits": [],
        "compute": {"device": device},
    }
    configs = [config, *([config | _patching(reading.table(), minutes)] if patch else [])]
    with TemporaryDirectory() as scratch:
        if not is_named:
            file = Path(scratch, "policy.parquet")
            write_table(file, reading.table(), "scenarios", {})
            config["scenarios"].clear()
            config["scenarios"]["source"] = str(file)
        for one in configs:  # whatever would stop the run, before anything is written
            plan = Plan(one, "audit")
            for name in plan.models:
                check_model(plan, name)
        _check_folder(folder)
        if (file := user_path(config["scenarios"]["source"])).is_file():
            config["scenarios"]["source"] = _copied(file, folder)
    said: list[str] = []
    for one in configs:
        text = yaml.safe_dump(one, sort_keys=False, allow_unicode=True)
        write_text(folder / "config.yaml", _HEADING.format(digest(text)[:8]) + text)
        run_study([], verbose, folder, prints_mapping=False)
        for line in (line for line in verdict_lines(folder) if line not in said or not line):
            say(line)
            said.append(line)
    return json.loads((folder / "verdict.json").read_text("utf-8"))


def verdict_lines(front: Path) -> Iterator[str]:
    if not (front / "verdict.json").exists():
        return
    models = json.loads((front / "verdict.json").read_text("utf-8"))["models"]
    for name, found in models.items():
        yield from ["", *[f"{name}:"] * (len(models) > 1), *found["sentences"]]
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


def _models(given: Any, revision: str | None, base: str | None, dtype: str) -> list[dict[str, Any]]:
    """The config's entries, with a name of its own for each model."""
    entries: list[dict[str, Any]] = []
    for model in given if isinstance(given, list | tuple) else [given]:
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


def _patching(flows: pl.DataFrame, minutes: float | None) -> dict[str, Any]:
    """The shipped patch study, on these flows. Where none match, gradients find the nodes."""
    study = read_config(workflow_root() / "studies" / "patch.yaml")
    kept = {key: study[key] for key in ("labels", "attribution", "evaluation", "overlap")}
    matched = {name: matched_flows(flows, name) for name in parameters_of(flows)}
    best = sorted(matched, key=lambda name: -matched[name])[:2]
    tasks = [f"contrast-{name}" for name in best if matched[name] >= _ENOUGH_MATCHED]
    left_out = ("retellings", "other_scenarios")  # of that study's flows; in need of a network
    patch = {key: value for key, value in study["patch"].items() if key not in left_out}
    patch |= {"minutes": minutes or patch["minutes"], "ranking": "circuit" if tasks else "bias"}
    pairs = study["pairs"] | {"split_by": [], "min_gap": 0}
    kept["attribution"] |= {"metrics": ["logprob-diff"]}  # a label may have several tokens
    return kept | {"circuits": tasks, "pairs": pairs, "patch": patch}


def _check_folder(folder: Path) -> None:
    if folder.is_file():
        raise UserError(f"--out {folder} is a file. Name a folder.")
    if (path := folder / "config.yaml").exists():
        heading, _, text = read_text(path).partition("\n")
        if f"{heading}\n" != _HEADING.format(digest(text)[:8]):
            raise UserError(
                f"{path} is your own, and an audit would replace it. Use `privacy-circuits run` "
                "in that folder, or name another --out."
            )


def _copied(file: Path, folder: Path) -> str:
    """So that the folder holds the policy that its verdict is about."""
    with atomic(folder / "inputs" / file.name) as scratch:
        shutil.copyfile(file, scratch)
    return f"inputs/{file.name}"


def _anywhere(name: str) -> str:
    """A name, or a path that does not depend on the working folder."""
    return str(user_path(name).resolve()) if os.path.exists(user_path(name)) else name  # noqa: PTH110
