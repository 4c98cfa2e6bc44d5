"""Text as people save it and fill it in."""

import re
from collections.abc import Mapping
from pathlib import Path

from bs4 import UnicodeDammit

from privacy_circuits.errors import UserError
from privacy_circuits.files.limits import check_bytes

_PLACEHOLDER = re.compile(r"\{(\w+)\}")


def check_file(path: Path) -> None:
    if not path.is_file():
        raise UserError(f"{path} is not a file. Check the path.")
    check_bytes(path, path.stat().st_size)


def read_text(path: Path) -> str:
    check_file(path)
    try:
        raw = path.read_bytes()
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}. Check its permissions.") from None
    text = UnicodeDammit(raw, user_encodings=["utf-8", "cp1252"]).unicode_markup
    if text is None or "\0" in text:
        raise UserError(f"{path} is not text in a known encoding. Save it as UTF-8.")
    return re.sub(r"\r+\n?", "\n", text).rstrip("\x1a")


def placeholders(template: str) -> set[str]:
    return set(_PLACEHOLDER.findall(template))


def fill(template: str, values: Mapping[str, str]) -> str:
    """Replace each `{name}` in one pass, so that braces in the values stay text."""
    return _PLACEHOLDER.sub(lambda match: values.get(match[1], match[0]), template)
