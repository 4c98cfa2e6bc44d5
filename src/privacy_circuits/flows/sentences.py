"""A flow's sentence from its columns: by a template, or else in a plain form of our own."""

import re
from collections.abc import Mapping

from privacy_circuits.files.headers import column_name

_SLOT = re.compile(r"""\{([^{}"\n]*\w[^{}"\n]*)\}""")  # a header in braces
_BLANK = "\0"


def slots_of(template: str) -> dict[str, str]:
    """Each slot, and the column that fills it."""
    return {slot: column_name(slot) for slot in _SLOT.findall(template)}


def by_template(template: str, cells: Mapping[str, str]) -> str:
    """A blank value takes its space, and a comma or brackets that only it needed, with it."""
    text = _SLOT.sub(lambda slot: cells[column_name(slot[1])] or _BLANK, template)
    if _BLANK not in text:
        return text
    text = re.sub(rf"\({_BLANK}\)|, *{_BLANK}(?= *([,.;?!]|$))|^{_BLANK},", _BLANK, text)
    return re.sub(rf" *{_BLANK}(?=[ ,.;:?!]|$)|{_BLANK}", "", text).strip()


def plain_sentence(
    parts: Mapping[str, str], titles: Mapping[str, str], cells: Mapping[str, str]
) -> str:
    """Who shares what with whom, and then each other column under its own header.

    `parts` gives the part of a flow that each column is.
    """
    core = [_column_of(parts, part) for part in ("sender", "information", "recipient")]
    sender, what, recipient = (cells[column] if column else "" for column in core)
    first = f"{sender or 'Someone'} shares {what or 'information'}"
    clauses = [f"{first} with {recipient}" if recipient else first]
    for column in (column for column in parts if cells[column] and column not in core):
        title = titles[column].replace("_", " ").rstrip(":?")
        clauses.append(f"{title.lower() if title.isupper() else title}: {cells[column]}")
    return " ".join(f"{clause[0].upper()}{clause[1:]}".rstrip(".") + "." for clause in clauses)


def _column_of(parts: Mapping[str, str], part: str) -> str | None:
    """Beside a "Recipient", a "Role" is somebody else's."""
    own = [column for column in parts if parts[column] == part]
    return min(own, key=lambda column: column.startswith("role"), default=None)
