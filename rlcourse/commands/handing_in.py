"""Make the file that is handed in: a copy of the notebook, or a zip with all that it needs."""

import io
import json
import zipfile
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import click

from rlcourse import cells
from rlcourse.cells import Notebook
from rlcourse.commands.needed_files import UPLOAD_FOLDER
from rlcourse.commands.saved_work import SavedWork
from rlcourse.commands.writing import write_whole

JUST_SAVED_SECONDS = 30
QUESTION = "Who did you discuss this with? Separate names by commas, or press Enter for"


def hand_in(work: SavedWork, collaborators: str) -> tuple[Path, list[str]]:
    """Write the file to upload. Return it, and what the student should know of it."""
    collaborators = " ".join(collaborators.split()) or "none"
    target = write_upload(work, collaborators)
    receipt = [f"\nCollaborators: {collaborators}"]
    if work.needs.files:
        receipt.append(f"Packed with the notebook: {', '.join(work.needs.files)}")
    if warning := saving_warning(work):
        receipt.append(warning)
    return target, receipt


def saving_warning(work: SavedWork) -> str:
    """Only the editor knows of unsaved changes, so warn unless the file was saved just now."""
    if work.saved_at is None:
        return ""
    with suppress(OSError):
        if work.path.stat().st_mtime != work.saved_at:
            return f"Warning: {work.path} was saved during the check. Submit again to include that."
    if work.read_at - work.saved_at < JUST_SAVED_SECONDS:
        return ""
    saved = datetime.fromtimestamp(work.saved_at)
    return (
        f"Warning: {work.path} was last saved on {saved:%d %b at %H:%M}, and what you typed after "
        "that is not handed in. If you did change it, save it (Ctrl+S) and submit again."
    )


def suggested_collaborators(work: SavedWork) -> str:
    """Those of the last `submit`, and any that the notebook itself names."""
    notebooks = [work.notebook]
    copy, archive = _targets(work)
    with suppress(OSError, cells.Unreadable):
        notebooks.insert(0, cells.read_notebook(copy.read_bytes()))
    with suppress(OSError, KeyError, zipfile.BadZipFile, cells.Unreadable):
        notebooks.insert(0, cells.read_notebook(zipfile.Path(archive, copy.name).read_bytes()))
    declared = (name for notebook in notebooks for name in cells.collaborators(notebook) or ())
    return ", ".join(dict.fromkeys(declared)) or "none"


def write_upload(work: SavedWork, collaborators: str) -> Path:
    """Write the one file to upload, in place of any earlier one."""
    copy, archive = _targets(work)
    data = json.dumps(_with_declaration(work.notebook, collaborators), indent=1).encode()
    target, outdated = copy, archive
    if work.needs.files:
        target, outdated = archive, copy
        data = _zipped({copy.name: data} | work.needs.files)
    try:
        target.parent.mkdir(exist_ok=True)
        write_whole(target, data)
        outdated.unlink(missing_ok=True)
    except OSError as error:
        raise click.ClickException(f"Cannot write {target}: {error.strerror}.") from None
    return target


def _zipped(files: dict[str, bytes]) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def _targets(work: SavedWork) -> tuple[Path, Path]:
    folder = work.path.parent / UPLOAD_FOLDER
    return folder / f"{work.assignment}.ipynb", folder / f"{work.assignment}.zip"


def _with_declaration(notebook: Notebook, collaborators: str) -> Notebook:
    declaration = {
        "cell_type": "markdown",
        "metadata": {},
        "source": f"{cells.COLLABORATORS} {collaborators}",
    }
    if any("id" in cell for cell in notebook["cells"]):
        declaration["id"] = "collaborators"
    kept = [
        cell for cell in notebook["cells"] if not cell["source"].startswith(cells.COLLABORATORS)
    ]
    return notebook | {"cells": [declaration, *kept]}
