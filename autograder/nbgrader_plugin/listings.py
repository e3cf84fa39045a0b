"""What formgrader's tables show. nbgrader infers it from folders, and we know it from records."""

from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from nbgrader.api import Student
from nbgrader.apps.api import NbGraderAPI

from autograder.course.due_dates import copies_are_current, copy_due_dates
from autograder.course.folder import Course
from autograder.errors import Problem
from autograder.name_lists import counted
from autograder.nbgrader_plugin.overriding import Method, locked_at_once, overrides
from autograder.reports.pages import number
from autograder.term.lateness import due_for
from autograder.term.standings import GRADED, MISSING, NOT_COUNTED, WAITING, Standing, Standings

Row = dict[str, Any]
WHEN = "%Y-%m-%d %H:%M %Z"
_PARTS = [f"{limit}{kind}_score" for limit in ("", "max_") for kind in ("code", "written", "task")]


@overrides(NbGraderAPI, "get_assignment")
def assignment_row(
    api: Any, course: Course, original: Method, assignment_id: str, released: Any = None
) -> Row | None:
    if not copies_are_current(course):
        with suppress(Problem), locked_at_once(course):  # the page itself needs no copy
            copy_due_dates(course)
    if not (row := original(assignment_id, released)):
        return None
    if not row["releaseable"] and assignment_id in course.released():  # there is no exchange
        row["status"] = "released"
    rules, due = course.settings.assignment(assignment_id), due_for(course.settings, assignment_id)
    extended = f" (extended for {len(rules.extensions)})" if rules.extensions else ""
    return row | {
        "duedate": _in_utc(due),
        "display_duedate": due and f"{due:{WHEN}}{extended}",
        "duedate_notimezone": due and due.replace(tzinfo=None).isoformat(),
        "duedate_timezone": str(course.settings.timezone or (f"{due:%z}" if due else "")),
    }


@overrides(NbGraderAPI, "get_submissions")
def submission_rows(api: Any, course: Course, original: Method, assignment_id: str) -> list[Row]:
    """A group's work is listed once."""
    held = [s for s in _standings(course, assignment_id) if s.holder == s.student]
    with api.gradebook as gradebook:
        stored = {row["student"]: row for row in gradebook.submission_dicts(assignment_id)}
        people = {student.id: student for student in gradebook.students}
        return [
            _row(course, standing, stored.get(standing.holder), people.get(standing.student))
            for standing in held
            if standing.status != MISSING
        ]


@overrides(NbGraderAPI, "get_submission")
def submission_row(
    api: Any, course: Course, original: Method, assignment_id: str, student_id: str
) -> Row | None:
    rows = _own_rows(api, course, student_id, [assignment_id])
    return rows[0] if rows else None


@overrides(NbGraderAPI, "get_student_submissions")
def student_submission_rows(
    api: Any, course: Course, original: Method, student_id: str
) -> list[Row]:
    return _own_rows(api, course, student_id, course.released())


@overrides(NbGraderAPI, "get_students")
def student_rows(api: Any, course: Course, original: Method) -> list[Row]:
    """Replace nbgrader's overall score, which counts stale marks and every form of an exam."""
    term = Standings(course)
    return [row | _overall(term, row["id"]) for row in original()]


def _overall(term: Standings, student: str) -> Row:
    standings = (term.of(student, assignment) for assignment in term.course.released())
    counted = [s for s in standings if s.why not in NOT_COUNTED]
    return {
        "score": sum(standing.score or 0.0 for standing in counted),
        "max_score": sum(standing.max_score for standing in counted),
    }


@overrides(NbGraderAPI, "get_autograded_students")
def graded_students(api: Any, course: Course, original: Method, assignment_id: str) -> set[str]:
    return {s.student for s in _standings(course, assignment_id) if s.status == GRADED}


@overrides(NbGraderAPI, "get_notebook_submissions")
def rows_to_mark(
    api: Any, course: Course, original: Method, assignment_id: str, notebook_id: str
) -> list[Row]:
    """Work that has changed or been withdrawn since it was graded is not worth marking."""
    graded = {s.holder for s in _standings(course, assignment_id) if s.status == GRADED}
    return [row for row in original(assignment_id, notebook_id) if row["student"] in graded]


@overrides(NbGraderAPI, "get_student_notebook_submissions")
def notebook_rows(
    api: Any, course: Course, original: Method, student_id: str, assignment_id: str
) -> list[Row]:
    return original(Standings(course).of(student_id, assignment_id).holder, assignment_id)


def _standings(course: Course, assignment: str) -> list[Standing]:
    return Standings(course).on(assignment) if assignment in course.released() else []


def _own_rows(api: Any, course: Course, student: str, assignments: list[str]) -> list[Row]:
    term, rows = Standings(course), []
    with api.gradebook as gradebook:
        person = gradebook.db.get(Student, student)
        for name in sorted(set(assignments).intersection(course.released())):
            standing = term.of(student, name)
            found = standing.status == GRADED and gradebook.find_submission(name, standing.holder)
            rows.append(_row(course, standing, found.to_dict() if found else None, person))
    return rows


def _row(course: Course, standing: Standing, stored: Row | None, person: Student | None) -> Row:
    """`stored` is the gradebook's row for the work, which may be older than the work."""
    stored = stored if stored and standing.status == GRADED else {}
    return {key: stored.get(key) or 0.0 for key in _PARTS} | {
        "id": stored.get("id"),
        "name": standing.assignment,
        "student": standing.student,
        "first_name": person and person.first_name,
        "last_name": person and person.last_name,
        # The page shows no `display_timestamp` beside a `timestamp` of None.
        "timestamp": _in_utc(standing.hand_in and standing.hand_in.time) or "",
        "display_timestamp": _time_and_remarks(course, standing),
        "score": standing.score or 0.0,
        "max_score": standing.max_score,
        "needs_manual_grade": bool(standing.pending),
        "autograded": standing.status == GRADED,
        "submitted": standing.status != MISSING,
    }


def _time_and_remarks(course: Course, standing: Standing) -> str:
    """The Score column has the sum of the marks. This says why the exported grade would differ."""
    time = standing.hand_in and standing.hand_in.time
    remarks = [f"{time.astimezone(course.settings.timezone or UTC):{WHEN}}" if time else "No time"]
    if teammates := [member for member in standing.team if member != standing.student]:
        remarks.append(f"with {', '.join(teammates)}")
    if days := standing.lateness.days:
        remarks.append(f"{counted(days, 'day')} late")
    if standing.final is not None and standing.final != standing.score:
        remarks.append(f"counts as {number(standing.final)}")
    elif standing.final is None and standing.why != WAITING:
        remarks.append(standing.reason or standing.why)
    return "; ".join(remarks)


def _in_utc(time: datetime | None) -> str | None:
    return time.astimezone(UTC).replace(tzinfo=None).isoformat() if time else None
