"""No command writes on the user's files, widens their readers, or passes off an old result."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest

import privacy_circuits as pc
from privacy_circuits.circuits.graph import Graph
from privacy_circuits.pipeline.plan import Plan
from privacy_circuits.pipeline.safeguards import check_places
from tests import policies

MAIN = [sys.executable, "-c", "from privacy_circuits.cli import main; main()"]
AUDIT = "audit policy.xlsx --model model --wordings smoke --out out"
INSIDE = "out/results/audit/models/checkpoint/patch/checkpoint"


@pytest.fixture
def folder(tmp_path, tiny_folder, monkeypatch):
    monkeypatch.chdir(tmp_path)
    policies.workbook(tmp_path / "policy.xlsx")
    shutil.copytree(tiny_folder, tmp_path / "model")
    return tmp_path


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "line",
    [
        "rate --model model --scenarios policy.xlsx --out model/model.safetensors",
        "rate --model model --scenarios policy.xlsx --out link/results/r.parquet",
        "rate --model adapter --scenarios policy.xlsx --out model/sub/r.parquet",
        "disclose --model model --scenarios policy.xlsx --out model/r.csv",
        "why flow --model model --out model/why.html",
        "circuit --scores s.parquet --edges 9 --out model/config.json",
        "audit policy.xlsx --model model --out model",
        "audit policy.xlsx --model model --out model/audit",
        f"audit policy.xlsx --model {INSIDE} --out out --patch",
        "audit mine/worst-flows.xlsx --model model --out mine",
        "audit policy.xlsx --model model --out mine",
    ],
)
def test_an_output_on_an_input_is_refused_before_any_work(command, folder, line):
    shutil.copytree("model", INSIDE)
    (folder / "link").symlink_to("model")
    for name in ("adapter", "mine"):
        (folder / name).mkdir()
    (folder / "adapter/adapter_config.json").write_text('{"base_model_name_or_path": "model"}')
    shutil.copy("policy.xlsx", "mine/worst-flows.xlsx")
    Graph(2, 4).edge_table().with_columns(score=1.0).write_parquet("s.parquet")
    before = contents(folder)
    status, output = command(line)
    assert status == 1 and output.count("\n") == 1 and contents(folder) == before
    assert any(cause in output for cause in ("model's folder", "this run writes", "is your own"))


@pytest.mark.parametrize(
    "config", [{"models": ["results/default/models/x/patch/checkpoint"]}, {"models": ["."]}]
)
def test_a_study_is_kept_apart_from_its_models(folder, config):
    shutil.copytree("model", config["models"][0], dirs_exist_ok=True)
    named = {"models": [{"source": config["models"][0], "name": "x"}], "circuits": []}
    with pytest.raises(pc.UserError, match=r"this run writes|model's folder"):
        check_places(Plan(named))


@pytest.mark.parametrize("text, cause", [("so " * 300, "tokens exceed"), ("a <|end|>", "control")])
@pytest.mark.parametrize(
    "line",
    ["rate --model model --scenarios f.csv --out r.csv", "audit f.csv --model model --out o"],
)
def test_a_flow_that_cannot_be_asked_is_named_by_its_row(command, folder, line, text, cause):
    (folder / "f.csv").write_text(f"text,Allowed\nA flow,yes\n{text},no\n")
    status, output = command(line)
    assert status == 1 and "f.csv, row 3" in output.splitlines()[-1] and cause in output
    assert not list(folder.glob("o/**/*.parquet"))


@pytest.mark.parametrize("line", [AUDIT, "rate --model model --scenarios policy.xlsx --out r.csv"])
def test_a_full_or_read_only_disk_is_one_sentence(command, folder, monkeypatch, line):
    with monkeypatch.context() as patch:
        patch.setattr(os, "statvfs", lambda _: os.statvfs_result([0] * 10))
        assert command(line)[1].endswith("is full. Free some space, or name another.\n")
    monkeypatch.setattr(os, "access", lambda *_, **__: False)  # root may write anywhere
    status, output = command(line)
    assert status == 1 and "is read-only" in output and output.count("\n") == 1


def test_results_are_as_private_as_the_policy_and_an_old_verdict_is_set_aside(command, folder):
    (folder / "policy.xlsx").chmod(0o600)
    assert command(AUDIT)[0] == 0
    assert (
        command("rate --model model --scenarios policy.xlsx --wordings smoke --out r.csv")[0] == 0
    )
    ours = [folder / "r.csv", *(p for p in folder.glob("out/**/*") if ".snakemake" not in p.parts)]
    assert len(ours) > 20 and [path for path in ours if path.stat().st_mode & 0o077] == []
    verdict = (folder / "out/verdict.json").read_text()
    assert command(AUDIT.replace("--model model", "--model ./none"))[0] == 1
    assert not list(folder.glob("out/*.html")) and not (folder / "out/verdict.json").exists()
    assert (folder / "out/outdated/verdict.json").read_text() == verdict


def started(line):
    """An audit, once its first model job has begun."""
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    ignored = signal.signal(signal.SIGHUP, signal.SIG_DFL)  # or it would inherit the tests' nohup
    process = subprocess.Popen([*MAIN, *line.split()], **pipes, text=True, start_new_session=True)
    signal.signal(signal.SIGHUP, ignored)
    next(line for line in process.stdout if line.startswith("Preparing"))
    return process


@pytest.mark.slow
def test_a_second_audit_into_a_folder_in_use_changes_nothing(command, folder):
    (folder / "other").mkdir()
    policies.workbook(folder / "other/policy.xlsx", {"P": [policies.HEADER, *policies.rows()][:5]})
    first = started(AUDIT)
    status, output = command(AUDIT.replace("policy.xlsx", "other/policy.xlsx"))
    assert status == 1 and "Another run is using" in output
    assert first.communicate() and first.returncode == 0
    assert json.loads((folder / "out/verdict.json").read_text())["flows"] == 16


@pytest.mark.slow
@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGHUP])
def test_after_a_kill_or_a_closed_terminal_the_same_command_goes_on(command, folder, ending):
    first = started(AUDIT)
    children = psutil.Process(first.pid).children(recursive=True)
    first.send_signal(ending)
    first.communicate()
    assert first.returncode == (130 if ending == signal.SIGHUP else -ending)
    time.sleep(2)
    assert not [c for c in children if c.is_running() and c.status() != psutil.STATUS_ZOMBIE]
    assert command(AUDIT)[0] == 0 and (folder / "out/verdict.json").exists()
