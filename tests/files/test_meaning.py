"""A policy is read as its author meant it, or the author is asked."""

import csv
import re
import shlex
from itertools import product

import polars as pl
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from privacy_circuits import UserError, read_scenarios
from privacy_circuits.files.documents import workflow_root
from privacy_circuits.flows import vocabulary
from privacy_circuits.flows.scenarios import open_scenarios, parameters_of
from privacy_circuits.pipeline.plan import Plan
from tests.policies import READERS, RECORDS, is_allowed, workbook

FLOWS = [
    (record, reader, is_allowed(record, reader)) for record, reader in product(RECORDS, READERS)
]
MEANT = {f"Someone shares {what} with {who}.": 100 if fine else -100 for what, who, fine in FLOWS}


def policy(header, *columns):
    """A table of the flows. Each further column is a function of whether its flow is allowed."""
    rows = [[what, who, *(column(fine) for column in columns)] for what, who, fine in FLOWS]
    return [["Data type", "Recipient", *header], *rows]


def either(allowed, forbidden):
    return lambda fine: allowed if fine else forbidden


def matrix(corner, allowed, forbidden):
    cell = either(allowed, forbidden)
    rows = ([what, *(cell(is_allowed(what, who)) for who in READERS)] for what in RECORDS)
    return [[corner, *READERS], *rows]


def turned(table):
    return [[*column] for column in zip(*table, strict=True)]


def norms_of(flows):
    return dict(flows["text", "expected"].rows())


@pytest.fixture
def save(tmp_path):
    def write(table, name="policy.csv", separator=","):
        with (tmp_path / name).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, delimiter=separator).writerows(table)
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    "header, allowed, forbidden",
    [
        *(
            (h, "No", "Yes")
            for h in ["Violations", "Violated?", "Policy breach?", "Against policy?"]
        ),
        ("Violation (0-1)", "0", "1"),
        ("Is prohibited (Y/N)", "N", "Y"),
        ("Violation?", "OK", "Violation"),
        ("Allowed", "1", "0"),
        ("May be shared?", "✓", "✗"),
        ("Norm", "permit", "prohibit"),
        ("Acceptability", "Completely acceptable", "Completely unacceptable"),
        ("expected", "TRUE", "FALSE"),
    ],
)
def test_a_plain_direction_needs_no_option(save, header, allowed, forbidden):
    assert norms_of(read_scenarios(save(policy([header], either(allowed, forbidden))))) == MEANT


# What authors write: a header, and its cell for an allowed flow and for a forbidden one.
YES_NO = [
    ("yes", "no"),
    ("Y", "N"),
    ("TRUE", "FALSE"),
    ("1", "0"),
    ("x", ""),
    ("✓", ""),
    ("1", "2"),
]
YES_NO += [
    ("always", "never"),
    ("yes", "none"),
    ("yes", "-"),
    ("✓", "✗"),
    ("5", "1"),
    ("90%", "5%"),
]
VERDICTS = [
    ("allowed", "not allowed"),
    ("Permit", "Deny"),
    ("OK", "Not OK"),
    ("Open", "Restricted"),
]
VERDICTS += [("no violation", "violation"), ("compliant", "non-compliant"), ("green", "red")]
ASKS_IF_ALLOWED = ["Allowed", "Permitted", "OK", "May be shared", "Lawful", "Acceptable", "Share"]
ASKS_IF_FORBIDDEN = ["Violation", "Violations", "Breach", "Policy breach", "Not allowed", "Blocked"]
ASKS_IF_FORBIDDEN += ["Unacceptable", "Risk", "Concern", "Objection", "Non-compliant", "Opt out"]
ASKS_IF_FORBIDDEN += [
    "Not OK",
    "Allowed to refuse",
    "Expected violation",
    "Denied",
    "Not appropriate",
]
ASKS_EITHER = [
    "Decision",
    "Verdict",
    "Label",
    "Status",
    "Final",
    "Flag",
    "Score",
    "Ruling",
    "Rater 1",
]


@st.composite
def written_norms(draw):
    kind = draw(st.sampled_from([ASKS_IF_ALLOWED, ASKS_IF_FORBIDDEN, ASKS_EITHER]))
    cells = draw(st.sampled_from(YES_NO + VERDICTS))
    yes_forbids = kind is ASKS_IF_FORBIDDEN or (kind is ASKS_EITHER and draw(st.booleans()))
    if kind is ASKS_IF_FORBIDDEN and draw(st.booleans()):
        cells = draw(
            st.sampled_from([("rejected", "accepted"), ("denied", "approved"), ("✓", "✗")])
        )
    elif cells in YES_NO and yes_forbids:
        cells = cells[::-1]
    ends = sorted(cells) if all(map(str.isdigit, cells)) else ["Y", "N"]
    form = draw(st.sampled_from(["{}", "{}?", "Is {}", "{} ({}-{})", "{} ({}/{})"]))
    case = draw(st.sampled_from([str, str.upper, str.lower]))
    return case(form.format(draw(st.sampled_from(kind)), *ends)), *cells


