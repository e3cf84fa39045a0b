"""Show a student's written answer. Their text stays text, and only its maths is typeset."""

import re
from collections.abc import Iterator, Sequence
from html import escape

from rlcourse import cells
from rlcourse.cells import Cell
from rlcourse.exams.notebook import UNWRITTEN

_NOT_THEIRS = re.compile(rf"<!--\s*answer:.*?-->|{UNWRITTEN}|!\[[^\]\n]*\]\(attachment:[^)\n]*\)")


def html(written: Sequence[Cell]) -> str:
    """The text of some cells, and then the pictures that were pasted into them."""
    text = "\n\n".join(_NOT_THEIRS.sub("", cell["source"]) for cell in written)
    return text_as_html(text) + "".join(picture for cell in written for picture in _pictures(cell))


def text_as_html(text: str) -> str:
    style = "white-space:pre-wrap;overflow-wrap:anywhere"
    return f'<div style="{style}">{escape(text.strip())}</div>' if text.strip() else ""


def _pictures(cell: Cell) -> Iterator[str]:
    for formats in (cell.get("attachments") or {}).values():
        for kind in formats.keys() & {"image/png", "image/jpeg", "image/gif", "image/webp"}:
            address = escape(f"data:{kind};base64,{cells.text(formats[kind])}")
            yield f'<img alt="A picture in your answer" style="max-width:100%" src="{address}">'
