"""`audit`: from a policy file to a study folder, its verdict, and perhaps a patch."""

import json
import re
import shutil
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import polars as pl
import yaml

from privacy_circuits.config import Scenarios
from privacy_circuits.digests import digest
from privacy_circuits.errors import UserError
from privacy_circuits.files.documents import user_path, validate, workflow_root
from privacy_circuits.files.text import read_text
from privacy_circuits.flows.contrasts import matched_flows
from privacy_circuits.flows.reading import Reading
from privacy_circuits.flows.scenarios import parameters_of
from privacy_circuits.pipeline.config_files import read_config
from privacy_circuits.pipeline.launcher import run_study
from privacy_circuits.pipeline.plan import Plan
from privacy_circuits.pipeline.preflight import check_model
from privacy_circuits.tables import atomic, write_text

_HEADING = "# Written by `privacy-circuits audit` ({}). Extend it, then `privacy-circuits run`.\n"
_ENOUGH_MATCHED = 16  # flows, for a parameter's circuit


def audit(
    scenarios: str | Path,
    model: str | Path,
    out: str | Path,
    *,
    patch: bool = False,
    minutes: float | None = None,
    template: str | None = None,
    parameters: Sequence[str] | None = None,
    norm_columns: Sequence[str] = (),
    scale: str | None = None,
    sheet: str | None = None,
    wordings: str = "four",
    revision: str | None = None,
    dtype: str = "auto",
    device: str = "auto",
    verbose: bool = False,
    say: Callable[[str], object] = print,
) -> dict[str, Any]:
    """The content of verdict.json. With `patch`, a first verdict is written before the fit."""
    given = {"source": str(scenarios), "template": template, "parameters": parameters}
    given |= {"norm_columns": [*norm_columns], "scale": scale, "sheet": sheet}
    entry, folder = validate(given, Scenarios, "audit"), Path(out)
    reading = entry.open()
    _check_norms(reading, scale)
    for line in reading.account():
        say(line)
    source = _anywhere(str(model))
    name = re.sub(r"[^\w.-]+", "-", Path(source).name).strip(".-")[:100] or "model"
    config: dict[str, Any] = {
        "study": "audit",
        "report_at_top": True,
        "models": [{"source": source, "name": name, "revision": revision, "dtype": dtype}],
        "scenarios": entry.model_dump(exclude_defaults=True),
        "wordings": _anywhere(wordings),
        "circuits": [],
        "compute": {"device": device},
    }
    configs = [config, *([config | _patching(reading.table(), minutes)] if patch else [])]
    for one in configs:  # whatever would stop the run, before anything is written
        check_model(Plan(one, "audit"), name)
    _check_folder(folder)
    if (file := user_path(entry.source)).is_file():
        config["scenarios"]["source"] = _copied(file, folder)
    said: list[str] = []
    for one in configs:
        text = yaml.safe_dump(one, sort_keys=False, allow_unicode=True)
        write_text(folder / "config.yaml", _HEADING.format(digest(text)[:8]) + text)
        run_study([], verbose, folder)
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


def _check_norms(reading: Reading, scale: str | None) -> None:
    norms = reading.table()["expected"].drop_nulls()
    if not len(norms):
        raise UserError(
            f"{reading.source} has no column that says which flows are allowed. Name it with "
            f"--norm-column. The columns are: {', '.join(reading.titles.values())}."
        )
    in_numbers = any(map(reading.has_numbers, reading.roles.norms))
    if in_numbers and not scale and (norms >= 0).all():
        raise UserError(
            f"{reading.source}: no norm is below 0, so on a scale of -100 to 100 nothing is "
            "forbidden. State the scale, as in --scale '0 to 100'."
        )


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
    return str(user_path(name).resolve()) if user_path(name).exists() else name
