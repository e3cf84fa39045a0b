"""Read notebooks and recognise their cells. Saved work holds these marks, so they are fixed."""

import hashlib
import json
import re
from typing import Any

from rlcourse import setup_cell

Cell = dict[str, Any]
Notebook = dict[str, Any]

CHECK_PREFIX = "check_"
COLLABORATORS = "**Collaborators:**"
# After a check, so that its traceback says what to do even where rlcourse is not installed yet.
REMINDER = "  # NameError? Run the cells above first."
MAX_BYTES = 50_000_000
MAX_FILES = 1000  # in a submission
MAX_CELLS = 3000
_HEADER = re.compile(r"\s*(?:#|<!--)\s*answer\s*:\s*(\w+)(?:\s*-->)?[^\S\n]*(?:\n|$)", re.I)


def header_name(source: str) -> str | None:
    """The name in a first line such as `# answer: NAME` or `<!-- answer: NAME -->`."""
    header = _HEADER.match(source)
    return header[1] if header else None


def checked_name(source: str) -> str | None:
    """The exercise that a cell checks, if that is all that it does."""
    call = re.fullmatch(r"""\s*check\((\w+)(?:, *["']\1["'])?\);? *(?:#.*)?\s*""", source)
    return call[1] if call else None


def without_reminder(source: str) -> str:
    """A cell's text, stripped, and without the comment that earlier releases did not have."""
    return source.strip().removesuffix(REMINDER)


def marks(cell: Cell) -> dict[str, Any]:
    """A cell's nbgrader metadata."""
    found = cell["metadata"].get("nbgrader")
    return found if isinstance(found, dict) else {}


def grade_id(cell: Cell) -> str:
    return str(marks(cell).get("grade_id", ""))


def digest(source: str) -> str:
    """The id of a lesson's cell that is neither an answer nor a check."""
    return hashlib.sha256(source.encode()).hexdigest()[:10]


def is_unedited(cell: Cell) -> bool:
    """Whether such a cell is as some release of its lesson had it."""
    return str(cell.get("id")).partition("-")[0] == digest(cell["source"].strip())


def is_answer(cell: Cell) -> bool:
    return bool(marks(cell).get("solution"))


def is_check(cell: Cell) -> bool:
    return bool(marks(cell).get("grade")) and not is_answer(cell) and cell["cell_type"] == "code"


def is_given(cell: Cell) -> bool:
    """Whether answers may rely on this cell. Other code that comes with a lesson is a demo."""
    tags = cell["metadata"].get("tags")
    return isinstance(tags, list) and "given" in tags


class Unreadable(ValueError):
    """A file is not a notebook that can be used. The message completes "The file ..."."""


def read_notebook(data: bytes) -> Notebook:
    """Parse a notebook leniently: each cell comes back with a type, a source and metadata.

    The cell that installs rlcourse is left out, as it is no part of a lesson or of anyone's work.
    """
    if not data.strip():
        raise Unreadable("is empty")
    if len(data) > MAX_BYTES:
        raise Unreadable(f"is larger than {MAX_BYTES // 10**6} MB")
    try:
        notebook = json.loads(data)
    except (ValueError, RecursionError):
        begins_well = b'"cells"' in data[:100_000] and b"{" in data[:10]
        raise Unreadable(
            "is cut short or damaged" if begins_well else "is not a notebook"
        ) from None
    found = notebook.get("cells") if isinstance(notebook, dict) else None
    if not isinstance(found, list) or not all(isinstance(cell, dict) for cell in found):
        raise Unreadable("is not a notebook in format 4")
    if len(found) > MAX_CELLS:
        raise Unreadable(f"has more than {MAX_CELLS} cells")
    for part in (notebook, *found):
        if not isinstance(part.get("metadata"), dict):
            part["metadata"] = {}
    for cell in found:
        cell["source"] = text(cell.get("source")).replace("\r\n", "\n")
        cell["cell_type"] = text(cell.get("cell_type"))
    notebook["cells"] = [cell for cell in found if setup_cell.address_in(cell["source"]) is None]
    return notebook


def text(value: Any) -> str:
    """A string field of a notebook, which may be stored as a list of lines."""
    parts = value if isinstance(value, list) else [value]
    joined = "".join(part for part in parts if isinstance(part, str))
    return joined.encode(errors="replace").decode()  # JSON allows lone surrogates; UTF-8 does not


def collaborators(notebook: Notebook) -> list[str] | None:
    """The people whom `rlcourse submit` recorded, or None if it was not run."""
    for cell in notebook["cells"]:
        if cell["source"].startswith(COLLABORATORS):
            listed = re.split(r"[,;\n]", cell["source"].removeprefix(COLLABORATORS)[:2000])
            return [name.strip() for name in listed if name.strip().casefold() not in ("", "none")]
    return None
