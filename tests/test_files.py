"""Users' files in, stamped tables out."""

import csv
import dataclasses
import functools
import hashlib
import http.server
import io
import json
import tempfile
import threading
from pathlib import Path

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from privacy_circuits.errors import UserError
from privacy_circuits.files.export import as_csv
from privacy_circuits.flows.datasets import DATASETS
from privacy_circuits.flows.pair_files import PAIR_COLUMNS, read_pairs
from privacy_circuits.flows.scenarios import read_scenarios
from privacy_circuits.tables import atomic, read_provenance, read_table, write_table

CLEAN = "use,text,expected\nNone,Café shares it,-12.5\nNA,Nobody shares it,\n"
MEANT = [("None", "Café shares it", -12.5), ("NA", "Nobody shares it", None)]


def written(folder, content, name="flows.csv"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        CLEAN.encode("utf-16-be"),
        CLEAN.encode("utf-32"),
        CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        "sep=;\n" + CLEAN.replace(",", ";").replace("-12.5", "−12,5"),
        "My flows, 2026\n\n" + CLEAN.replace("use,text", " Use , TEXT") + ",,\n",
        "".join(f",{line},\n" for line in CLEAN.splitlines()),
    ],
)
def test_scenarios_as_people_save_them(tmp_path, content):
    assert read_scenarios(written(tmp_path, content))["use", "text", "expected"].rows() == MEANT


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
        (CLEAN + "None,Café shares it,3\n", "row 4 has the same text as .*row 2"),
        (CLEAN + "a,b,c,1\n", "row 4 has more cells"),
        (CLEAN + 'a,"b,1\nc,d,2\n', "row 4: a quote is never closed"),
        (CLEAN + ",b,1\n", "row 4: 'use' is empty"),
        ("use,flow\na,b\n", "no header row with 'text'"),
        ("text,Text\na,b\n", "two columns named 'text'"),
        ("text\n", "no rows"),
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


@pytest.fixture
def served(tmp_path):
    """The address of a local server of `tmp_path`."""
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_data_set_is_downloaded_checked_and_parsed(tmp_path, served, monkeypatch):
    flow = "Information about your age is collected by a shop in order to Sell it.."
    files = {"tier_2a.txt": f"Please rate. \\n{flow}\n", "tier_2_labels.txt": "-3.5"}
    for name, content in files.items():
        written(tmp_path, content, name)
    sums = {name: hashlib.sha256(content.encode()).hexdigest() for name, content in files.items()}
    dataset = dataclasses.replace(DATASETS["confaide"], url=served, checksums=sums)
    monkeypatch.delenv("PRIVACY_CIRCUITS_DATA", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with pytest.raises(UserError, match="does not match the known hash"):
        dataclasses.replace(dataset, checksums=dict.fromkeys(sums, "0")).rows()
    gone = dataclasses.replace(dataset, url=f"{served}/gone")
    with pytest.raises(UserError, match="set PRIVACY_CIRCUITS_DATA"):
        gone.rows()
    assert list(dataset.rows()[0].cells.values()) == ["your age", "a shop", "Sell it", flow, "-3.5"]
    assert gone.rows() == dataset.rows()  # from the cache


def test_an_offline_copy_that_differs_is_refused_and_kept(tmp_path, monkeypatch):
    (tmp_path / "confaide").mkdir()
    copy = written(tmp_path / "confaide", "edited", "tier_2a.txt")
    monkeypatch.setenv("PRIVACY_CIRCUITS_DATA", str(tmp_path))
    with pytest.raises(UserError, match=r"tier_2a\.txt lacks the published checksum"):
        read_scenarios("confaide")
    assert copy.read_text() == "edited"


@pytest.mark.reference
def test_confaide_is_as_published():
    scenarios = read_scenarios("confaide")
    assert [scenarios[c].n_unique() for c in ("text", "infotype", "recipient", "use")] == [
        98,
        7,
        7,
        14,
    ]
    assert (scenarios["expected"] > 0).sum() == 7


def test_tables_are_stamped_and_damage_is_named(tmp_path):
    path, table = tmp_path / "t[1].parquet", pl.DataFrame({"a": [1]})
    write_table(path, table, "scores", {"seed": 3})
    stamp = read_provenance(path)
    assert (stamp["format"], stamp["seed"], stamp["libraries"]["polars"]) == (1, 3, pl.__version__)
    assert read_table(path).equals(table)
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(UserError, match="not a whole Parquet"):
        read_table(path)
    table.write_parquet(path, metadata={"privacy_circuits": json.dumps({"format": 2})})
    with pytest.raises(UserError, match="Upgrade"):
        read_table(path)


def test_a_table_in_parts_is_whole_or_absent(tmp_path):
    def parts(fails):
        yield pl.DataFrame({"a": [1], "b": [["x"]]})
        yield pl.DataFrame({"a": [2], "b": [["y", "z"]]})
        if fails:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_table(tmp_path / "t.parquet", parts(True), "responses", {})
    assert not list(tmp_path.iterdir())
    write_table(tmp_path / "t.parquet", parts(False), "responses", {})
    assert read_table(tmp_path / "t.parquet").rows() == [(1, ["x"]), (2, ["y", "z"])]


def test_a_failed_write_keeps_the_old_file(tmp_path):
    path = written(tmp_path, "old")
    with pytest.raises(UserError, match="free space"), atomic(path) as scratch:
        scratch.write_text("half")
        raise OSError(28, "No space left on device")
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"


def test_exported_text_is_never_a_formula():
    assert as_csv(pl.DataFrame({"a": ["=1+1", "@x"], "b": [-1, 2]})) == "a,b\n'=1+1,-1\n'@x,2\n"


def test_a_layout_space_is_not_an_answers_own(tmp_path):
    (tmp_path / "p.csv").write_text('clean, corrupted, answer, foil\n"a, b", c,  yes, " no"\n')
    assert read_pairs(tmp_path / "p.csv").row(0)[:4] == ("a, b", "c", " yes", " no")
