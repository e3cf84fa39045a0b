"""Which cells of a graded notebook a marker reads for each question.

A marking page shows these cells. A mark given by hand waits again when a new hand-in changes them.
"""

from collections.abc import Callable
from itertools import takewhile
from typing import NamedTuple

from rlcourse import cells
from rlcourse.cells import Cell


class Reading(NamedTuple):
    """The positions of the cells that a marker reads for one question. None of them is empty."""

    written: list[int]  # the answer's cell, and the student's own cells that touch it
    elsewhere: list[int]  # the student's other cells that may hold a part of the answer
    work: list[int]  # in a notebook with no checks, such as the project: its code and figures


class OwnCells:
    """What a student wrote in a graded notebook, which began as the cells in `blank`."""

    def __init__(self, notebook: list[Cell], blank: list[Cell]) -> None:
        pictures = {cell["source"].strip(): _pictures(cell) for cell in blank}

        def is_handed_out(cell: Cell) -> bool:
            source = cell["source"].strip()
            return source in pictures and _pictures(cell) <= pictures[source]

        self._notebook = notebook
        self._answers = {index for index, cell in enumerate(notebook) if cells.is_answer(cell)}
        self._changed = {
            index
            for index, cell in enumerate(notebook)
            if not (is_handed_out(cell) or cells.is_unedited(cell))
            and (index in self._answers or not cells.marks(cell))
            and not cell["source"].lstrip().startswith(cells.COLLABORATORS)
        }
        self._work: set[int] = set()
        if not any(map(cells.is_check, blank)):
            # Unchanged code above the first answer is the assignment's own example.
            work = self._changed | set(range(min(self._answers, default=0), len(notebook)))
            self._work = {index for index in work if notebook[index]["cell_type"] == "code"}

    def reading(self, position: int) -> Reading:
        """For the answer or the task at this position."""
        notebook, answers, changed = self._notebook, self._answers, self._changed
        own = changed - answers

        def outwards(goes_on: Callable[[int], bool]) -> set[int]:
            before, after = reversed(range(position)), range(position + 1, len(notebook))
            return {*takewhile(goes_on, before), *takewhile(goes_on, after)}

        def not_empty(indices: set[int]) -> list[int]:
            return sorted(
                i for i in indices if notebook[i]["source"].strip() or _pictures(notebook[i])
            )

        written = outwards(lambda index: index in own) | ({position} & answers)
        if position not in answers:  # a task has no cell for its answer, and may be about anything
            elsewhere = changed
        elif position not in changed or not notebook[position]["source"].strip():
            elsewhere = own  # its cell is blank, so the answer could be anywhere
        else:
            elsewhere = own & outwards(lambda index: index not in answers)
        parts = written, elsewhere - written - self._work, self._work
        return Reading(*map(not_empty, parts))

    def around(self, position: int) -> list[int]:
        """All that is read with a cell, from the cell upwards and then from the cell downwards."""
        read = sorted({index for part in self.reading(position) for index in part})
        return [i for i in reversed(read) if i < position] + [i for i in read if i > position]


def _pictures(cell: Cell) -> set[str]:
    return set(cell.get("attachments") or ())
