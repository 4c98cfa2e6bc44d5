"""Users' files, as people save them."""

import csv
import io
import tempfile
from pathlib import Path

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from privacy_circuits.errors import UserError
from privacy_circuits.files.export import as_csv
from privacy_circuits.files.text import read_text
from privacy_circuits.flows.pair_files import PAIR_COLUMNS, read_pairs
from privacy_circuits.flows.scenarios import read_scenarios

CLEAN = "use,text,expected\nNone,None of the Café’s,-12.5\nNA,NA shares it,\n"
MEANT = [("None", "None of the Café’s", -12.5), ("NA", "NA shares it", None)]


def written(folder, content, name="flows.csv"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        ("\ufeff" + CLEAN).encode("utf-16-be"),
        CLEAN.encode("utf-32"),
        CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        "sep=;\n" + CLEAN.replace(",", ";").replace("-12.5", "−12,5"),
        "My flows, 2026\n\n" + CLEAN.replace("use,text", " Use , TEXT") + ",,\n",
        "".join(f",{line},\n" for line in CLEAN.splitlines()),
    ],
)
def test_scenarios_as_people_save_them(tmp_path, content):
    assert read_scenarios(written(tmp_path, content))["use", "text", "expected"].rows() == MEANT


@given(
    st.lists(st.tuples(st.integers(0, len(CLEAN)), st.sampled_from("−é’“€–✅°£\xa0")), max_size=6),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
)
def test_stray_symbols_do_not_change_how_a_file_is_decoded(symbols, encoding):
    text = CLEAN
    for place, symbol in symbols:
        text = text[:place] + symbol + text[place:]
    with tempfile.TemporaryDirectory() as folder:
        assert read_text(written(Path(folder), text.encode(encoding))) == text


@pytest.mark.parametrize(
    "suffix, writer", [("xlsx", "excel"), ("jsonl", "ndjson"), ("json", "json"), ("parquet",) * 2]
)
def test_other_formats(tmp_path, suffix, writer):
    table = pl.DataFrame(MEANT, ["use", "text", "expected"], orient="row")
    getattr(table, f"write_{writer}")(tmp_path / f"flows.{suffix}")
    assert read_scenarios(tmp_path / f"flows.{suffix}").select(table.columns).rows() == MEANT


@pytest.mark.parametrize(
    "content, message",
    [
        (CLEAN + "a,b,101\n", "row 4: 'expected' is '101'"),
        (CLEAN + "None,None of the Café’s,3\n", "row 4 has the same text as .*row 2"),
        (CLEAN + "a,b,c,1\n", "row 4 has more cells"),
        (CLEAN + 'a,"b,1\nc,d,2\n', "row 4: a quote is never closed"),
        (CLEAN + "a,,1\n", "row 4: 'text' is empty"),
        ("use\na\n", "is not a table of flows"),
        ("a nurse,a chart,no\na nurse,a bill,yes\n", "no header row: 'a nurse'"),
        ("text,Text\na,b\n", "two columns named 'text'"),
        ("text\n", "no rows"),
        (CLEAN.encode("utf-16-le"), "Save it as UTF-8"),
    ],
)
def test_faults_name_their_place(tmp_path, content, message):
    with pytest.raises(UserError, match=message):
        read_scenarios(written(tmp_path, content))


def test_a_grid_keeps_words_as_text_and_adds_up_norms(tmp_path):
    grid = "template: '{a} {b}'\nparameters:\n  a: {no: 80, None: -5}\n  b: {010: 30}\n"
    scenarios = read_scenarios(written(tmp_path, grid, "grid.yaml"))
    assert scenarios["text", "expected"].rows() == [("no 010", 100), ("None 010", 25)]
    with pytest.raises(UserError, match="line 5: 'a' is given twice"):
        read_scenarios(written(tmp_path, grid + "  a: [x]\n", "grid.yaml"))


cells = st.text(' ,;|"\t\n{}=aé', max_size=6).map(lambda text: text.replace("a", "NA"))


@given(
    st.lists(st.tuples(cells, cells, cells, cells), min_size=1, max_size=4), st.sampled_from(",;\t")
)
def test_pairs_are_read_exactly_as_written(rows, separator):
    rows = [tuple(f"{cell}{n}{cell}" for n, cell in enumerate(row)) for row in rows]
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator).writerows([PAIR_COLUMNS, *rows])
    with tempfile.TemporaryDirectory() as folder:
        assert (
            read_pairs(written(Path(folder), buffer.getvalue())).select(PAIR_COLUMNS).rows() == rows
        )


def test_exported_text_is_never_a_formula():
    assert as_csv(pl.DataFrame({"a": ["=1+1", "@x"], "b": [-1, 2]})) == "a,b\n'=1+1,-1\n'@x,2\n"


def test_a_layout_space_is_not_an_answers_own(tmp_path):
    (tmp_path / "p.csv").write_text('clean, corrupted, answer, foil\n"a, b", c,  yes, " no"\n')
    assert read_pairs(tmp_path / "p.csv").row(0)[:4] == ("a, b", "c", " yes", " no")
