"""Get the running notebook as it is on screen, with the cells that have not been run.

A kernel sees only what is run. Colab sends the notebook when asked. Elsewhere we show a random
token, have the notebook saved, and read the file that holds the token. That file cannot be out of
date, nor a copy of the notebook under another name.
"""

import json
import os
import secrets
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from rlcourse import cells
from rlcourse.cells import Notebook

PATIENCE = 30  # seconds
ASK_EVERY = 3  # seconds, since JupyterLab saves only the tab in front, and not during another save
# JupyterLab runs the command of a button like this one. In other editors the student saves.
_SAVE = """<div>Reading your answers. If this stays, save the notebook now (Ctrl+S, or ⌘S on a Mac).
<button id="save-{token}" hidden data-commandlinker-command="docmanager:save"></button></div>
<script>document.getElementById("save-{token}")?.click()</script>"""


class NotSeen(Exception):
    """The notebook is open in an editor, which did not give us a fresh copy of it."""


class Seen(NamedTuple):
    notebook: Notebook
    path: Path | None  # Colab's notebook is in the browser, and in no file


def is_colab() -> bool:
    return "google.colab" in sys.modules


def notebook() -> Notebook | None:
    seen = look()
    return seen.notebook if seen else None


def look(patience: float = PATIENCE) -> Seen | None:
    """None if no editor shows it, as when a program runs every cell in turn."""
    from IPython import get_ipython

    shell = get_ipython()
    if is_colab():
        return Seen(_from_colab(), None)
    request = getattr(shell, "parent_header", None) or {}
    has_a_person = request.get("content", {}).get("allow_stdin")  # who could answer `input`
    return _as_saved(shell, patience) if has_a_person else None


def _from_colab() -> Notebook:
    from google.colab import _message

    try:
        reply = _message.blocking_request("get_ipynb", timeout_sec=PATIENCE)
        return cells.read_notebook(json.dumps(reply["ipynb"]).encode())
    except Exception as error:  # Colab does not document what this raises
        raise NotSeen from error


def _as_saved(shell: Any, patience: float) -> Seen:
    from IPython.display import display

    token, seen = secrets.token_hex(8), _versions(shell)
    request = {"text/html": _SAVE.format(token=token)}
    notice = display(request, raw=True, display_id=True)
    try:
        began = asked = time.monotonic()
        while time.monotonic() < began + patience:
            if time.monotonic() > asked + ASK_EVERY:
                notice.update(request, raw=True)
                asked = time.monotonic()
            time.sleep(0.05)
            now = _versions(shell)
            for path in (path for path in now if now[path] != seen.get(path)):
                with suppress(OSError, cells.Unreadable):  # it may be half written
                    if token.encode() in (data := path.read_bytes()):
                        return Seen(cells.read_notebook(data), path)
            seen = now
    finally:
        notice.update({"text/html": "", "text/plain": ""}, raw=True)
    raise NotSeen


def _versions(shell: Any) -> dict[Path, tuple[int, int]]:
    """The time and size of each notebook that may be this one. It may have been renamed."""
    named = os.environ.get("JPY_SESSION_NAME"), shell.user_ns.get("__vsc_ipynb_file__")
    folders = [Path(), Path(shell.starting_dir), *(Path(name).parent for name in named if name)]
    found = {}
    for path in (path for folder in folders for path in folder.glob("*.ipynb")):
        with suppress(OSError):
            found[path] = path.stat().st_mtime_ns, path.stat().st_size
    return found
