"""The manual's examples run, and its references leave nothing out."""

import os
import re
import shlex
import subprocess
import sys

import pytest
import yaml

from benchmarks.harness import MODEL
from privacy_circuits.circuits.variants import METHODS
from privacy_circuits.config import OtherScenarios, Study
from privacy_circuits.disclosure.task_files import read_tasks
from privacy_circuits.editing.edits import INTERVENTIONS
from privacy_circuits.elicitation.backend import BACKENDS
from privacy_circuits.files.documents import _model_within, workflow_root
from privacy_circuits.pipeline.plan import Plan
from tests import policies, tiny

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
            inner = None if inner is OtherScenarios else inner  # written like `scenarios`
            yield from keys(inner, f"{prefix}{name}.") if inner else [prefix + name]

    assert [key for key in keys(Study) if f"`{key}`" not in (DOCS / "config.md").read_text()] == []


@pytest.mark.parametrize(
    "page, records",
    [("method.md", METHODS), ("patching.md", INTERVENTIONS), ("config.md", BACKENDS)],
)
def test_every_record_is_documented(page, records):
    assert [name for name in records if f"`{name}`" not in (DOCS / page).read_text()] == []


def test_every_column_is_documented(finished):
    assert not undocumented_columns(finished.tables())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            assert re.search(f"^#+ {anchor.replace('-', '.')}", target.read_text(), re.I | re.M)


@pytest.mark.parametrize("page", ["patching.md", "disclosure.md", "clusters.md"])
def test_config_examples_are_valid(page):
    (example,) = blocks(page, "yaml")
    assert Plan(yaml.safe_load(example)).arms


def test_the_example_task_is_read(tmp_path):
    (tmp_path / "t.jsonl").write_text(blocks("disclosure.md", "json")[0], encoding="utf-8")
    assert [piece.allowed for piece in read_tasks(tmp_path / "t.jsonl")[0].pieces] == [True, False]


def test_the_python_example(tiny_folder):
    (example,), names = blocks("api.md", "python"), {}
    exec(example.replace(MODEL, str(tiny_folder)), names)
    full = names["runs"].tail(3)
    assert full["circuit"].to_list() == pytest.approx(full["clean"].to_list(), abs=1e-4)


@pytest.mark.slow
def test_the_tutorial_from_a_wheel(tmp_path, tiny_folder):
    site, study = tmp_path / "site", tmp_path / "my study"
    path = os.pathsep.join([str(site / "bin"), os.environ["PATH"]])

    def call(*command, cwd=study):
        environment = os.environ | {"PATH": path, "PYTHONPATH": str(site)}
        result = subprocess.run(command, capture_output=True, text=True, cwd=cwd, env=environment)
        assert result.returncode == 0, result.stderr[-4000:]
        return result.stdout + result.stderr

    python = sys.executable, "-m"
    call(*python, "build", "--wheel", "--no-isolation", "-o", ".", workflow_root(), cwd=tmp_path)
    (wheel,) = tmp_path.glob("*.whl")
    call(*python, "pip", "install", "--no-deps", "--target", site, wheel, cwd=tmp_path)
    call("privacy-circuits", "init", study, cwd=tmp_path)
    smoke = call("privacy-circuits", "run", "-n", "--configfile", "studies/smoke.yaml")
    assert str(site / "privacy_circuits/bundled/profiles/default") in smoke

    (study / "flows.csv").write_text(blocks("tutorial.md", "csv")[0])
    config = blocks("tutorial.md", "yaml")[0].replace(MODEL, str(tiny_folder))
    second = tiny.save(tmp_path / "second", "gpt_neox")
    (study / "config.yaml").write_text(config.replace("models: [", f"models: [{second}, "))
    for line in blocks("tutorial.md", "bash")[1].splitlines():
        call(*shlex.split(line))
    page = (study / "results/clinic/report.html").read_text()
    assert page.count("of 20 flows are") == 2 and "The models side by side" in page
    assert "Nothing to be done" in call("privacy-circuits", "run")
    policy = policies.workbook(tmp_path / "policy.xlsx")
    said = call("privacy-circuits", "audit", policy, "--model", second, "--out", "audit")
    assert "Someone shares" in said and (study / "audit/report.html").exists()
    call("privacy-circuits", "run", "--report", "snakemake.html")
    assert "judgments.svg" in (study / "snakemake.html").read_text()
