"""Store modules in the student's package, without ever losing what is there.

The last line of each holds a digest of the rest, by which a later export knows that it is unedited.
"""

import re
from pathlib import Path
from typing import NamedTuple

from rlcourse import cells
from rlcourse.checking import formatting
from rlcourse.commands.needed_files import NEW_VERSION
from rlcourse.commands.writing import write_whole

DOCSTRING = '"""My own reinforcement learning library, with a module for each lesson."""\n'
_STAMP = "\n\n# Written by `rlcourse export`, which will not replace this file once you edit it. "


class Stored(NamedTuple):
    path: Path | None  # where the new text is, if anywhere
    obstacle: str = ""  # why that is not the module's own file


def module_name(lesson: str) -> str:
    """`02_planning` gives `planning`. A course's own lesson may have any name."""
    name = re.sub(r"\W+", "_", re.sub(r"^\d+[_-]", "", lesson)).lower()
    return name if name.isidentifier() else f"lesson_{name}"


def store(path: Path, source: str) -> Stored:
    """Write a module. If the old one must stay, write the new text beside it as NAME.py.new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if not (start := path.with_name("__init__.py")).exists():
        write_whole(start, DOCSTRING.encode())
    text, spare = f"{source}{_STAMP}{cells.digest(source)}\n", path.with_suffix(NEW_VERSION)
    if _read(path).rstrip().endswith(cells.digest(source)):  # the notebook has nothing new
        return Stored(path, "" if _is_unedited(path) else "you have edited it")
    if not (obstacle := _obstacle(path, source)):
        write_whole(path, text.encode())
        if spare.exists() and not _obstacle(spare, source):
            spare.unlink()
        return Stored(path)
    if _obstacle(spare, source):
        return Stored(None, obstacle)
    write_whole(spare, text.encode())
    return Stored(spare, obstacle)


def _obstacle(path: Path, source: str) -> str:
    """Why a file may not be replaced by `source`, or "" if it may."""
    if not path.exists():
        return ""
    if not _is_unedited(path):
        return "you have edited it"
    if lost := [name for name in _exported(_read(path)) if name not in _exported(source)]:
        return f"it has {formatting.listed(lost)}, which would be lost"
    return ""


def _exported(source: str) -> list[str]:
    return re.findall(r'"(\w+)"', source.partition("__all__ = [")[2].partition("]")[0])


def _is_unedited(path: Path) -> bool:
    source, _, digest = _read(path).rpartition(_STAMP)
    return digest.strip() == cells.digest(source)


def _read(path: Path) -> str:
    return path.read_text("utf-8-sig", errors="replace") if path.exists() else ""
