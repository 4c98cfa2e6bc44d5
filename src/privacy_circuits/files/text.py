"""Text as people save it and fill it in."""

import codecs
import re
from collections.abc import Mapping
from pathlib import Path

from privacy_circuits.errors import UserError

MAX_BYTES = 200_000_000
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",  # before UTF-16's mark, with which it begins
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_PLACEHOLDER = re.compile(r"\{(\w+)\}")


def check_file(path: Path) -> None:
    if not path.is_file():
        raise UserError(f"{path} is not a file. Check the path.")
    if path.stat().st_size > MAX_BYTES:
        raise UserError(f"{path} is larger than {MAX_BYTES // 10**6} MB. Split it, or sample it.")


def read_text(path: Path) -> str:
    """Decode UTF-8, UTF-16 or UTF-32, or else the Western Windows code page."""
    check_file(path)
    try:
        raw = path.read_bytes()
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}. Check its permissions.") from None
    encodings = [name for mark, name in _MARKS.items() if raw.startswith(mark)][:1]
    if not encodings and b"\0" in raw[:2]:
        encodings = ["utf-16-be" if raw[0] == 0 else "utf-16-le"]
    for encoding in encodings or ["utf-8-sig", "cp1252"]:
        try:
            text = raw.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return re.sub(r"\r+\n?", "\n", text).rstrip("\x1a")
    raise UserError(f"{path} is not text in a known encoding. Save it as UTF-8.")


def placeholders(template: str) -> set[str]:
    return set(_PLACEHOLDER.findall(template))


def fill(template: str, values: Mapping[str, str]) -> str:
    """Replace each `{name}` in one pass, so that braces in the values stay text."""
    return _PLACEHOLDER.sub(lambda match: values.get(match[1], match[0]), template)
