"""What one piece of feedback says, whether it becomes a page or a notebook."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field

from autograder import markup
from autograder.grading.sanitizing import PICTURES
from autograder.reports import exam_feedback
from autograder.reports.exam_feedback import Question, rename_parts
from autograder.reports.late_notes import group_notes, late_notes
from autograder.term.coursework import released_notebooks
from autograder.term.standings import GRADED, Standing, Standings
from rlcourse import cells
from rlcourse.cells import Cell, Notebook

# The kind, which is "text", "html" or "comment" (in HTML too), and the content.
Block = tuple[str, str]
WITHHELD = "Answers, comments and the mark for each part follow once everyone has sat this exam."
ADDED_LATER = "Added after you handed in, and not counted"


@dataclass
class Part:
    """The feedback on one exercise."""

    name: str
    title: str  # as the student knows it
    points: float
    score: float | None
    mistake: str | None = None
    blocks: list[Block] = field(default_factory=list)


@dataclass
class Sheet:
    """The whole feedback for one student or group, before it is laid out."""

    standing: Standing
    reader: str  # a student's id, or a group's name
    notes: list[str]
    rows: list[Part]  # of the table of points
    parts: list[Part]  # shown in full
    notebooks: dict[str, Notebook]  # as graded; none while an exam's answers are withheld


class Sheets:
    """Makes the `Sheet` of any student on one assignment."""

    def __init__(self, term: Standings, assignment: str) -> None:
        self.term, self.assignment = term, assignment
        self.why_withheld = exam_feedback.why_withheld(term, assignment)
        self._masters = released_notebooks(term.course, assignment) if self.why_withheld else {}

    def of(self, student: str, for_group: bool = False) -> Sheet:
        standing = self.term.of(student, self.assignment)
        notes = (group_notes if for_group else late_notes)(self.term, standing)
        sheet = Sheet(standing, (for_group and standing.group) or student, notes, [], [], {})
        if standing.added_later:
            notes.append(f"{ADDED_LATER}: {', '.join(i.name for i in standing.added_later)}.")
        if standing.status != GRADED:
            return sheet
        if self.why_withheld:
            notes.append(WITHHELD)
            for master in self._masters.values():
                sheet.rows += map(_row, exam_feedback.questions(standing, master))
            return sheet
        folder = self.term.course.autograded(standing.holder, self.assignment)
        paths = sorted(folder.glob("*.ipynb"))
        sheet.notebooks = {path.stem: json.loads(path.read_bytes()) for path in paths}
        sheet.rows = [_part(standing, item.name, item.points) for item in standing.items]
        sheet.parts = list(_parts(standing, sheet.notebooks))
        return sheet


def _row(question: Question) -> Part:
    title = f"{question.title} · {question.letters}" if question.letters else question.title
    return Part("", title, question.points, question.score)


def _part(standing: Standing, name: str, points: float) -> Part:
    mistake = standing.details["exercises"].get(name, {}).get("mistake")
    return Part(name, rename_parts(standing, name), points, standing.scores.get(name), mistake)


def _parts(standing: Standing, notebooks: dict[str, Notebook]) -> Iterator[Part]:
    """One part for each cell that is graded, with the answers that lead up to it."""
    names = {item[:2]: item.name for item in standing.items}
    not_counted = {item[:2] for item in standing.added_later}
    for title, notebook in notebooks.items():
        blocks: list[Block] = []
        for cell in notebook["cells"]:
            marks = cells.marks(cell)
            if not (marks.get("solution") or "points" in marks):
                continue
            key = title, marks["grade_id"]
            blocks += _blocks(standing, cell)
            if comment := standing.comments.get(key):
                blocks.append(("comment", markup.student_html(comment)))
            if "points" in marks:
                name = names.get(key) or key[1].removeprefix(cells.CHECK_PREFIX)
                part = _part(standing, name, marks["points"])
                part.blocks, blocks = blocks, []
                if key not in not_counted:
                    yield part


def _blocks(standing: Standing, cell: Cell) -> Iterator[Block]:
    outputs = [out for out in cell.get("outputs", ()) if out["output_type"] != "execute_result"]
    bundles = [output.get("data") or {"text/plain": output["text"]} for output in outputs]
    if cards := [bundle["text/html"] for bundle in bundles if "text/html" in bundle]:
        # The card is ours: the grader keeps no HTML of a student's.
        yield "html", rename_parts(standing, cells.text(cards[0]))
        return
    source = cells.text(cell["source"])
    if cell["cell_type"] == "markdown":
        yield "html", markup.student_html(source, markup.pasted_pictures(cell))
        return
    yield "text", source.strip().partition("\n")[2] if cells.header_name(source) else source
    for bundle in bundles:
        if kind := next((kind for kind in PICTURES if kind in bundle), None):
            address = f"data:{kind};base64,{cells.text(bundle[kind])}"
            yield "html", markup.figure_html(address, bundle)
        else:
            yield "text", cells.text(bundle["text/plain"])
