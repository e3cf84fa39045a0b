"""Describe a set of handed-in files: their digests, and which of them are which notebooks."""

from collections.abc import Mapping

from autograder.digests import short_digest
from autograder.grading.spec import digest_files
from autograder.grading.submission import Files
from autograder.term.submissions import Version
from autograder.term.unpacking import looks_like_notebook
from rlcourse import cells
from rlcourse.cells import Notebook
from rlcourse.checking.runner.matching import is_this_notebook, match
from rlcourse.checking.runner.repair import has_work


def digest_of(files: Files) -> str:
    return digest_files(files)[:12]


def content_digest(data: bytes) -> str:
    return short_digest(data, 16)


def describe(version: Version, files: Files, masters: Mapping[str, Notebook]) -> None:
    version.files = {name: content_digest(data) for name, data in files.items()}
    version.size = sum(map(len, files.values()))
    version.notebooks = {
        name: min(begun_from({name: data}, masters), default="") if len(masters) > 1 else ""
        for name, data in files.items()
        if looks_like_notebook(name, data) and not is_other_notebook(data, masters)
    }
    version.has_notebook = bool(version.notebooks)


def is_other_notebook(data: bytes, masters: Mapping[str, Notebook]) -> bool:
    """Whether it is a sound notebook but none of the assignment's, such as one of extra plots."""
    try:
        own = cells.read_notebook(data)["cells"]
    except cells.Unreadable:
        return False
    return not any(is_this_notebook(match(own, m["cells"]), m["cells"]) for m in masters.values())


def begun_from(files: Files, masters: Mapping[str, Notebook]) -> set[str]:
    """The masters of which these files hold a copy. Blank copies count only if all are blank."""
    blank: set[str] = set()
    worked: set[str] = set()
    for file, data in files.items():
        if not looks_like_notebook(file, data):
            continue
        try:
            own = cells.read_notebook(data)["cells"]
        except cells.Unreadable:  # the grader reports that
            continue
        for name, master in masters.items():
            if is_this_notebook(matched_cells := match(own, master["cells"]), master["cells"]):
                (worked if has_work(matched_cells, master["cells"]) else blank).add(name)
    return worked or blank
