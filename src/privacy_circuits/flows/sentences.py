"""A flow's sentence from its columns: by a template, or else in a plain form of our own."""

import re
from collections.abc import Iterable, Mapping

from privacy_circuits.files.headers import column_name

_SLOT = re.compile(
    r"""\{([^{}"\n]*\w[^{}"\n]*)\}"""
)  # a header, as it is written or as it is named
_BLANK = "\0"
_PARTS = {
    "sender": r"(data_)?(sender|from|source|discloser|actor)|who(_(shares|sends|discloses)\w*)?",
    "infotype": r"(type_of_)?(info|information|data|records?|attribute)"
    r"_?(type|category|shared|item)?|what(_\w*shared)?",
    "recipient": r"(data_)?(recipient|receiver|reader|audience)|to|(\w+_)?(to|with)_whom"
    r"|(shared|sent|disclosed)_(to|with)|who_(receives|gets|sees)\w*",
}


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


class PlainSentence:
    """Who shares what with whom, as far as the headers say. Other columns follow by name."""

    def __init__(self, titles: Mapping[str, str], parameters: Iterable[str]) -> None:
        self.titles = {name: titles[name].replace("_", " ").rstrip(":?") for name in parameters}
        self.parts = {
            part: next((name for name in self.titles if re.fullmatch(pattern, name)), None)
            for part, pattern in _PARTS.items()
        }

    def __call__(self, cells: Mapping[str, str]) -> str:
        sender, what, recipient = (cells[name] if name else "" for name in self.parts.values())
        what = what or "information"
        core = f"{sender} shares {what}" if sender else f"Someone shares {what}"
        core += f" with {recipient}" if recipient else ""
        others = (name for name in self.titles if cells[name] and name not in self.parts.values())
        parts = [core, *(f"{self.titles[name]}: {cells[name]}" for name in others)]
        return " ".join(f"{part[0].upper()}{part[1:]}".rstrip(".") + "." for part in parts)
