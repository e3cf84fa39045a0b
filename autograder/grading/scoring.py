"""Turn a run into marks, and into the notebook that formgrader shows."""

import copy
import json
import math
import re
from collections.abc import Iterable
from itertools import takewhile
from typing import Any, NamedTuple

from autograder.digests import short_digest
from autograder.grading import sanitizing
from autograder.grading.counted_copy import with_counted_copies
from autograder.grading.own_cells import OwnCells
from autograder.grading.spec import digest_files
from autograder.grading.submission import Files
from rlcourse import cells
from rlcourse.cells import Cell, Notebook
from rlcourse.checking.runner.cell_runner import describe_failure
from rlcourse.checking.runner.matching import MatchedCell, is_blank
from rlcourse.checking.runner.notebook_run import Run
from rlcourse.checking.runner.repair import as_cells

NOT_FOUND = "This answer's cell was not found. Look for it elsewhere in the notebook."
NEARBY = "This answer's cell is blank. The answer may be in the student's own cell beside it."
IN_A_FILE = "This answer's cell is blank. The answer may be in a file that came with the notebook."
AS_SAVED = "\nWhat follows was saved with the notebook. The grader did not reproduce it.\n"


class Mark(NamedTuple):
    """The automatic score and comment of one cell."""

    score: float | None  # None waits for a marker, or means that the cell carries no points
    comment: str | None
    answer: str  # a digest, which tells whether a mark given by hand is of this very answer
    context: str = ""  # the same for what a marker reads with it: other cells, and documents


def score(
    matched_cells: list[MatchedCell],
    master: Notebook,
    tests: dict[str, str],
    run: Run,
    documents: Files,
) -> tuple[Notebook, dict[str, Mark]]:
    """Return the notebook that formgrader shows, and each cell's mark by grade id.

    `documents` are the PDFs, pictures and the like that were handed in too.
    """
    replies = {matched_cells[position]: reply for position, reply in run.replies.items()}
    repeats = [(matched.repeats, replies.get(matched)) for matched in matched_cells]
    matched_cells = [
        p for p in with_counted_copies(matched_cells, master["cells"], run) if p.repeats is None
    ]
    ran, documents_digest = as_cells(matched_cells, master["cells"], tests), digest_files(documents)
    shown = [_page_cell(matched_cells[index], cell, index) for index, cell in enumerate(ran)]
    own, marks = OwnCells(shown, master["cells"]), {}
    answer = ""  # the digest of the latest answer
    in_doubt = False  # once a cell does not finish, those below may lack what it should have made
    for index, (matched, cell, page) in enumerate(zip(matched_cells, ran, shown)):
        name, reply = cells.grade_id(cell), replies.get(matched)
        if cells.is_check(cell):
            hidden = cell["source"].strip() != matched.source.strip()
            tries = [reply, *(other for check, other in repeats if check == matched.origin)]
            scored = (_check(cell, run, one, hidden) for one in tries)
            earned, page["outputs"] = max(scored, key=lambda pair: pair[0] or 0)
            marks[name] = Mark(earned, None, f"{answer} {earned}")
        elif matched.kind == "code":
            page["outputs"] = _outputs(reply) if reply else sanitizing.saved_outputs(matched.saved)
            in_doubt |= bool(reply and describe_failure(reply))
            if reply and (describe_failure(reply) or in_doubt and not name):
                saved = sanitizing.saved_outputs(matched.saved)
                page["outputs"] += [sanitizing.stream(AS_SAVED), *saved] if saved else []
        if name and not cells.is_check(cell):
            around = own.around(index) if "points" in cells.marks(cell) else []
            nearby = [_content(matched_cells[i]) for i in around]
            context = _digest([documents_digest, nearby]) if documents or nearby else ""
            marks[name] = Mark(None, None, "", context)
            if cells.is_answer(cell) and matched.origin is not None:
                answer, stub = _digest(_content(matched)), master["cells"][matched.origin]
                marks[name] = Mark(
                    *_manual_score(matched_cells, index, stub, bool(documents)), answer, context
                )
    notebook = {"nbformat": 4, "nbformat_minor": 5, "metadata": master["metadata"], "cells": shown}
    return notebook, marks


def _content(matched: MatchedCell) -> list[Any]:
    return [matched.source, sanitizing.attachments(matched.saved)]


