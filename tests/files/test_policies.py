"""Policy workbooks and other people's files, as they are."""

import json
from datetime import date
from itertools import product

import openpyxl
import polars as pl
import pytest

from privacy_circuits import UserError, read_pairs, read_scenarios
from privacy_circuits.files.export import write_workbook
from privacy_circuits.flows.scenarios import parameters_of
from privacy_circuits.models.hub import PinnedModel
from privacy_circuits.pipeline.config_files import read_config
from tests.files.test_files import written
from tests.policies import HEADER, READERS, RECORDS, rows, workbook

CROSS = [f"{record},{reader}" for record, reader in product(RECORDS, READERS)]


@pytest.fixture
def read(tmp_path):
    def from_content(content, *arguments, hidden=(), **options):
        if isinstance(content, dict):
            path = workbook(tmp_path / "policy.xlsx", content, hidden)
        else:
            path = written(tmp_path, content)
        return read_scenarios(path, *arguments, **options)

    return from_content


def test_a_workbook_needs_no_template_and_keeps_its_notes(tmp_path):
    flows = read_scenarios(workbook(tmp_path / "policy.xlsx"))
    assert parameters_of(flows) == ["data_type", "recipient"] and len(flows) == 16
    assert flows.row(0, named=True) == {
        "scenario": 0,
        "data_type": "your location",
        "recipient": "a doctor",
        "text": "Someone shares your location with a doctor.",
        "expected": -50,
        "expected_source": "policy.xlsx",
        "norm reviewer_a": -100,
        "norm reviewer_b": 0,
        "note id": "P-1",
        "note comments": "=1+1 <b>ask</b>",
    }


@pytest.mark.parametrize(
    "header, cells, options, norms",
    [
        ("Allowed?", ["Yes", "NO", "it depends", ""], {}, [100, -100, 0, None]),
        ("Decision", ["permitted", "Not-allowed.", "n/a"], {}, [100, -100, None]),
        ("Violation?", ["yes", "no"], {}, [-100, 100]),
        ("Not allowed", ["yes", "no"], {}, [-100, 100]),
        ("Dana", ["y", "n"], {"norm_columns": ["dana"], "yes_means": "allowed"}, [100, -100]),
        ("expected", ["1", "3", "4"], {"scale": "1 to 5"}, [-100, 0, 50]),
        ("expected", ["1", "3", "4"], {"scale": "5-1"}, [100, 0, -50]),
        ("Rating (1–7)", ["1", "4", "7"], {}, [-100, 0, 100]),
        ("Rating (-2 to 2)", ["-2", "1"], {}, [-100, 50]),
        ("expected", ["90%", "-40%"], {}, [90, -40]),
        ("expected", ["90", "20"], {}, [90, 20]),
    ],
)
def test_norms_as_people_write_them(read, header, cells, options, norms):
    lines = (f"{flow},{cell}" for flow, cell in zip(CROSS, cells, strict=False))
    flows = read("\n".join([f"what,who gets it,{header}", *lines]), **options)
    assert flows["expected"].to_list() == norms
    assert parameters_of(flows) == ["what", "who_gets_it"]


@pytest.mark.parametrize(
    "header, cells, message",
    [
        ("expected", ["1", "5", "2"], "'expected' has numbers from 1 to 5(?s:.*)--scale '1 to 5'"),
        ("expected", ["0.9", "0.1"], "scale is not stated"),
        ("expected", ["90%", "10%"], "--scale '0 to 100'"),
        ("Rating", ["90", "10"], "--scale '0 to 100'"),
        ("Rating 1-5", ["1", "6"], "row 3: 'Rating 1-5' is '6'"),
        ("Decision", ["allowed", "allowed", "alowed"], "row 4: 'Decision' is 'alowed'"),
    ],
)
def test_doubtful_norms_are_named(read, header, cells, message):
    lines = (f"{flow},{cell}" for flow, cell in zip(CROSS, cells, strict=False))
    with pytest.raises(UserError, match=message):
        read("\n".join([f"what,to,{header}", *lines]))


