"""The manual's examples run, and its references leave nothing out."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from benchmarks.harness import MODEL
from privacy_circuits.files.documents import _model_within, workflow_root
from privacy_circuits.pipeline.config import Study
from privacy_circuits.pipeline.patch_plan import PatchPlan
from privacy_circuits.pipeline.plan import Plan
from tests import tiny

DOCS = workflow_root() / "docs"
PAGES = [workflow_root() / "README.md", *sorted(DOCS.glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(), re.S)


def undocumented_columns(tables):
    text = (DOCS / "tables.md").read_text()
    columns = {re.sub("_(low|high)$", "", c) for table in tables.values() for c in table.columns}
    known = {*re.findall("`(.*?)`", text), "infotype", "recipient", "use"}
    return {column for column in columns - known if "/" not in column}


def test_every_config_key_is_documented():
    def keys(model, prefix=""):
        for name, field in model.model_fields.items():
            inner = _model_within(field.annotation)
            yield from keys(inner, f"{prefix}{name}.") if inner else [prefix + name]

    assert [key for key in keys(Study) if f"`{key}`" not in (DOCS / "config.md").read_text()] == []


def test_every_column_is_documented(finished):
    assert not undocumented_columns(finished.tables())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            assert re.search(f"^#+ {anchor.replace('-', '.')}", target.read_text(), re.I | re.M)


@pytest.mark.parametrize("page", ["patching.md", "clusters.md"])
def test_config_examples_are_valid(page):
    (example,) = blocks(page, "yaml")
    assert PatchPlan(Plan(yaml.safe_load(example))).arms


def test_the_python_example(tiny_folder):
    (example,), names = blocks("api.md", "python"), {}
    exec(example.replace(MODEL, str(tiny_folder)), names)
    full = names["runs"].tail(3)
    assert full["circuit"].to_list() == pytest.approx(full["clean"].to_list(), abs=1e-4)


@pytest.mark.slow
def test_the_tutorial(tmp_path, tiny_folder):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    options = {"cwd": tmp_path, "env": os.environ | {"PATH": path}, "check": True}
    subprocess.run(["privacy-circuits", "init", "."], **options)
    (tmp_path / "flows.csv").write_text(blocks("tutorial.md", "csv")[0])
    config = blocks("tutorial.md", "yaml")[0].replace(MODEL, str(tiny_folder))
    second = tiny.save(tmp_path / "second", "gpt_neox")
    config = config.replace("models: [", f"models: [{second}, ")
    (tmp_path / "config.yaml").write_text(config)
    for line in blocks("tutorial.md", "bash")[1].splitlines():
        subprocess.run(shlex.split(line), **options)
    page = (tmp_path / "results/clinic/report.html").read_text()
    assert page.count("of 20 flows") == 2 and "The models side by side" in page
