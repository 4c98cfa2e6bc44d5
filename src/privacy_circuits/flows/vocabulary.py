"""The headers whose meaning is unmistakable. docs/inputs.md lists them.

A column under any other header is a note, unless the user says what it is.
"""

import re
from typing import Literal, get_args

from privacy_circuits.files.headers import column_name

Part = Literal["sender", "subject", "information", "recipient", "purpose", "condition"]
Role = Literal[Part, "text", "respondent", "note"]
PARTS: tuple[str, ...] = get_args(Part)
FLOW_HEADERS = {
    "sender": "sender, data sender, discloser, from, shared by, sent by, who shares",
    "subject": "subject, data subject, information subject, about whom, whose data",
    "information": "infotype, information, information type, type of information, data, data type, "
    "type of data, data category, category of data, category of personal data, data item, "
    "data element, personal data, attribute, record, record type, what, what is shared",
    "recipient": "recipient, data recipient, category of recipient, receiver, reader, audience, "
    "to, shared with, sent to, disclosed to, with whom, to whom, who gets it, who receives it, "
    "role",
    "purpose": "purpose, purpose of use, purpose of processing, use, used for",
    "condition": "condition, transmission, transmission principle, principle, consent, context, "
    "setting",
    "text": "text, sentence, scenario, flow, story, vignette, situation, description",
    "respondent": "respondent, respondent id, response id, participant, participant id, worker id",
}
YES_ALLOWS = (
    "expected, allow, allowed, permitted, acceptable, acceptability, appropriate, appropriateness, "
    "compliant, ok, may be shared"
)
YES_FORBIDS = (
    "violation, violated, policy violation, violates policy, policy breach, against policy, "
    "forbidden, prohibited, not allowed, not permitted, unacceptable, inappropriate"
)
# Under these, and under a reviewer's, the words themselves must say which way they point.
UNDIRECTED = "decision, verdict, norm, ruling, rating, final, final decision, consensus"

_REVIEWER = re.compile(r"(reviewer|rater|annotator|assessor)_?([a-z]|\d+)")
_NOTE = re.compile(
    r"(.*_)?(id|ref|reference|no|number|notes?|comments?|remarks?|reasons?|rationale|justification"
    r"|explanation|owner|date|(reviewed|updated)(_on|_by)?|basis|expected_source)|severity.*"
)
# What may follow a header and leave its meaning alone: "(s)", "(Y/N)" or a range such as "(1-5)".
_QUALIFIER = re.compile(
    r"\(s\)|[(\[]? *\b(y(es)? */ *no?|true */ *false)\b *[)\]]?"
    r"|[(\[ ] *[-+−]?\d{1,3} *([-–/]|to|\.\.) *[-+−]?\d{1,3} *[)\]]?[ ?:]*$",
    re.IGNORECASE,
)


def _key(header: str) -> str:
    """Reduce a header to one key for "Data types", "data_type" and "DataType"."""
    words = column_name(_QUALIFIER.sub(" ", header)).removeprefix("is_").split("_")
    return "".join(re.sub("ies$", "y", word).removesuffix("s") for word in words)


_ROLES = {_key(h): role for role, headers in FLOW_HEADERS.items() for h in headers.split(", ")}
_DIRECTIONS = {
    _key(header): direction
    for direction, headers in {1: YES_ALLOWS, -1: YES_FORBIDS, 0: UNDIRECTED}.items()
    for header in headers.split(", ")
}


def usual_role(header: str) -> str | None:
    """The part of a flow, `text` or `respondent`, if this is one of its usual names."""
    return _ROLES.get(_key(header))


def norm_direction(header: str) -> int | None:
    """1 if yes allows, −1 if it forbids, 0 if the header does not say; None if it is no norm's."""
    return 0 if is_reviewer(header) else _DIRECTIONS.get(_key(header))


def is_rating(header: str) -> bool:
    return _key(header) == "rating"


def is_reviewer(header: str) -> bool:
    """Tell whether a header names a reviewer, as "Rater 2" does and "Reviewed on" does not."""
    return bool(_REVIEWER.fullmatch(column_name(_QUALIFIER.sub(" ", header))))


def is_note(header: str) -> bool:
    """Whether the column is so plainly no part of a flow that the user need not be asked."""
    return bool(_NOTE.fullmatch(column_name(header)))


def stated_range(header: str) -> str:
    """The "(1-5)" of "Rating (1-5)", or an empty string."""
    return "".join(found[0] for found in _QUALIFIER.finditer(header)).replace("/", "-")
