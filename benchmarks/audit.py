"""Times the README's `audit`, on the example policy of 60 rules, in an empty folder.

    python -m benchmarks.audit FOLDER [--command PATH]

PATH is the `privacy-circuits` to time, such as a wheel's.
"""

import subprocess
import time
from pathlib import Path

import typer

from benchmarks.harness import MODEL


def main(folder: Path, command: str = "privacy-circuits") -> None:
    folder.mkdir(parents=True)
    start = time.perf_counter()
    said = subprocess.check_output(
        [command, "audit", "insurer", "--model", MODEL, "--out", "audit"],
        cwd=folder,
        stderr=subprocess.STDOUT,
        text=True,
    )
    print(f"{said}\n{time.perf_counter() - start:.0f} s, {len(said.splitlines())} lines")


if __name__ == "__main__":
    typer.run(main)
