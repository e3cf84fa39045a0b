"""What a marker must read for each student's answer to each question."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from autograder.course.masters import read_notebook
from autograder.digests import short_digest
from autograder.grading.grade import DOCUMENTS
from autograder.grading.own_cells import OwnCells
from autograder.grading.submission import read_files
from autograder.marking.questions import Question
from autograder.releasing.release import current_spec
from autograder.term.standings import GRADED, Standing, Standings
from autograder.term.versions import digest_of
from rlcourse import cells
from rlcourse.cells import Cell


@dataclass
class Answer:
    """One student's answer to one question. `own_cells.Reading` defines its lists of cells."""

    question: Question
    standing: Standing
    written: list[Cell]
    elsewhere: list[Cell]
    work: list[Cell]
    documents: dict[Path, str]  # the files that came with it, each with a digest
    hand_in: str  # a digest of all the files that were handed in
    digest: str = field(init=False)  # equal for identical answers

    def __post_init__(self) -> None:
        """Courses store the digest, so its recipe must never change."""
        typed = [[cell["source"].strip(), cell.get("attachments")] for cell in self._cells]
        self.digest = short_digest(json.dumps([typed, sorted(self.documents.values())]))

    @property
    def _cells(self) -> list[Cell]:
        return self.written + self.elsewhere + self.work

    @property
    def student(self) -> str:
        """In a group, the member who holds the work."""
        return self.standing.holder

    @property
    def is_waiting(self) -> bool:
        return self.standing.scores.get(self.question.name, 0) is None

    @property
    def has_outputs(self) -> bool:
        """The digest leaves them out, since they may differ each time that the work is graded."""
        return any(cell.get("outputs") for cell in self._cells)


def read_answers(
    term: Standings, assignment: str, questions: Mapping[str, Question]
) -> dict[tuple[str, str], Answer]:
    """The answers in all graded work, by student and question."""
    course = term.course
    handed_out, answers = current_spec(course, assignment).files, {}
    for standing in term.on(assignment):
        if standing.status != GRADED or standing.student != standing.holder:
            continue
        folder = course.submitted(standing.holder, assignment)
        files = read_files(folder) if folder.is_dir() else {}
        hand_in = digest_of(files)
        documents = {
            folder / name: short_digest(data)
            for name, data in sorted(files.items())
            if name.casefold().endswith(DOCUMENTS) and name not in handed_out
        }
        graded = course.autograded(standing.holder, assignment)
        notebooks: dict[str, tuple[list[Cell], OwnCells]] = {}
        for question in (q for name, q in questions.items() if name in standing.scores):
            if (title := question.item.notebook) not in notebooks:
                notebook = read_notebook(graded / f"{title}.ipynb")["cells"]
                notebooks[title] = notebook, OwnCells(notebook, question.blank["cells"])
            notebook, own = notebooks[title]
            position = list(map(cells.grade_id, notebook)).index(question.item.grade_id)
            written, elsewhere, work = ([notebook[i] for i in at] for at in own.reading(position))
            answer = Answer(question, standing, written, elsewhere, work, documents, hand_in)
            answers[standing.holder, question.name] = answer
    return answers