def _digest(content: Any) -> str:
    """Digest an answer with its pictures. Courses store this, so the recipe must never change."""
    return short_digest(json.dumps(content, sort_keys=True))


def _manual_score(
    matched_cells: list[MatchedCell], index: int, stub: Cell, has_documents: bool
) -> tuple[float | None, str | None]:
    """The score and comment with which an answer cell reaches the marker.

    The score is 0 if the answer is blank and cannot be elsewhere. Otherwise it is None, which
    leaves it to the marker, and the comment says where else to look.
    """

    def is_own(matched: MatchedCell) -> bool:
        return matched.origin is None

    def any_written(among: Iterable[MatchedCell]) -> bool:
        return any(is_own(matched) and matched.source.strip() for matched in among)

    matched = matched_cells[index]
    if not is_blank(matched.source, stub) or sanitizing.attachments(matched.saved):
        return None, None
    if matched.lost and any_written(matched_cells):
        return None, NOT_FOUND
    if cells.marks(stub).get("grade"):
        sides = reversed(matched_cells[:index]), matched_cells[index + 1 :]
        if any(any_written(takewhile(is_own, side)) for side in sides):
            return None, NEARBY
        if has_documents:
            return None, IN_A_FILE
    return 0, "No response."


def _page_cell(matched: MatchedCell, ran: Cell, index: int) -> Cell:
    """A lesson's cell keeps the part of its id by which `cells.is_unedited` knows it."""
    stem = cells.digest(ran["source"].strip()) if cells.is_unedited(ran) else "cell"
    cell_id, metadata = cells.grade_id(ran) or f"{stem}-{index}", copy.deepcopy(ran["metadata"])
    page: Cell = {"id": cell_id[:64], "metadata": metadata, "source": matched.source}
    if matched.kind == "code":
        return page | {"cell_type": "code", "execution_count": None, "outputs": []}
    if attachments := sanitizing.attachments(matched.saved):
        page["attachments"] = attachments
    return page | {"cell_type": "markdown"}


def _outputs(reply: dict[str, Any]) -> list[dict[str, Any]]:
    values = [*reply.get("displays", [])[: sanitizing.MAX_OUTPUTS], reply.get("result")]
    outputs = [sanitizing.stream(reply["printed"])] if reply.get("printed") else []
    outputs += [sanitizing.display(sanitizing.bundle(value)) for value in values if value]
    return (
        outputs + [sanitizing.stream(failure)] if (failure := describe_failure(reply)) else outputs
    )


def _check(
    cell: Cell, run: Run, reply: dict[str, Any] | None, hidden: bool
) -> tuple[float | None, list[dict[str, Any]]]:
    """Score a check cell. Its last output is the score, which is where nbgrader looks for it."""
    points = float(cells.marks(cell)["points"])
    if (
        result := run.results.get(cells.grade_id(cell).removeprefix(cells.CHECK_PREFIX))
    ) is not None:
        earned = points if result.passed else None if result.for_marker else 0.0
        outputs = [
            sanitizing.display(
                {kind: cells.text(content) for kind, content in result.bundle().items()}
            )
        ]
    else:
        assert reply or not cell["source"].strip(), "a test that did not run must not earn points"
        reply = reply or {}
        failed = describe_failure(reply)
        earned = 0.0 if failed else _partial_credit(reply.get("result"), points)
        if hidden:  # what it printed or raised could quote the hidden tests
            cause = failed if "died" in reply else f"A test raised {reply.get('error', '')[:40]}."
            outputs = [sanitizing.stream(cause)] if failed else []
        else:
            outputs = _outputs(reply)
    total: dict = {"output_type": "execute_result", "execution_count": None, "metadata": {}}
    return earned, [*outputs, total | {"data": {"text/plain": repr(earned or 0.0)}}]


def _partial_credit(result: Any, points: float) -> float:
    """An ordinary test that ends on a number earns that number, as in nbgrader."""
    shown = sanitizing.bundle(result)["text/plain"]
    try:
        value = float(re.sub(r"^(?:np\.\w+|array)\((.*)\)$", r"\1", shown))
    except ValueError:
        return points
    return 0.0 if math.isnan(value) else min(max(value, 0.0), points)
