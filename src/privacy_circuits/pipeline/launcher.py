"""Runs the workflow that ships in the package, from any folder."""

import os
import shutil
import signal
import subprocess
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil
from rich.console import Console

from privacy_circuits.config import Study
from privacy_circuits.errors import UserError
from privacy_circuits.files.documents import validate, workflow_root
from privacy_circuits.files.outputs import check_output
from privacy_circuits.pipeline.config_files import read_config
from privacy_circuits.pipeline.locking import as_owner
from privacy_circuits.pipeline.outdated import set_aside_verdict
from privacy_circuits.pipeline.watching import TARGETS, Watcher

LOG = Path("results", "run.log")
_CONFIG_FILES = "--configfile", "--configfiles"
_EDITABLE = ("config.yaml", "studies", "resources", "slurm")


def init_folder(folder: Path) -> list[Path]:
    """Copy what users edit. Files that exist are kept as they are, and returned."""
    root, kept = workflow_root(), []
    for name in _EDITABLE:
        for source in filter(Path.is_file, [root / name, *(root / name).rglob("*")]):
            target = folder / source.relative_to(root)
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


def run_study(
    arguments: Sequence[str], verbose: bool, folder: Path = Path(), prints_mapping: bool = True
) -> bool:
    """Whether the report is known to be up to date."""
    options = {argument.partition("=")[0] for argument in arguments}
    elsewhere = options & {*_CONFIG_FILES, "-d", "--directory"}
    if not (elsewhere or (folder / "config.yaml").exists()):
        raise UserError("There is no config.yaml here. Run `privacy-circuits init .` first.")
    for file in map(Path, given_to(arguments, *_CONFIG_FILES)):
        read_config(file)
        if "\ufffd" in file.read_text("utf-8", "replace"):
            raise UserError(f"Snakemake reads a --configfile only as UTF-8. Save {file} so.")
    check_output(folder / LOG)
    # Cluster jobs call `snakemake` and `python`, and must find this environment's.
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ.get('PATH', '')}"
    cores = [] if "--profile" in options else ["--cores", "all"]  # a later --cores wins
    ours = [*cores, "--snakefile", str(workflow_root() / "Snakefile")]
    command = [sys.executable, "-m", "snakemake", *ours, *arguments]
    started = subprocess.Popen(
        command,
        cwd=folder,
        env=os.environ | {"PATH": path} | as_owner(),
        stdout=None if prints_mapping else subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    )
    console = Console(stderr=True, highlight=False, quiet=verbose)
    _follow(started, watcher := Watcher(console), verbose, folder / LOG)
    if started.returncode:
        if watcher.has_failed_job:
            set_aside_verdict(front_of(arguments, folder))
        raise UserError(watcher.cause(folder))
    if idle := [line for line in watcher.lines if line.startswith("Nothing to be done")]:
        console.out(idle[0])
    elif not watcher.stages:
        console.out(*watcher.lines, sep="\n")
    return watcher.has_reported or bool(idle and not options & TARGETS)


def given_to(arguments: Sequence[str], *spellings: str) -> list[str]:
    """The values of one of Snakemake's options."""
    parser = ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument(*spellings, dest="values", nargs="*", default=[])
    return parser.parse_known_args(arguments)[0].values


def front_of(arguments: Sequence[str], start: Path = Path()) -> Path:
    """The folder of the report that these arguments make."""
    folder, config = Path(start, *given_to(arguments, "-d", "--directory")[:1]), dict[str, object]()
    for file in given_to(arguments, *_CONFIG_FILES) or [str(folder / "config.yaml")]:
        config |= read_config(Path(file))
    config |= dict(pair.split("=", 1) for pair in given_to(arguments, "-C", "--config"))
    own = {key: config[key] for key in ("study", "report_at_top") if key in config}
    return folder / validate(own, Study, "config").front


def _follow(started: subprocess.Popen, watcher: Watcher, verbose: bool, log: Path) -> None:
    def stop(number: int, _: object) -> None:
        stops.append(number)
        if not os.isatty(0) or number != signal.SIGINT:  # a terminal tells them all by itself
            with suppress(psutil.Error):
                for process in psutil.Process().children(recursive=True):
                    process.send_signal(signal.SIGINT)

    stops: list[int] = []
    # A closed terminal sends the last of these, unless `nohup` has it ignored.
    endings = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    heeded = (number for number in endings if signal.getsignal(number) != signal.SIG_IGN)
    before = {number: signal.signal(number, stop) for number in heeded}
    try:
        with started, ExitStack() as stack:
            kept = None
            for line in started.stderr or ():
                if not kept and watcher.stages:  # a dry run leaves nothing behind
                    log.parent.mkdir(exist_ok=True)
                    log.touch(0o600)  # errors may quote a private file
                    kept = stack.enter_context(log.open("a", encoding="utf-8", buffering=1))
                    print(*watcher.lines, sep="\n", file=kept)
                if kept:
                    kept.write(line)
                watcher.read(line.rstrip())
                print(line * verbose, end="", file=sys.stderr)
    finally:
        watcher.bars.live.stop()
        for number, handler in before.items():
            signal.signal(number, handler)
    if stops:
        with suppress(OSError):  # the terminal may be gone
            print("Stopped. The same command goes on from here.", file=sys.stderr)
        raise KeyboardInterrupt
