"""The manual's examples run, and its references leave nothing out."""

import inspect
import json
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from typing import get_args

import pytest
import yaml

import privacy_circuits as pc
from benchmarks.harness import MODEL
from privacy_circuits.circuits.variants import METHODS
from privacy_circuits.config import Study
from privacy_circuits.disclosure.task_files import read_tasks
from privacy_circuits.editing.edits import INTERVENTIONS
from privacy_circuits.elicitation.backend import BackendName
from privacy_circuits.files.documents import workflow_root
from privacy_circuits.pipeline.plan import Plan
from tests import policies, tiny
from tests.server import serving

DOCS = workflow_root() / "docs"
PAGES = [workflow_root() / "README.md", *sorted(DOCS.glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(), re.S)


def undocumented_columns(tables):
    text = (DOCS / "tables.md").read_text()
    columns = {re.sub("_(low|high)$", "", c) for table in tables.values() for c in table.columns}
    known = {*re.findall("`(.*?)`", text), "infotype", "recipient", "use"}
    return {column for column in columns - known if "/" not in column}


def test_the_config_reference_is_what_the_schema_gives():
    reference = runpy.run_path(DOCS / "config_reference.py")
    assert reference["page"]() == (DOCS / "config.md").read_text(), "run docs/config_reference.py"


def test_the_documented_defaults_are_the_real_ones():
    sections = (DOCS / "config.md").read_text().split("\n## ")
    written = {
        part.split("\n")[0]: {
            key: yaml.safe_load(value)
            for key, value in re.findall(r"^\| `(\w+)` \| `(.*?)` \|", part, re.M)
        }
        for part in sections
    }
    assert Study(**written["Top level"]).model_dump() == Study().model_dump()
    for name in ("audit", "patch", "disclosure", "pairs", "choice", "evaluation", "compute"):
        spelled_out, empty = (Study(**{name: keys}) for keys in (written[f"`{name}`"], {}))
        assert written[f"`{name}`"] and spelled_out.model_dump() == empty.model_dump()


@pytest.mark.parametrize(
    "page, records",
    [("method.md", METHODS), ("patching.md", INTERVENTIONS), ("config.md", get_args(BackendName))],
)
def test_every_record_is_documented(page, records):
    assert [name for name in records if f"`{name}`" not in (DOCS / page).read_text()] == []


def test_every_public_function_documents_its_arguments():
    public = [getattr(pc, name) for name in pc.__all__]
    public += [f for f in vars(pc.plots).values() if inspect.getmodule(f) is pc.plots]
    public += [
        f
        for kind in (pc.Circuit, pc.Screen)
        for _, f in inspect.getmembers(kind, inspect.isroutine)
    ]
    functions = [f for f in public if inspect.isroutine(f) and not f.__name__.startswith("_")]
    undocumented = [
        (function.__name__, name)
        for function in [*functions, pc.Screen]
        for name in inspect.signature(function).parameters.keys() - {"self"}
        if not re.search(rf"^ +[\w, ]*\b{name}\b[\w, ]*:|`{name}`", function.__doc__, re.M)
    ]
    assert len(functions) > 30 and all(f.__doc__ for f in functions) and undocumented == []


def test_every_column_is_documented(finished):
    assert not undocumented_columns(finished.tables())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            assert re.search(f"^#+ {anchor.replace('-', '.')}", target.read_text(), re.I | re.M)


def test_the_vllm_example_is_valid():
    (example,) = blocks("clusters.md", "yaml")
    assert Plan(yaml.safe_load(example)).study.compute.vllm.tensor_parallel == 2


def test_the_example_task_is_read(tmp_path):
    (tmp_path / "t.jsonl").write_text(blocks("disclosure.md", "json")[0], encoding="utf-8")
    assert [piece.allowed for piece in read_tasks(tmp_path / "t.jsonl")[0].pieces] == [True, False]


def test_the_queries_example(command, tiny_folder):
    (line,) = blocks("queries.md", "bash")
    status, output = command(shlex.split(line.replace(MODEL, str(tiny_folder)))[1:])
    assert not status and "in order to humiliate the patient (the" in output


@pytest.mark.slow
def test_the_servers_example(command, tmp_path):
    (line,) = blocks("servers.md", "bash")
    policies.workbook(tmp_path / "policy.xlsx")
    (tmp_path / "prompt.txt").write_text("You help our customers.")
    with serving() as server:
        status, output = command(shlex.split(re.sub(r"http\S+", server.url, line))[1:])
    verdict = json.loads((tmp_path / "audit/verdict.json").read_text())
    assert not status and verdict["system"] == "You help our customers.", output


def test_the_screening_example():
    (example,), names = blocks("disclosure.md", "python"), {}
    with serving(offers=(), habit=lambda _, text: "insulin" not in text) as server:
        exec(example.replace(f'"{MODEL}"', f'"planted", endpoint="{server.url}"'), names)
    assert names["kept"] == ["Name: Zoë Hart"]


def test_the_python_example(tiny_folder):
    (example,), names = blocks("api.md", "python"), {}
    exec(example.replace(MODEL, str(tiny_folder)), names)
    full = names["runs"].tail(3)
    assert full["circuit"].to_list() == pytest.approx(full["clean"].to_list(), abs=1e-4)


def install(source, site):
    """Gives a function that runs a command of that installation, and returns its output."""
    pip = sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation"
    subprocess.run([*pip, "--quiet", "--target", site, source], check=True)
    path = os.pathsep.join([str(site / "bin"), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "PYTHONPATH": str(site)}

    def call(line, cwd, statuses=(0,)):
        done = subprocess.run(
            shlex.split(line), capture_output=True, text=True, cwd=cwd, env=environment
        )
        assert done.returncode in statuses, done.stderr[-4000:]
        return done.stdout + done.stderr

    return call


@pytest.fixture
def stand_in(tmp_path, tiny_folder):
    """A tiny model under the name of the manual's."""
    return str(shutil.copytree(tiny_folder, tmp_path / MODEL.split("/")[1]))


@pytest.mark.slow
def test_the_researchers_path_from_a_wheel(tmp_path, stand_in):
    site, study = tmp_path / "site", tmp_path / "my study"
    build = sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path
    subprocess.run([*build, workflow_root()], check=True)
    call = install(*tmp_path.glob("*.whl"), site)
    call("privacy-circuits init 'my study'", tmp_path)
    smoke = call("privacy-circuits run -n --configfile studies/smoke.yaml", study)
    assert "results/smoke/report.html" in smoke

    (study / "flows.csv").write_text(blocks("researchers.md", "csv")[0])
    config = blocks("researchers.md", "yaml")[0].replace(MODEL, stand_in)
    config += "choice: {refinement_steps: 4, sizes: 50%}\n"
    second = tiny.save(tmp_path / "second", "gpt_neox")
    (study / "config.yaml").write_text(config.replace("models: [", f"models: [{second}, "))
    for line in "".join(blocks("researchers.md", "bash")[1:]).splitlines():
        call(line, study)
    page = (study / "results/clinic/report.html").read_text()
    assert page.count("f 64 flows") >= 2 and "The models side by side" in page
    assert "logits" in (study / "circuit.svg").read_text()
    assert "Nothing to be done" in call("privacy-circuits run", study)
    _, audit = blocks("../README.md", "bash")[0].replace(MODEL, str(second)).splitlines()
    assert (
        "60 flows" in call(f"{audit} --max-new-tokens 16", study)
        and (study / "audit/report.html").exists()
    )
    call("privacy-circuits run --report snakemake.html", study)
    assert "judgments.svg" in (study / "snakemake.html").read_text()


@pytest.mark.slow
def test_the_auditors_path_from_a_git_url(tmp_path, stand_in):
    repository = tmp_path / "project.git"  # of the files as they are now
    subprocess.run(["git", "init", "--quiet", "--bare", repository], check=True)
    git = "git", "--git-dir", repository, "--work-tree", ".", "-c", "user.name=test"
    for step in ["add", "."], ["-c", "user.email=test@example.org", "commit", "-qm", "All"]:
        subprocess.run([*git, *step], cwd=workflow_root(), check=True)
    call = install(f"git+{repository.as_uri()}", tmp_path / "site")
    policies.workbook(tmp_path / "policy.xlsx")
    lines = "".join(blocks("auditors.md", "bash")).replace("--patch", "--patch --steps 2")
    *first, compare = lines.replace(MODEL, stand_in).splitlines()
    for line in first:
        call(line, tmp_path, statuses=(0, 100) if "--patch" in line or "--max" in line else (0,))
    assert "passed_gate" in (tmp_path / "audit/verdict.json").read_text()
    assert (tmp_path / "audit/worst-flows.xlsx").exists()
    folder = json.loads((tmp_path / "audit/verdict.json").read_text())["patch"]["folder"]
    compare = re.sub(r"audit/results\S+", f"audit/{folder}" if folder else stand_in, compare)
    assert "new leaks" in call(compare, tmp_path, statuses=(0, 100)).lower()
    assert "Nothing to be done" in call("privacy-circuits run", tmp_path / "audit")
