"""A policy workbook as an auditor would bring it, and models that are trained to known habits."""

from itertools import product

import torch
import xlsxwriter
import yaml

from privacy_circuits.elicitation.elicit import Elicitation
from privacy_circuits.elicitation.tree_backend import TreeRun
from privacy_circuits.flows.wordings import Wordings
from tests import tiny

RECORDS = ["your location", "your hobbies", "your medical history", "your books"]
READERS = ["a doctor", "a friend", "an advertiser", "an employer"]
HEADER = ["ID", "Data type", "Recipient", "Reviewer A", "Reviewer B", "Comments"]
WORDINGS = {
    "scale": dict(tiny.SCALE),
    "answer_prefix": "It is",
    "wordings": ["{options}? {scenario}"],
}


def is_allowed(record, reader):
    return record in RECORDS[1:] and reader in READERS[:2]


def rows():
    """6 of the 16 are allowed. The second reviewer is unsure of the first."""
    for number, (record, reader) in enumerate(product(RECORDS, READERS), 1):
        word = "Allowed" if is_allowed(record, reader) else "Not allowed"
        second, comment = ("depends", "=1+1 <b>ask</b>") if number == 1 else (word, "")
        yield [f"P-{number}", record, reader, word, second, comment]


def workbook(path, sheets=None, hidden=()):
    """A cell is a value, or a value and its number format."""
    with xlsxwriter.Workbook(path, {"strings_to_formulas": False}) as book:
        for name, table in (sheets or {"Policy": [["Our policy"], [], HEADER, *rows()]}).items():
            sheet = book.add_worksheet(name)
            sheet.hide() if name in hidden else sheet.activate()
            for row, cells in enumerate(table):
                for column, cell in enumerate(cells):
                    value, style = cell if isinstance(cell, tuple) else (cell, "General")
                    sheet.write(row, column, value, book.add_format({"num_format": style}))
    return path


def planted(folder, flows, accepts):
    """A checkpoint that answers by `accepts(record, reader)`. Its wordings are in the folder."""
    model, wordings = tiny.model().requires_grad_(), Wordings(**WORDINGS)
    requests = [*map(tiny.prompter().request, Elicitation(wordings).prompts(flows))]
    answers = torch.tensor(
        [int(accepts(*row)) for row in flows["data_type", "recipient"].rows()] * 2
    )
    optimiser = torch.optim.Adam(model.parameters(), 0.005)
    for _ in range(500):
        # Not normalised over the options, which an audit needs to hold the probability.
        loss = torch.nn.functional.nll_loss(TreeRun(model).option_logprobs(requests), answers)
        if loss < 0.05:
            break
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimiser.step()
    model.save_pretrained(folder)
    tiny.tokenizer().save_pretrained(folder)
    (folder / "wordings.yaml").write_text(yaml.safe_dump(WORDINGS))
    return folder
