"""A stage's results change only together with its version.

`results.json` holds a summary of every table of the tiny study, and the versions and settings of
the jobs behind it. After raising a version, `UPDATE_RESULTS=1 pytest THIS_FILE` writes it anew.
"""

import json
import os
from pathlib import Path

import polars as pl
import pytest
import torch

from privacy_circuits import read_provenance
from privacy_circuits.digests import digest

KNOWN = Path(__file__).with_name("results.json")
# Rounding steers training and decides ties. On another kind of machine, only the numbers of these
# stages are compared, and of the others the columns' names.
STEADY = {
    "model",
    "scenarios",
    "flows",
    "elicit",
    "judge",
    "bias",
    "margins",
    "candidates",
    "score",
}
MACHINE = digest(sorted(map(str, torch.cpu.get_capabilities().items())), os.cpu_count())


def summary(table):
    """Each column's name, with the mean size of its numbers or a digest of its other values."""
    columns = {}
    for column in table.iter_columns():
        while column.dtype == pl.List:
            column = column.explode(empty_as_null=True)
        if column.dtype.is_float():
            columns[column.name] = round(column.drop_nans().abs().mean() or 0, 6)
        else:
            columns[column.name] = digest(sorted(map(str, column)))[:6]
    return columns


def is_close(now, then):
    if isinstance(now, str) or isinstance(then, str):
        return now == then
    return now == pytest.approx(then, rel=1e-2, abs=1e-3)


def recipe(path):
    steps = read_provenance(path)["steps"]
    return {job: [step["version"], step["settings"]] for job, step in steps.items()}


def test_no_table_changes_without_a_new_version_or_setting(finished):
    known = json.loads(KNOWN.read_text()) if KNOWN.exists() else {"machine": "", "tables": {}}
    found, unexplained = {}, []
    for name, table in finished.tables().items():
        jobs = recipe(finished.results / name)
        found[name] = [digest(jobs)[:6], summary(table)]
        was, columns = known["tables"].get(name, [None, None])
        if was != found[name][0]:
            continue
        compared = list(columns)
        if known["machine"] != MACHINE:
            is_steady = {job.split()[0] for job in jobs} <= STEADY
            compared = [c for c in columns if is_steady and not isinstance(columns[c], str)]
        now, then = ([side.get(c) for c in compared] for side in (found[name][1], columns))
        if list(columns) != table.columns or not all(map(is_close, now, then)):
            unexplained.append(name)
    assert unexplained == [], "raise the version of the first stage whose results changed"
    if os.environ.get("UPDATE_RESULTS"):
        lines = ",\n".join(f"{json.dumps(name)}: {json.dumps(v)}" for name, v in found.items())
        KNOWN.write_text(f'{{"machine": "{MACHINE}", "tables": {{\n{lines}\n}}}}\n')
    else:
        recipes = (
            {name: one[0] for name, one in side.items()} for side in (found, known["tables"])
        )
        assert next(recipes) == next(recipes), "run this file with UPDATE_RESULTS=1"