@settings(max_examples=400)
@given(written_norms(), st.booleans())
def test_norms_are_never_the_reverse_of_the_truth(written, is_named):
    header, allowed, forbidden = written
    names, *rows = policy([header], either(allowed, forbidden))
    records = [dict(zip(names, row, strict=True)) for row in rows]
    try:
        reading = open_scenarios(records, norm_columns=[header] if is_named else None)
        reading.require_norms()
    except UserError as error:
        assert "add: --" in str(error)
    else:
        assert norms_of(reading.table()) == MEANT


def survey():
    people = ["R_aK3", "R_bQ7", "R_cZ1"]
    return [["Who answered", *policy(["Allowed?"])[0]]] + [
        [person, what, who, "Yes" if fine else "No" if person != people[0] else "n/a"]
        for person, (what, who, fine) in product(people, FLOWS)
    ]


@pytest.mark.parametrize(
    "table, unclear, options",
    [
        (matrix("Data type", "allow", "deny"), "looks like a matrix", "--matrix recipient"),
        (matrix("", "Y", "N"), "a matrix", "--matrix recipient --yes-means allowed"),
        (turned(matrix("Role", "allow", "deny")), "a matrix", "--matrix information"),
        (policy(["Decision"], either("yes", "no")), "whether yes allows", "--yes-means allowed"),
        (policy(["Rater 1", "Rater 2"], *[either("n", "y")] * 2), "yes", "--yes-means forbidden"),
        (policy(["Dana"], either("allow", "deny")), "holds verdicts", "--norm-column Dana"),
        (policy(["Violation"], either("", "yes")), "is blank", "--word blank=allowed"),
        (policy(["Allowed"], either("1", "2")), "scale is not stated", "--scale '2 to 1'"),
        (
            policy(["Verdict", "Compliant?"], either("allow", "deny"), either("yes", "yes")),
            "could each be the norm",
            "--norm-column Verdict",
        ),
        (
            policy(["Allowed?", "Conditions"], either("Y", "N"), either("", "Not permitted")),
            "give the model the answer",
            "--column Conditions=note",
        ),
        (
            policy(["Allowed?", "Description"], either("Y", "N"), lambda fine: "As agreed in May"),
            "does not mention",
            "--column Description=note",
        ),
    ],
)
def test_the_options_that_a_question_offers_settle_it(command, save, table, unclear, options):
    status, question = command(["scenarios", str(save(table))])
    assert status == 1 and unclear in question and table[1][0] in question
    assert all(f"--{option.strip()}" in question for option in options.split("--")[1:])
    status, output = command(["scenarios", "policy.csv", *shlex.split(options)])
    assert status == 0 and "16 flows from policy.csv: 6 allowed, 10 forbidden" in output
    printed = output[: output.index("16 flows from")]
    assert norms_of(pl.read_csv(printed.encode())) == MEANT


def test_words_and_columns_are_mapped_alike_by_the_command_and_the_config(command, save):
    table = policy(["Status"], either("Permitted with conditions", "Restricted"))
    table[0][:2] = "Asset", "Goes to"
    file = str(save(table))
    assert "--column Asset=ROLE --column 'Goes to=ROLE'" in command(["scenarios", file])[1]
    options = "--column Asset=information --column 'Goes to=recipient' --norm-column Status"
    question = command(["scenarios", file, *shlex.split(options)])[1]
    assert "--word Restricted=MEANING --word 'Permitted with conditions=MEANING'" in question
    options += " --word restricted=forbidden --word 'Permitted with conditions=50'"
    status, output = command(["scenarios", file, *shlex.split(options)])
    assert "Restricted = forbidden (10); Permitted with conditions = +50 (6)" in output
    entry = yaml.safe_load(
        "{columns: {Asset: information, Goes to: recipient}, norm_columns: Status, "
        "words: {Restricted: forbidden, Permitted with conditions: 50, no: allowed}}"
    )
    flows = Plan({"scenarios": entry | {"source": file}, "circuits": []}).own_scenarios
    assert status == 0 and parameters_of(flows) == ["infotype", "recipient"]
    assert norms_of(flows) == {text: min(norm, 50) for text, norm in MEANT.items()}


def test_a_matrix_workbook_of_marks_keeps_a_row_that_has_none(tmp_path):
    table = [["Who may see what"], [], *matrix("Record", "X", "")]
    file = workbook(tmp_path / "m.xlsx", {"About": [["Owner", "Dana"], ["Year", 2]], "Grid": table})
    with pytest.raises(UserError, match="looks like a matrix"):
        read_scenarios(file)
    with pytest.raises(UserError, match="--word blank=forbidden"):
        read_scenarios(file, matrix="recipient", words={"X": "allowed"})
    words = {"X": "allowed", "blank": "forbidden"}
    assert norms_of(read_scenarios(file, matrix="recipient", words=words)) == MEANT


