"""Read the marks that come back: a marking page's download, or a table with one mark a row."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from autograder.course.folder import Course
from autograder.errors import Problem
from autograder.inputs.tables import MAX_BYTES, Row, Source, Table, label
from autograder.inputs.values import is_blank, read_number
from autograder.lms.people import people
from autograder.marking.file_kinds import COMMENT, MARKER, QUESTION, is_download, read_marks_table
from autograder.marking.questions import Question
from autograder.marking.record import Mark, PointsChange, course_key
from autograder.marking.scores import Marking
from autograder.term.coursework import coursework
from autograder.term.known_students import everyone
from autograder.term.mark_columns import ASSIGNMENT, SCORES
from autograder.term.standings import Standings


class ReturnedMark(Mark):
    question: str
    students: list[str]
    seen: list[str] = []  # the keys of the earlier marks that the page showed


class Download(BaseModel):
    """The file that a marking page saves."""

    format: Literal[1]
    course: str
    assignment: str
    marks: list[ReturnedMark]
    changes: list[PointsChange] = []


@dataclass
class Returned:
    """Marks for one assignment. Those from a table do not say which `answer` was read."""

    marks: list[ReturnedMark] = field(default_factory=list)
    changes: list[PointsChange] = field(default_factory=list)


class Markings(dict[str, Marking]):
    """Each assignment's `Marking`, read when it is first needed."""

    def __init__(self, course: Course) -> None:
        self.course, self.term = course, Standings(course)

    def __missing__(self, assignment: str) -> Marking:
        self[assignment] = Marking(self.term, assignment)
        return self[assignment]


def read_all(markings: Markings, sources: Iterable[Source]) -> dict[str, Returned]:
    """What these files hold, by assignment. If any is malformed, nothing is taken."""
    found: dict[str, Returned] = defaultdict(Returned)
    for source in sources:
        if is_download(source.path):
            parts = _read_download(markings.course, source.path)
        else:
            parts = _read_rows(markings, read_marks_table(source))
        for assignment, part in parts.items():
            found[assignment].marks += part.marks
            found[assignment].changes += part.changes
    return found


def _read_download(course: Course, path: Path) -> dict[str, Returned]:
    if path.stat().st_size > MAX_BYTES:
        raise Problem(f"{path} is over the limit of {MAX_BYTES // 10**6} MB.")
    try:
        download = Download.model_validate_json(path.read_text("utf-8-sig", errors="replace"))
    except ValidationError:
        raise Problem(
            f"{path} is damaged, or is not from a marking page. Download it again."
        ) from None
    if download.course != course_key(course):
        raise Problem(f"{path} is from a marking page of another course.")
    return {download.assignment: Returned(download.marks, download.changes)}


def _read_rows(markings: Markings, table: Table) -> dict[str, Returned]:
    """One bad row refuses the whole table. A row with no score is passed over."""
    course, now = markings.course, datetime.now(UTC)
    roster, term = everyone(course), markings.term
    titles = {
        label(title): work.name
        for work in coursework(course)
        for title in (work.title, work.name)
        if work.name in course.released()
    }
    if table.column(ASSIGNMENT) is None:
        table.refuse(["It needs the columns id, assignment, question and score."])
    columns = [table.column(labels) for labels in (ASSIGNMENT, QUESTION, SCORES, COMMENT, MARKER)]
    found: dict[str, Returned] = {}
    first_rows: dict[tuple[str, str, str, str], tuple[Row, ReturnedMark]] = {}
    faults = []
    for row, person in people(table, roster.by_key):
        title, asked, score, comment, marker = (
            "" if at is None else row.cells[at] for at in columns
        )
        if is_blank(score):
            continue
        try:
            if not (assignment := titles.get(label(title))):
                raise ValueError(f"{title!r} is not a released assignment")
            question = _question(markings[assignment], asked)
            holder = term.of(roster.identify(person), assignment).holder
            mark = ReturnedMark(
                marker=marker.casefold() or table.path.name,
                time=now,
                answer="",
                points=_score(score, question),
                comment=comment,
                question=question.name,
                students=[holder],
            )
            key = assignment, question.name, holder, mark.marker
            first_row, first = first_rows.setdefault(key, (row, mark))
            if first != mark:
                raise ValueError(
                    f"{holder} has another mark for {question.name} on line {first_row.line}"
                )
            if first_row is row:
                found.setdefault(assignment, Returned()).marks.append(mark)
        except ValueError as reason:
            faults.append(f"Line {row.line}: {reason}.")
    table.refuse(faults or ([] if found else ["It holds no marks."]))
    return found


def _question(marking: Marking, text: str) -> Question:
    """By its name. In an exam `4a` and `Question 4(a)` will do."""
    short = label(text).removeprefix("question").removeprefix("q")
    wanted = {label(text), label(f"{marking.assignment}_{short}")}
    found = [question for name, question in marking.questions.items() if label(name) in wanted]
    if len(found) != 1:
        known = ", ".join(marking.questions) or "none"
        raise ValueError(
            f"{text!r} is not a question that is marked by hand. {marking.assignment} has: {known}"
        )
    return found[0]


def _score(text: str, question: Question) -> float:
    number, slash, out_of = text.replace("−", "-").lstrip("'").partition("/")
    maximum = question.item.points
    try:
        score = read_number(number.strip())
        if not 0 <= score <= maximum or (slash and read_number(out_of.strip()) != maximum):
            raise ValueError(f"is not a score from 0 to {maximum:g}")
    except ValueError as reason:
        raise ValueError(f"{text!r}, for {question.name}, {reason}") from None
    return score
