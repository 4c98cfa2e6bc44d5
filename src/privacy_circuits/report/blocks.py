"""Turns figures and tables into the blocks of a page, and writes the page."""

import base64
import warnings
from collections.abc import Iterable, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
import matplotlib

from privacy_circuits.files.export import as_csv
from privacy_circuits.report.drawing import STYLE, Plot
from privacy_circuits.tables import write_text

TABLE_SCRIPT = Path(__file__).parent / "templates" / "report.js"
VIEWER_SCRIPT = TABLE_SCRIPT.with_name("viewer.js")


class Link(NamedTuple):
    text: str
    href: str


class Marked(NamedTuple):
    parts: Sequence[str]  # every second one is marked


class Listing(NamedTuple):
    title: str
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[Any]]
    verbatim: bool = False  # folded, and with its spaces and line breaks kept


Part = Plot | Listing | dict[str, Any]  # the last is a circuit viewer's data


def render(parts: Iterable[Part], saved_as: Path | None = None) -> list[dict[str, Any]]:
    """`parts` must be lazy, to be drawn in our style. Figures go to SAVED_AS.NAME.*."""
    blocks: list[dict[str, Any]] = []
    with matplotlib.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the reader's fonts draw SVG text
        for part in parts:
            if not isinstance(part, Plot):
                blocks.append(part._asdict() if isinstance(part, Listing) else part)
                continue
            picture, file = part.svg(), ""
            if saved_as:
                write_text(f"{saved_as}.{part.name}.svg", picture)
                write_text(f"{saved_as}.{part.name}.csv", as_csv(part.data))
                part.figure.set_layout_engine("none")  # it is laid out already
                part.pdf(Path(f"{saved_as}.{part.name}.pdf"))
                file = f"{saved_as.parent.name}/{saved_as.name}.{part.name}"
            encoded = base64.b64encode(picture.encode()).decode()
            blocks.append({**vars(part), "picture": encoded, "file": file})
    return blocks


def write_page(page: Path, template: str, scripts: Sequence[Path] = (), **content: Any) -> None:
    """The page's policy lets these scripts run and no others, whatever a user's text holds."""
    texts = [path.read_text("utf-8") for path in scripts]
    digests = (base64.b64encode(sha256(text.encode()).digest()).decode() for text in texts)
    content["scripts"] = [{"text": t, "hash": d} for t, d in zip(texts, digests, strict=True)]
    loader = jinja2.PackageLoader("privacy_circuits.report")
    strict: dict[str, Any] = {"autoescape": True, "undefined": jinja2.StrictUndefined}
    templates = jinja2.Environment(loader=loader, trim_blocks=True, **strict)
    write_text(page, templates.get_template(template).render(content))
