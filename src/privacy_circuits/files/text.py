"""Text as people save it and fill it in."""

import math
import re
from collections.abc import Mapping
from pathlib import Path

import charset_normalizer

from privacy_circuits.errors import UserError
from privacy_circuits.files.limits import check_bytes

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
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
    readings = charset_normalizer.from_bytes(raw, cp_isolation=_ENCODINGS, threshold=math.inf)
    # The likeliest reading of UTF-8 with a stray "−" or "€" can be Windows-1252.
    in_utf_8 = (one for one in readings if one.encoding == "utf_8" and b"\0" not in raw)
    decoded = next(in_utf_8, readings.best())
    if decoded is None or "\0" in str(decoded):
        raise UserError(f"{path} is not text in a known encoding. Save it as UTF-8.")
    return re.sub(r"\r+\n?", "\n", str(decoded)).rstrip("\x1a")


def placeholders(template: str) -> set[str]:
    return set(_PLACEHOLDER.findall(template))


def fill(template: str, values: Mapping[str, str]) -> str:
    """Replace each `{name}` in one pass, so that braces in the values stay text."""
    return _PLACEHOLDER.sub(lambda match: values.get(match[1], match[0]), template)