def test_a_parameter_of_yes_and_no_is_no_norm(read):
    flows = read("Record,Consent,Allowed\na chart,yes,yes\na chart,no,no\n")
    assert flows["text", "expected"].rows() == [
        ("Someone shares a chart. Consent: yes.", 100),
        ("Someone shares a chart. Consent: no.", -100),
    ]


def test_only_reviewers_are_averaged(read):
    flows = read("Record,Board approved,Risk score,Decision\na chart,yes,5,forbidden\n")
    assert flows["note board_approved", "expected"].row(0) == ("yes", -100)
    with pytest.raises(UserError, match="'Compliant', 'Allowed' could each be the norm"):
        read("Record,Compliant,Allowed\na chart,yes,no\n")


def test_an_agreed_column_outranks_its_reviewers(read):
    flows = read("what,to,Rater 1,Rater 2,Final\nx,y,allow,allow,deny\n")
    assert flows["expected", "norm rater_1"].row(0) == (-100, 100)


def test_a_template_names_headers_as_written_and_outranks_a_text_column(read):
    content = "Data type,text\na chart,Old words\n"
    assert read(content, "Send {Data type}.")["text"][0] == "Send a chart."
    with pytest.raises(
        UserError, match=r"'Data typ', which is no column. Did you mean 'Data type'"
    ):
        read(content, "Send {Data typ}.")


@pytest.mark.parametrize(
    "template, text",
    [
        ("Send {a} {b}.", "Send x."),
        ("Send {a}, {b}, now", "Send x, now"),
        ("{b}, send {a} ({b})", "send x"),
    ],
)
def test_a_blank_value_leaves_no_trace(read, template, text):
    assert read("a,b,expected\nx,,50\nx,y,50\n", template)["b", "text"].row(0) == ("", text)


def test_a_blank_value_beside_one_other_is_no_heading(read):
    assert read("a,b\nx,\nx,y\n", "Send {a} {b}.")["text"].to_list() == ["Send x.", "Send x y."]


@pytest.mark.parametrize("name, template", [("text", None), ("tale", "{tale}")])
def test_beside_whole_sentences_a_parameter_is_a_column_that_they_mention(read, name, template):
    lines = (f'Q{n},{flow},calm,"Q{n}: {flow}"' for n, flow in enumerate(CROSS))
    flows = read("\n".join([f"item,a,b,tone,{name}", *lines]), template)
    assert parameters_of(flows) == ["a", "b"]
    assert flows["note item", "note tone"].row(1) == ("Q1", "calm")


def test_a_sentence_column_may_have_any_name(read):
    flows = read(
        "Case,Description,OK?\nA,A nurse reads the chart,yes\nB,A clerk sells the chart,no\n"
    )
    assert flows["text", "expected"].row(1) == ("A clerk sells the chart", -100)


def test_hidden_sheets_and_keys_are_skipped_and_alike_sheets_joined(read):
    first, *rest = rows()
    sheets = {
        "old": [HEADER, ["P-0", "a", "b", "yes", "yes"]],
        "Key": [["Word", "Means", "Since"], ["Allowed", "go", 2020]],
    }
    sheets |= {"Wards": [HEADER, first], "Clinics": [["Title"], HEADER, *rest]}
    assert read(sheets, hidden=["old"])["note id"].to_list() == [row[0] for row in rows()]
    assert len(read(sheets, hidden=["old"], sheet="Wards")) == 1
    sheets["Clinics"][1] = ["ID", "Record", *HEADER[2:]]
    with pytest.raises(UserError, match="different columns, on the sheets 'Wards', 'Clinics'"):
        read(sheets, hidden=["old"])


def test_headings_and_totals_are_no_flows_and_merged_cells_fill_their_rows(tmp_path):
    table = [HEADER, ["Section A"], *rows(), ["Total", "", "", 16], ["Approved by the board"]]
    book = openpyxl.load_workbook(path := workbook(tmp_path / "policy.xlsx", {"Policy": table}))
    book.active.merge_cells("B3:B6")
    book.save(path)
    assert read_scenarios(path)["data_type", "recipient"].rows() == [*product(RECORDS, READERS)]


