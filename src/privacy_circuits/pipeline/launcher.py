"""Runs the workflow that ships in the package, from any folder."""

import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from privacy_circuits.errors import UserError
from privacy_circuits.files.documents import workflow_root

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


def run_snakemake(arguments: Sequence[str]) -> NoReturn:
    options = {argument.partition("=")[0] for argument in arguments}
    elsewhere = options & {"--configfile", "--configfiles", "-d", "--directory"}
    if not (elsewhere or Path("config.yaml").exists()):
        raise UserError("There is no config.yaml here. Run `privacy-circuits init .` first.")
    # Cluster jobs call `snakemake` and `python`, and must find this environment's.
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ.get('PATH', '')}"
    cores = [] if "--profile" in options else ["--cores", "all"]  # a later --cores wins
    ours = [*cores, "--snakefile", str(workflow_root() / "Snakefile")]
    os.execv(sys.executable, [sys.executable, "-m", "snakemake", *ours, *arguments])
