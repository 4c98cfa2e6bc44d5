"""Makes a study's folder, and runs the workflow in it with a line of progress for each step."""

import codecs
import errno
import json
import os
import re
import shutil
import signal
import subprocess
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from privacy_circuits.config import Study
from privacy_circuits.errors import UserError
from privacy_circuits.files.documents import snakefile, validate, workflow_root
from privacy_circuits.files.outputs import check_output
from privacy_circuits.pipeline.config_files import read_config, study_config
from privacy_circuits.pipeline.locking import as_owner
from privacy_circuits.pipeline.outdated import set_aside_verdict
from privacy_circuits.progress import AT_A_TERMINAL

_CONFIG_FILES = "--configfile", "--configfiles"
_EDITABLE = ("config.yaml", "studies", "resources", "slurm", "profiles")
_PARTIAL_TARGETS = {"download", "measure", "locate", "patch", "disclosure", "explain_queries"}


def init_folder(folder: Path) -> list[Path]:
    """Copy what users edit. Files that exist are kept as they are, and returned."""
    root, kept = workflow_root(), []
    copies = {folder / "Snakefile": root / "workflow" / "own.smk"}
    for name in _EDITABLE:
        sources = filter(Path.is_file, [root / name, *(root / name).rglob("*")])
        copies |= {folder / source.relative_to(root): source for source in sources}
    for target, source in copies.items():
        if target.exists():
            kept.append(target)
            continue
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)
        except OSError as error:
            raise UserError(
                f"Cannot write {target}: {error.strerror}. Pick another folder."
            ) from None
    return kept


def check_system() -> None:
    if sys.platform == "win32":
        raise UserError("Studies and audits run on Linux and macOS. On Windows, use WSL.")


def run_study(
    arguments: Sequence[str], verbose: bool, folder: Path = Path(), prints_mapping: bool = True
) -> bool:
    """Run Snakemake with these arguments, and return whether the report is up to date."""
    check_system()
    options = {argument.partition("=")[0] for argument in arguments}
    if not (options & {*_CONFIG_FILES, "-d", "--directory"} or (folder / "config.yaml").exists()):
        raise UserError("There is no config.yaml here. Run `privacy-circuits init .` first.")
    for file in map(Path, _given_to(arguments, *_CONFIG_FILES)):
        read_config(file)
        if "\ufffd" in file.read_text("utf-8", "replace"):
            raise UserError(f"Snakemake reads a --configfile only as UTF-8. Save {file} so.")
    check_output(folder / "results")
    own = folder.resolve() / "Snakefile"
    is_ours = own.is_file() and "privacy_circuits" in own.read_text("utf-8", "replace")
    with TemporaryDirectory() as scratch:
        record = Path(scratch, "outcome.json")
        ours = [] if "--profile" in options else ["--cores", "all"]  # a later --cores wins
        ours += ["--logger", "privacy-circuits", "--logger-privacy-circuits-outcome", str(record)]
        ours += ["--logger-privacy-circuits-everything"] if verbose else []
        ours += [] if (folder / "profiles").is_dir() else _shipped_profile()
        ours += ["--snakefile", str(own if is_ours else snakefile())]
        status = _snakemake([*ours, *arguments], folder, prints_mapping)
        outcome = json.loads(record.read_text()) if record.exists() else {}
    if status and (log := outcome.get("failed_log")):  # with no status, a retry mended it
        set_aside_verdict(front_of(arguments, folder))
        raise UserError(_cause_in(_workdir(arguments, folder) / log))
    if status:
        raise UserError(outcome.get("error") or "Snakemake stopped, for the reason above.")
    is_idle = outcome.get("idle") and not options & _PARTIAL_TARGETS
    return bool(outcome.get("reported") or is_idle)


def front_of(arguments: Sequence[str], start: Path = Path()) -> Path:
    """Return the folder of the report that these arguments make."""
    folder = _workdir(arguments, start)
    files = [folder / "config.yaml", *map(Path, _given_to(arguments, *_CONFIG_FILES))]
    config = study_config(files)
    config |= dict(pair.split("=", 1) for pair in _given_to(arguments, "-C", "--config"))
    own = {key: config[key] for key in ("study", "report_at_top") if key in config}
    return folder / validate(own, Study, "config").front


def _shipped_profile() -> list[str]:
    """Spell the profile out as options, since Snakemake would announce its path in the package."""
    options = ["--workflow-profile", "none"]
    for key, value in read_config(workflow_root() / "profiles/default/config.yaml").items():
        values = value if isinstance(value, list) else [] if value is True else [value]
        options += [f"--{key}", *values]
    return options


def _workdir(arguments: Sequence[str], start: Path) -> Path:
    return Path(start, *_given_to(arguments, "-d", "--directory")[:1])


def _given_to(arguments: Sequence[str], *spellings: str) -> list[str]:
    """Return the values of one of Snakemake's options."""
    parser = ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument(*spellings, dest="values", nargs="*", default=[])
    return parser.parse_known_args(arguments)[0].values


def _snakemake(arguments: Sequence[str], folder: Path, prints_mapping: bool) -> int:
    """Run Snakemake and return its status. A signal that ends us stops it as Ctrl-C does."""

    def stop(number: int, _: object) -> None:
        stops.append(number)
        if not os.isatty(0) or number != signal.SIGINT:  # a terminal tells them all by itself
            with suppress(psutil.Error):
                for child in psutil.Process().children(recursive=True):
                    child.send_signal(signal.SIGINT)

    stops: list[int] = []
    # A closed terminal sends SIGHUP, unless `nohup` has it ignored. SIGINT is always handled, or
    # the jobs of a run in the background would inherit that it is ignored, and never stop.
    hangup = [] if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN else [signal.SIGHUP]
    before = {n: signal.signal(n, stop) for n in (signal.SIGINT, signal.SIGTERM, *hangup)}
    # Cluster jobs call `snakemake` and `python`, and must find this environment's.
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ.get('PATH', '')}"
    terminal = {AT_A_TERMINAL: "1"} if sys.stderr.isatty() else {}
    try:
        with subprocess.Popen(
            [sys.executable, "-m", "snakemake", *arguments],
            cwd=folder,
            env=os.environ | {"PATH": path} | terminal | as_owner(),
            stdout=None if prints_mapping else subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            bufsize=0,
        ) as process:
            # What follows a stop is the tracebacks of jobs that were just starting.
            decode = codecs.getincrementaldecoder("utf-8")("replace").decode
            while process.stderr and (written := process.stderr.read(4096)):
                with suppress(OSError):  # the terminal may be gone
                    print("" if stops else decode(written), end="", file=sys.stderr, flush=True)
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
    if stops:
        with suppress(OSError):  # the terminal may be gone
            print("Stopped. The same command goes on from here.", file=sys.stderr)
        raise KeyboardInterrupt
    return process.returncode


def _cause_in(log: Path) -> str:
    """Say why the job with this log failed."""
    text = log.read_text(errors="replace") if log.is_file() else ""
    if error := re.search(r"(?:^|\s)Error: (.*)", text, re.S):
        return error[1].strip()
    if os.strerror(errno.ENOSPC) in text or not shutil.disk_usage(log.parent).free:
        return f"The disk of {log.parent} is full. Free some space; finished results are kept."
    if "Traceback" in text:
        return f"{text.strip().splitlines()[-1]}\nThe traceback is in {log}."
    return f"A job was killed, perhaps for lack of memory or time. Its log is {log}."
