"""Turn the cells that an author wrote into nbgrader's source notebook, the master."""

import re
from collections import Counter

import nbformat

from autograder.build.folding import fold
from autograder.build.hint_cells import with_hints_apart
from autograder.build.rubric import with_sentence
from autograder.errors import Problem
from rlcourse import cells
from rlcourse.cells import Cell, Notebook
from rlcourse.checking.concepts import Concept
from rlcourse.checking.exercise import Exercise

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
_LOOKS_LIKE_A_HEADER = re.compile(r"^\s*(#|<!--)\s*answer\b\s*(:|\w+\s*(-->)?\s*$)", re.I | re.M)
_LOOKS_LIKE_CELL_MARKER = re.compile(r"^\s*(# ?)?%%( |$)", re.M)


def describe(cell: Cell) -> str:
    """Name a cell in an error message."""
    first_line = cell["source"].strip().partition("\n")[0]
    return f"cell {cells.header_name(cell['source']) or first_line[:60]!r}"


def make_master(
    name: str, written: list[Cell], definitions: dict[str, Exercise | Concept]
) -> Notebook:
    """Give each cell its id and its nbgrader metadata, or say which cell is malformed."""
    master: list[Cell] = []
    points: dict[str, float] = {}  # of the answers so far that a check will grade
    seen: Counter[str] = Counter()
    for source_cell in with_hints_apart(written):
        cell = _fresh(source_cell)
        answer = _header(source_cell)
        checked = cells.checked_name(cell["source"]) if cell["cell_type"] == "code" else None
        if answer and cell["cell_type"] == "markdown":
            if not master or master[-1]["cell_type"] != "markdown" or cells.marks(master[-1]):
                raise Problem(f"{describe(cell)} needs its question in the Markdown cell above.")
            try:
                master[-1]["source"] = with_sentence(master[-1]["source"], _points(source_cell))
            except ValueError as reason:
                raise Problem(f"The question above {describe(cell)} {reason}.") from None
            _mark(master[-1], f"question_{answer}", locked=True)
            _mark(cell, answer, solution=True, points=_points(source_cell))
        elif answer:
            if answer not in definitions:
                raise Problem(f"{describe(cell)} has no exercise of that name in its module.")
            is_concept = isinstance(definitions[answer], Concept)
            points[answer] = 0 if is_concept else _points(source_cell)
            _mark(cell, answer, solution=True)
        elif checked and not getattr(definitions.get(checked), "example", False):
            if checked not in points:
                raise Problem(f"{describe(cell)} has no answer cell above it.")
            cell["source"] = cells.without_reminder(cell["source"]) + cells.REMINDER
            _mark(cell, cells.CHECK_PREFIX + checked, locked=True, points=points[checked])
        else:
            digest = cells.digest(cell["source"])
            seen[digest] += 1
            cell["id"] = digest if seen[digest] == 1 else f"{digest}-{seen[digest]}"
        master.append(cell)

    ids = Counter(cell["id"] for cell in master)
    if repeated := [cell_id for cell_id, count in ids.items() if count > 1]:
        raise Problem(f"cell {repeated[0]!r} has a duplicate id.")
    if unchecked := [answer for answer in points if cells.CHECK_PREFIX + answer not in ids]:
        raise Problem(f"cell {unchecked[0]!r} has no cell that checks it.")
    metadata = {"kernelspec": KERNEL, "rlcourse": {"lesson": name}}
    return nbformat.from_dict(
        {"nbformat": 4, "nbformat_minor": 5, "metadata": metadata, "cells": master}
    )


def _fresh(written: Cell) -> Cell:
    metadata = written["metadata"]
    if unknown := metadata.keys() - {"points", "tags", "lines_to_next_cell"}:
        raise Problem(
            f"{describe(written)} has a malformed header: its `# %%` line may set points and tags, "
            f"but has {metadata[min(unknown)] or min(unknown)!r}."
        )
    if _LOOKS_LIKE_CELL_MARKER.search(written["source"]):
        raise Problem(f"{describe(written)} has a malformed header: a `# %%` line is inside it.")
    cell = {"cell_type": written["cell_type"], "source": written["source"].strip(), "metadata": {}}
    if cell["cell_type"] == "code" and _ends_on_a_plot(cell["source"]):
        cell["source"] += ";"  # or Jupyter prints the axes above the figure
    if tags := metadata.get("tags"):
        cell["metadata"]["tags"] = tags
        if "folded" in tags:
            try:
                fold(cell)
            except ValueError as reason:
                raise Problem(f"{describe(cell)} {reason}.") from None
    return cell | ({"outputs": [], "execution_count": None} if cell["cell_type"] == "code" else {})


def _ends_on_a_plot(source: str) -> bool:
    statements = re.findall(r"^[^\s)\]}#].*", source, re.M)
    plotting = (
        re.match(r"(plots|plt|ax\w*|fig\w*|panels)[.\[]", statements[-1]) if statements else None
    )
    return bool(plotting) and source.endswith(")")


def _header(cell: Cell) -> str | None:
    source = cell["source"].strip()
    name = cells.header_name(source)
    proper = f"# answer: {name}" if cell["cell_type"] == "code" else f"<!-- answer: {name} -->"
    rest = source.removeprefix(proper + "\n") if name else source
    if _LOOKS_LIKE_A_HEADER.search(rest) or (not name and "points" in cell["metadata"]):
        raise Problem(
            f"{describe(cell)} has a malformed header. An answer starts with `# answer: NAME`, "
            "or `<!-- answer: NAME -->` in Markdown."
        )
    return name


def _points(cell: Cell) -> float:
    points = cell["metadata"].get("points", 1)
    if isinstance(points, bool) or not isinstance(points, int | float) or not 0 <= points < 1e6:
        raise Problem(f"{describe(cell)} has a malformed header: points={points!r}.")
    return points


def _mark(
    cell: Cell,
    grade_id: str,
    solution: bool = False,
    locked: bool = False,
    points: float | None = None,
) -> None:
    cell["id"] = grade_id
    cell["metadata"]["deletable"] = False
    if locked:
        cell["metadata"]["editable"] = False
    cell["metadata"]["nbgrader"] = {
        "schema_version": 3,
        "grade_id": grade_id,
        "grade": points is not None,
        "solution": solution,
        "locked": locked,
        "task": False,
    } | ({} if points is None else {"points": points})
