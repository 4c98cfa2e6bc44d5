"""Times the default study of each clone, one after the other, with the minutes of each rule.

    python -m benchmarks.study CLONE [CLONE ...]

Installing is not timed, and the model should be downloaded already. Ratios are to the last clone.
"""

import subprocess
import time
from collections import Counter
from pathlib import Path

import polars as pl
import typer


def minutes(clone: Path) -> float:
    subprocess.run(["make", "setup"], cwd=clone, check=True)
    start = time.perf_counter()
    subprocess.run(["make", "run"], cwd=clone, check=True)
    return (time.perf_counter() - start) / 60


def by_rule(logs: Path) -> list[tuple[str, float]]:
    """Of the model jobs, which note their own time."""
    spent: dict[str, float] = Counter()
    for file in logs.rglob("*.tsv"):
        spent[file.relative_to(logs).parts[0]] += pl.read_csv(file, separator="\t")["s"].sum() / 60
    return sorted(spent.items(), key=lambda item: -item[1])


def main(clones: list[Path]) -> None:
    if used := [str(clone) for clone in clones if (clone / "results").exists()]:
        raise typer.BadParameter(f"{', '.join(used)} has results, which would not be made again.")
    totals = [minutes(clone) for clone in clones]
    for clone, total in zip(clones, totals, strict=True):
        print(f"{clone}: {total:.1f} minutes, a ratio of {total / totals[-1]:.2f}")
        for rule, spent in by_rule(clone / "results/default/logs"):
            print(f"  {rule:16}{spent:5.1f}")


if __name__ == "__main__":
    typer.run(main)