@pytest.mark.parametrize(
    "cell, shown",
    [
        ((date(2024, 3, 1), "yyyy-mm-dd"), "2024-03-01"),
        ((date(2024, 3, 1), "d mmmm yyyy"), "1 March 2024"),
        ((0.07, "0%"), "7%"),
        ((7, "000"), "007"),
        (12, "12"),
        ((1 / 3, "0.00"), "0.33"),
        ("two\r\nlines", "two lines"),
    ],
)
def test_a_cell_is_what_the_sheet_shows(read, cell, shown):
    assert read({"S": [["when"], [cell]]}, "On {when}")["text"][0] == f"On {shown}"


def test_a_failed_formula_is_named(tmp_path):
    book = openpyxl.Workbook()
    for row in ["text", "expected", "notes"], ["a", 50, "#REF!"], ["b", "#DIV/0!"]:
        book.active.append(row)
    book.save(tmp_path / "flows.xlsx")
    with pytest.raises(UserError, match="row 3: cell B3 is #DIV/0!"):
        read_scenarios(tmp_path / "flows.xlsx")


def test_nested_fields_are_columns(tmp_path):
    records = [{"seed": {"type": ["a", "b"]}, "vignette": {"story": "It is sent."}}]
    path = written(tmp_path, json.dumps({"version": 2, "cases": records}), "flows.json")
    flows = read_scenarios(path, "{vignette.story}")
    assert flows["note seed_type", "text"].row(0) == ("a, b", "It is sent.")


def test_several_answers_are_kept(tmp_path):
    pair = {"clean": "a", "corrupt": "b", "answers": [" x", " y"], "wrong_answers": [" z"]}
    table = read_pairs(written(tmp_path, json.dumps({"prompts": [pair]}), "pairs.json"))
    assert table.drop("origin").row(0) == ("a", "b", " x", " z", [" y"])
    assert read_pairs(table).drop("origin").equals(table.drop("origin"))


def test_a_config_is_read_as_it_is_written(tmp_path):
    content = "study: 1.10\nmodels: [{source: m, name: 007}]\nseed: 3\nscenarios: Café\n"
    config = read_config(written(tmp_path, content.encode("cp1252"), "config.yaml"))
    assert config == {
        "study": "1.10",
        "models": [{"source": "m", "name": "007"}],
        "seed": 3,
        "scenarios": "Café",
    }


@pytest.mark.parametrize(
    "name, content, reader, message",
    [
        ("config.yaml", "a: " + "[" * 5000 + "]" * 5000, read_config, "nested too deeply"),
        ("config.yaml", "a: " + "{a: " * 50_000, read_config, "nested too deeply"),
        ("config.yaml", "é:\n\t- b", read_config, "line 2: .*Use spaces, not tabs"),
        ("flows.json", "[" * 50_000, read_scenarios, "nested too deeply"),
        ("model.json", "", PinnedModel.read, "model.json is empty or damaged"),
        ("flows.xlsx", "no zip", read_scenarios, "Cannot open .*flows.xlsx"),
    ],
    ids=["yaml", "yaml mappings", "tabs", "json", "model", "workbook"],
)
def test_broken_files_get_one_line(tmp_path, name, content, reader, message):
    with pytest.raises(UserError, match=message):
        reader(written(tmp_path, content, name))


def test_text_stays_text_in_a_workbook(tmp_path):
    texts = ["=1+1", "{=A1}", "http://example.org", "007"]
    write_workbook(tmp_path / "out.xlsx", pl.DataFrame({"=a": texts, "b": [1.5, None, 2, 3]}))
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in sheet["A"]] == [
        (text, "s", None) for text in ["=a", *texts]
    ]
    assert [cell.value for cell in sheet["B"]] == ["b", 1.5, None, 2, 3]
