"""Input past a limit is refused under a cap on memory and time. Input within one is read."""

import json
import os
import resource
import subprocess
import sys
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import polars as pl
import pytest

from privacy_circuits import read_scenarios

READ = """
import sys
from privacy_circuits import UserError, read_scenarios
from privacy_circuits.disclosure.task_files import read_tasks
try:
    print(len((read_tasks if "tasks" in sys.argv[1] else read_scenarios)(sys.argv[1])), "rows read")
except UserError as error:
    print(error)
"""


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))


def said_of(path):
    command = [sys.executable, "-c", READ, path]
    env = os.environ | {"OMP_NUM_THREADS": "1", "POLARS_MAX_THREADS": "1"}  # threads take memory
    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=capped, env=env)
    assert done.returncode == 0, done.stderr[-2000:]
    return done.stdout


def text(make):
    return lambda path: path.write_text(make())


def workbook(path, change=lambda sheet: None):
    book = openpyxl.Workbook()
    for row in [("text", "expected"), ("A nurse tells a doctor.", 50), ("A spy tells all.", -50)]:
        book.active.append(row)
    change(book.active)
    book.save(path)


def rewritten(old, new):
    def write(path):
        workbook(plain := path.with_name("plain.xlsx"))
        with ZipFile(plain) as source, ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as out:
            for name in source.namelist():
                out.writestr(name, source.read(name).replace(old, new()))

    return write


def sparse(path):
    with path.open("wb") as file:
        file.truncate(200_000_001)


def aliases():
    levels = (f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 10)}]" for n in range(12))
    return "\n".join(["a0: &a0 [word]", *levels, "parameters: {reader: *a12}"])


END = b"</sheetData>"
ROW = b"<row><c><v>1</v></c></row>"
WHOLE_SHEET = b'<mergeCells><mergeCell ref="A4:XFD1048576"/></mergeCells>'
LONG = "word " * 200_001
PAST = {
    "large.csv": (sparse, "is larger than 200 MB"),
    "rows.csv": (text(lambda: "text\n" + "A flow.\n" * 1_000_001), "1,000,000 rows"),
    "lines.csv": (text(lambda: "text\n" + "ab\n" * 6_000_000), "5,000,000 lines"),
    "columns.csv": (text(lambda: "text" + ",c" * 20_000), "row 1 has more than 16,384 columns"),
    "cell.csv": (text(lambda: f"text\nA flow.\n{LONG}"), "row 3 has more than 1,000,000 char"),
    "rows.json": (text(lambda: json.dumps([{"text": "a"}] * 1_000_001)), "1,000,000 rows"),
    "keys.jsonl": (
        text(lambda: "\n".join(json.dumps({"text": "a", n: 1}) for n in range(16_000))),
        "20,000,000 cells",
    ),
    "number.json": (text(lambda: '{"text": ' + "9" * 5000 + "}"), "too long a number"),
    "tasks.jsonl": (text(lambda: json.dumps({"job": LONG})), "row 1 has more than 1,000,000 char"),
    "rows.parquet": (
        lambda path: pl.select(text=pl.repeat("a", 20_000_000)).write_parquet(path),
        "1,000,000 rows",
    ),
    "aliases.yaml": (text(aliases), "5,000,000 values"),
    "packed.xlsx": (rewritten(END, lambda: b" " * 200_000_000 + END), "unpacked, is larger"),
    "rows.xlsx": (rewritten(END, lambda: ROW * 999_999 + END), "1,000,000 rows"),
    "merged.xlsx": (rewritten(END, lambda: END + WHOLE_SHEET), "1,000,000 merged cells"),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", PAST)
def test_input_past_a_limit_is_refused(tmp_path, name):
    write, message = PAST[name]
    write(tmp_path / name)
    said = said_of(tmp_path / name)
    assert name in said and message in said


def test_formatting_the_farthest_cell_adds_no_rows(tmp_path):
    workbook(path := tmp_path / "f.xlsx", lambda s: setattr(s["XFD1048576"], "style", "Good"))
    assert said_of(path) == "2 rows read\n"


def test_a_cell_at_the_limit_is_read_whole(tmp_path):
    """Its commas would make too many columns, and are not the separator."""
    cell = "so, " * 249_999 + "end."
    (path := tmp_path / "f.tsv").write_text(f"text\texpected\n{cell}\t50\n")
    assert read_scenarios(path)["text"].to_list() == [cell]
