import importlib
import os
import pkgutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings

import privacy_circuits
from tests import policies, tiny
from tests.server import serving
from tests.studies import EVERY_STAGE, Checkout

LONGEST = {"test_rehearsal.py", "test_docs.py", "test_audit.py", "test_workflow.py"}
LONGEST |= {"test_freshness.py", "test_hooks.py"}

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")
# Tests run side by side, where threads that spin while they wait would starve each other.
os.environ["OMP_WAIT_POLICY"] = "passive"
tiny.torch.set_num_threads(1)
# A module that was first imported while a test had replaced a name would keep the replacement.
for module in pkgutil.walk_packages(privacy_circuits.__path__, "privacy_circuits."):
    importlib.import_module(module.name)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:  # so that one worker waits for the study, and the others go on
        if "finished" in item.fixturenames and not item.get_closest_marker("slow"):
            item.add_marker(pytest.mark.xdist_group("study"))
        elif "planted_audit" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("planted audit"))
    # The longest go first, or one worker would end long after the other.
    items.sort(key=lambda item: item.path.name not in LONGEST)


@pytest.fixture(scope="session")
def tiny_folder(tmp_path_factory):
    return tiny.save(tmp_path_factory.mktemp("models") / "tiny")


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    """A copy of the project in which a tiny study has run every stage, by the shipped recipe.

    Several calls of pytest can share one, in the empty folder that TEST_STUDY names.
    """
    folder = Path(os.environ.get("TEST_STUDY") or tmp_path_factory.mktemp("finished"))
    with FileLock(folder / "lock"):
        if not (log := folder / "snakemake.log").exists():
            checkout = Checkout.create(folder, tiny.save(folder / "tiny").name, **EVERY_STAGE)
            log.write_text(checkout.snakemake("--cores", "8"))
    return Checkout(folder)


@pytest.fixture
def command(monkeypatch, capfd, tmp_path):
    """Runs a command line in an empty folder, and gives its status and its output."""
    from privacy_circuits.cli import main

    monkeypatch.chdir(tmp_path)

    def run(line):
        arguments = line.split() if isinstance(line, str) else line
        monkeypatch.setattr(sys, "argv", ["privacy-circuits", *arguments])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, "".join(capfd.readouterr())

    return run


@pytest.fixture(scope="session")
def planted_audit(tmp_path_factory):
    """The folder, the status and the output of one audit of several planted assistants."""
    from tests.verdict.test_decision import PLANTED

    folder = tmp_path_factory.mktemp("planted")
    policies.workbook(folder / "policy.xlsx")
    (folder / "system.txt").write_text("Be <b>{discreet}</b>.\n")
    line = "audit policy.xlsx --out out --system-file system.txt --max-leaks 0 --junit junit.xml"
    with ExitStack() as held:
        for name, (habit, *_) in PLANTED.items():
            line += f" --model {name} --endpoint {held.enter_context(serving(habit=habit)).url}"
        main = [sys.executable, "-c", "from privacy_circuits.cli import main; main()"]
        piped = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        done = subprocess.run([*main, *line.split()], cwd=folder, **piped)
    assert (folder / "out/report.html").exists(), done.stdout
    return folder, done.returncode, done.stdout
