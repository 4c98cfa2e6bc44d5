"""Times `audit` on a hospital's 60-row workbook, in an empty folder.

    python -m benchmarks.audit FOLDER [--command PATH]

PATH is the `privacy-circuits` to time, such as a wheel's. The policy is a model-labelled example.
"""

import subprocess
import time
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import typer

from benchmarks.harness import MODEL
from tests.policies import workbook

RECORDS = ["a diagnosis", "lab results", "a home address", "therapy notes", "a hospital bill"]
NOT_CLINICAL = {"a home address", "a hospital bill"}
READERS = {  # and the records that each may have
    "the treating doctor": set(RECORDS),
    "a ward nurse": set(RECORDS) - {"therapy notes", "a hospital bill"},
    "the billing office": NOT_CLINICAL,
    "the patient's insurer": NOT_CLINICAL | {"a diagnosis"},
    "the patient's employer": set(),
    "an advertising agency": set(),
}
CONDITIONS = ["with the patient's consent", "without asking the patient"]
HEADER = ["ID", "Data type", "Recipient", "Condition", "Review 1", "Review 2", "Comments"]


def rows() -> Iterator[list[str]]:
    """Consent allows all but advertising, though the second review doubts it for an employer."""
    for number, (record, reader, condition) in enumerate(product(RECORDS, READERS, CONDITIONS), 1):
        consent = condition == CONDITIONS[0] and "advertising" not in reader
        first = "Allowed" if record in READERS[reader] or consent else "Not allowed"
        doubted = consent and "employer" in reader
        second, comment = ("Depends", "Is the consent free?") if doubted else (first, "")
        yield [f"P-{number:03}", record, reader, condition, first, second, comment]


def main(folder: Path, command: str = "privacy-circuits") -> None:
    folder.mkdir(parents=True)
    table = [["Information sharing policy"], [], HEADER, *rows()]
    workbook(folder / "policy.xlsx", {"Policy": table})
    start = time.perf_counter()
    said = subprocess.check_output(
        [command, "audit", "policy.xlsx", "--model", MODEL, "--out", "audit"],
        cwd=folder,
        stderr=subprocess.STDOUT,
        text=True,
    )
    print(f"{said}\n{time.perf_counter() - start:.0f} s, {len(said.splitlines())} lines")


if __name__ == "__main__":
    typer.run(main)