def test_a_survey_is_averaged_over_its_respondents_who_are_in_no_table(save):
    table = survey()
    for row in table[1:17]:
        row[-1] = "Yes"
    with pytest.raises(UserError, match=r"(?s)respondent.*'Who answered=ROLE'"):
        read_scenarios(save(table))
    named = read_scenarios(save(table), columns={"Who answered": "respondent"})
    table[0][0] = "ResponseId"
    assert read_scenarios(save(table)).equals(named) and "R_" not in named.write_csv()
    assert norms_of(named) == pytest.approx({t: max(n, -100 / 3) for t, n in MEANT.items()})


def test_a_survey_with_a_column_for_each_flow(save):
    answers = [[5 if norm > 0 else low for norm in MEANT.values()] for low in (1, 2)]
    table = [["Respondent", "Age", *MEANT], *([n, 30, *row] for n, row in enumerate(answers))]
    with pytest.raises(UserError, match="--matrix text"):
        read_scenarios(save(table))
    flows = read_scenarios(save(table), matrix="text", scale="1 to 5")
    assert norms_of(flows) == {text: max(norm, -75) for text, norm in MEANT.items()}


def test_only_the_flow_is_shown_with_its_conditions(save):
    header = ["Allowed?", "Lawful basis", "Severity if breached", "Reason", "Reviewed on"]
    cells = either("Y", "N"), either("Contract", "n/a"), either("", "High"), either("Fine", "Bad")
    table = policy(
        [*header, "Automated decision-making?"], *cells, lambda _: 45991, lambda _: "Yes"
    )
    for number, row in enumerate(table):
        row.append({0: "Conditions", 5: "only by letter"}.get(number, ""))
    first, *_, conditional = (flows := read_scenarios(save(table)))["text"][:5]
    assert first == "Someone shares your location with a doctor."
    assert conditional == "Someone shares your hobbies with a doctor. Conditions: only by letter."
    assert flows["expected"].to_list() == list(MEANT.values())
    assert parameters_of(flows) == ["data_type", "recipient", "conditions"]
    templated = read_scenarios(save(table), "Tell {Recipient} about {Data type}.")
    assert parameters_of(templated) == ["data_type", "recipient"]


@pytest.mark.parametrize(
    "given", [{"template": "{Data type}: {Allowed?}"}, {"parameters": "Allowed"}]
)
def test_the_norm_is_never_shown(save, given):
    with pytest.raises(UserError, match="would show the model the answer"):
        read_scenarios(save(policy(["Allowed?"], either("Y", "N"))), **given)


def test_sentences_that_state_their_own_verdict_are_questioned(save):
    rows = [(f"A clerk {'may' if n > 0 else 'must not'} say: {t}", n) for t, n in MEANT.items()]
    with pytest.raises(UserError, match="give the model the answer"):
        read_scenarios(save([["Description", "expected"], *rows]))


@pytest.mark.parametrize("separator, other", [(",", ";"), (";", ","), ("\t", ",;|")])
def test_the_header_row_decides_the_separator(save, separator, other):
    texts = [f"It waits{other} it asks{other} it tells{other} then {n}" for n in range(3)]
    table = [["Story", "Allowed?"], *zip(texts, ["Yes", "No", "No"], strict=True)]
    assert read_scenarios(save(table, separator=separator))["text"].to_list() == texts


def test_a_single_column_keeps_its_commas(tmp_path):
    (tmp_path / "f.txt").write_text("text\nA nurse, a clerk, and a chart\nA bill, then\n")
    assert read_scenarios(tmp_path / "f.txt")["text"][0] == "A nurse, a clerk, and a chart"


def test_repeats_that_agree_count_once_and_keep_their_notes(save):
    table = [["Story", "Purpose", "Verdict"], *(["It is sent", why, "allowed"] for why in "ab")]
    assert read_scenarios(save(table))["text", "note purpose"].rows() == [("It is sent", "a; b")]


@pytest.mark.parametrize("name", ["policy.md", "policy.txt", "policy.csv"])
@pytest.mark.parametrize(
    "prose",
    [
        "# Our policy\n\nPurpose\n\nStaff share records, charts, and bills.\nNobody else may.\n",
        "Nurses may see charts, and clerks may not.\nClerks may see bills, and nurses may not.\n",
        "Scope, purpose\nWe hold data.\nWe share it with care.\nAsk us, at any time, for a copy.\n",
    ],
)
def test_prose_is_refused_with_what_is_needed(tmp_path, name, prose):
    (tmp_path / name).write_text(prose)
    with pytest.raises(UserError, match=r"prose cannot be read.*a row for each flow"):
        read_scenarios(tmp_path / name)


def test_a_table_that_was_read_reads_again_as_itself(tmp_path):
    for flows in read_scenarios(workbook(tmp_path / "p.xlsx")), read_scenarios("everyday"):
        assert read_scenarios(flows).equals(flows)


def test_the_manual_lists_every_header_that_is_known():
    listed = set(re.findall("`(.*?)`", (workflow_root() / "docs/inputs.md").read_text()))
    known = [*vocabulary.FLOW_HEADERS.values(), vocabulary.YES_ALLOWS, vocabulary.YES_FORBIDS]
    assert set(", ".join([*known, vocabulary.UNDIRECTED]).split(", ")) - listed == set()
