"""A student's notebook and the files that it needs, read once: what is checked is what is sent."""

import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from rlcourse import cells
from rlcourse.cells import Cell, Notebook
from rlcourse.checking import catalogue, course_checks
from rlcourse.checking.runner.matching import MatchedCell, is_blank, match
from rlcourse.checking.runner.repair import as_cells, repair
from rlcourse.commands import recognising
from rlcourse.commands.needed_files import Needs, needs_of
from rlcourse.commands.workspace import NOTEBOOKS

_WRITTEN_STUB: Cell = {"cell_type": "markdown", "source": "YOUR ANSWER HERE", "metadata": {}}


@dataclass
class SavedWork:
    path: Path
    notebook: Notebook
    size: int
    saved_at: float | None  # None if it came straight from the editor, and is in no file
    read_at: float

    @classmethod
    def read(cls, path: Path) -> Self:
        notebook = recognising.read(path)
        file = path.stat()
        return cls(path, notebook, file.st_size, file.st_mtime, time.time())

    @cached_property
    def lesson(self) -> str | None:
        return recognising.lesson_of(self.notebook)

    @property
    def assignment(self) -> str:
        is_project = recognising.is_project(self.notebook)
        return self.lesson or ("project" if is_project else self.path.stem)

    @cached_property
    def needs(self) -> Needs:
        room = cells.MAX_BYTES - self.size
        return needs_of(self.notebook, self.path.parent.resolve(), room)

    @cached_property
    def installed_blank(self) -> Notebook:
        """A bundle keeps the lessons that its course has not released in stock/."""
        paths = (folder / f"{self.assignment}.ipynb" for folder in (NOTEBOOKS, NOTEBOOKS / "stock"))
        return next(map(recognising.read, filter(Path.exists, paths)), {"cells": []})

    @cached_property
    def own_checks(self) -> course_checks.Checks | None:
        """Those of the student's course, if they differ from the stock ones."""
        return course_checks.found_in(self.notebook) or course_checks.found_in(self.installed_blank)

    @cached_property
    def entries(self) -> dict[str, catalogue.Entry]:
        if self.own_checks:
            return self.own_checks.entries()
        checks = filter(cells.is_check, self.installed_blank["cells"])
        names = (cells.checked_name(cell["source"]) for cell in checks)
        return {name: catalogue.find(name) for name in names if name}

    @cached_property
    def blank(self) -> Notebook:
        """The notebook as it was handed out, as nearly as the student's machine can tell.

        Their course may have dropped exercises from the installed one, and added its own.
        """
        if not self.lesson:
            return self.installed_blank
        kept = [cell for cell in self.installed_blank["cells"] if not self._is_dropped(cell)]
        known = set(map(cells.grade_id, kept))
        added = [cell for name in self.entries if name not in known for cell in _stubs(name)]
        return {"cells": kept + added}

    @cached_property
    def matched_cells(self) -> list[MatchedCell]:
        """Its cells, repaired as the grader repairs them."""
        return repair(match(self.notebook["cells"], self.blank["cells"]), self.blank["cells"])

    def cells_to_run(self) -> list[Cell]:
        return as_cells(self.matched_cells, self.blank["cells"], {})

    def is_untouched(self) -> bool:
        """Whether all its code and answers are as they were handed out. This loads no checks."""
        blank = self.installed_blank["cells"]
        handed_out = {"", *(cells.without_reminder(cell["source"]) for cell in blank)}
        return all(
            cells.without_reminder(cell["source"]) in handed_out
            or cells.is_unedited(cell)
            or cell.get("id") == course_checks.CELL_ID
            for cell in self.notebook["cells"]
            if cell["cell_type"] == "code" or cells.is_answer(cell)
        )

    def unwritten(self) -> list[str]:
        """The written answers that are still blank."""
        found = []
        for matched in self.matched_cells:
            if matched.origin is None:  # it may answer a question that the course has added
                name, stub = cells.header_name(matched.source), _WRITTEN_STUB
            else:
                stub = self.blank["cells"][matched.origin]
                name = cells.grade_id(stub) if cells.is_answer(stub) and not matched.lost else None
            if name and matched.kind == "markdown" and is_blank(matched.source, stub):
                found += [] if matched.saved.get("attachments") else [name]
        return found

    def _is_dropped(self, cell: Cell) -> bool:
        name = cells.grade_id(cell).removeprefix(cells.CHECK_PREFIX)
        return bool(name) and cell["cell_type"] == "code" and name not in self.entries


def _stubs(name: str) -> list[Cell]:
    """An answer and its check, for an exercise of which only the name is known."""
    stub = f"# answer: {name}\ndef {name}(*arguments):\n    raise NotImplementedError"
    return [
        {"cell_type": "code", "source": source, "metadata": {"nbgrader": marks}}
        for source, marks in (
            (stub, {"grade_id": name, "solution": True}),
            (f"check({name})", {"grade_id": cells.CHECK_PREFIX + name, "grade": True}),
        )
    ]
