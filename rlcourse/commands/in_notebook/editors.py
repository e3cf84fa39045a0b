"""Make sure that a call works on all that has been typed, and not on an older save."""

import json
import time
from contextlib import suppress
from pathlib import Path

import click

from rlcourse import on_screen
from rlcourse.commands.saved_work import SavedWork

BRIEF_PATIENCE = 3  # seconds


def work_in(path: Path | None) -> SavedWork:
    """A file, or with no path the open notebook."""
    if path is None:
        return open_notebook()
    save()
    return SavedWork.read(path)


def open_notebook() -> SavedWork:
    """The notebook in which this is called, as it is now."""
    try:
        seen = on_screen.look()
    except on_screen.NotSeen:
        seen = None
    if not seen:
        raise click.ClickException(
            "Colab did not send this notebook. Keep its tab open, and run this cell again."
            if on_screen.is_colab()
            else "This notebook was not saved, so nothing was done. Run this cell again, and press "
            'Ctrl+S while it waits. Or name a saved file in the call, as in ("02_planning.ipynb").'
        )
    if seen.path:
        return SavedWork.read(seen.path)
    lesson = seen.notebook["metadata"].get("rlcourse", {}).get("lesson", "notebook")
    path = Path(Path(f"{lesson}.ipynb").name)
    return SavedWork(path, seen.notebook, len(json.dumps(seen.notebook)), None, time.time())


def save() -> None:
    """Have the open notebook saved if that is quick, since it may be among the files named."""
    if not on_screen.is_colab():
        with suppress(on_screen.NotSeen):
            on_screen.look(BRIEF_PATIENCE)
