"""Edit the sheet of notes for the midterm in a notebook, and save each edit to a file.

The editor is `notes_sheet.html`. Jupyter serves HTML files in a sandbox, where they can neither
save nor print, so this shows the page in a widget. Two hidden text boxes carry the notes from the
page, and a receipt back to it.
"""

import json
import re
import sys
from html import escape
from pathlib import Path
from typing import NamedTuple

import ipywidgets

from rlcourse.commands.workspace import NOTEBOOKS
from rlcourse.commands.writing import write_whole
from rlcourse.live import Live

SHEET, SAVED = "notes_sheet.html", "my_notes.html"
ON_COLAB = " Colab deletes its files when you leave, so download a copy, and upload it next time."

_MAIN = re.compile(r"<main\b([^>]*)>(.*?)(?:</main>|\Z)", re.S)
_SIZE = re.compile(r"font-size: *(\d+(?:\.\d+)?)pt")
_TAGS = (
    "h[1-4]|p|div|span|font|br|hr|b|i|u|em|strong|small|code|sub|sup"
    "|ul|ol|li|table|thead|tbody|tr|td|th"
)
_TAG_OR_LESS_THAN = re.compile(rf"""<(/?(?:{_TAGS}))(?:\s+[\w-]+=(?:"[^"]*"|'[^']*'))*\s*/?>|<""")


class Notes(NamedTuple):
    html: str
    size: float  # of the text, in points
    version: str  # the page makes a new one at every edit


def read_notes(path: Path) -> Notes:
    """The notes in a page. In one that was edited as text, a `<` that begins no tag is kept."""
    page = path.read_text("utf-8", errors="replace")
    if 'id="paper"' not in page:  # a plain sheet, where text after the frame counts too
        page = page.replace("</main>", "").replace("</html>", "")
    main = _MAIN.search(page)
    if not main:
        raise ValueError(f"{path} holds no notes. Rename it, and run this cell again.")
    size = _SIZE.search(page, 0, main.start(2))
    version = re.search(r'data-version="([\w-]*)"', main[1])
    html = _TAG_OR_LESS_THAN.sub(lambda tag: f"<{tag[1]}>" if tag[1] else "&lt;", main[2])
    return Notes(html, float(size[1]) if size else 10, version[1] if version else "")


def page_with(notes: Notes) -> str:
    """The editor's page, with these notes in it."""
    size, version = f"{notes.size:g}", escape(notes.version)
    main = f'<main data-size="{size}" data-version="{version}" style="font-size: {size}pt">'
    stock = (NOTEBOOKS / SHEET).read_text("utf-8")
    return _MAIN.sub(lambda _: f"{main}{notes.html}</main>", stock, count=1)


class NotesFile:
    """The student's notes in a folder. Until the first edit, they are those of the sheet there."""

    def __init__(self, folder: Path) -> None:
        self.path = folder.resolve() / SAVED
        self._last_seen = self._on_disk()
        self.notes = read_notes(
            next(filter(Path.exists, (self.path, folder / SHEET, NOTEBOOKS / SHEET)))
        )

    def _on_disk(self) -> bytes | None:
        return self.path.read_bytes() if self.path.exists() else None

    def save(self, notes: Notes) -> None:
        if self._on_disk() not in (self._last_seen, None):
            raise FileExistsError("it was changed elsewhere, so this cell must be run again")
        page = page_with(notes).encode(errors="replace")
        write_whole(self.path, page)
        self._last_seen, self.notes = page, notes


def edit_notes() -> Live:
    """An editor for one side of notes, which keeps them in `my_notes.html` beside the notebook."""
    file = NotesFile(Path())
    from_page, to_page = (ipywidgets.Textarea(layout={"display": "none"}) for _ in range(2))

    def send_receipt(message: str, failed: bool = False) -> None:
        message += ON_COLAB if "google.colab" in sys.modules else ""
        saved = {"place": str(file.path), "version": file.notes.version}
        to_page.value = json.dumps(saved | {"message": message, "failed": failed})

    def save(change: dict[str, str]) -> None:
        edited = json.loads(change["new"])
        try:
            file.save(Notes(edited["html"], float(edited["size"]), edited["version"]))
        except OSError as error:
            cause = error.strerror or error
            send_receipt(f"Not saved in {SAVED}: {cause}. Download a copy first.", failed=True)
        else:
            send_receipt(f"Saved in {SAVED}.")

    from_page.value = json.dumps(file.notes._asdict())
    from_page.observe(save, "value")
    send_receipt(f"Click in the sheet and type. Each edit is saved in {SAVED}.")
    frame = ipywidgets.HTML(
        '<iframe title="Your sheet of notes" style="width: 100%; height: 660px; border: 0" '
        f'srcdoc="{escape(page_with(file.notes))}"></iframe>'
    )
    editor = Live([from_page, to_page, frame], "edit and print your notes")
    editor.keep({"text/plain": f"Your edits are in {SAVED}, beside this notebook."})
    return editor
