"""The record of an assignment's releases: which exercises it had, and from when."""

from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from pydantic import AwareDatetime, BaseModel, ValidationError

from autograder.course.folder import Course, write_whole
from autograder.digests import short_digest
from autograder.errors import Problem
from autograder.grading.submission import NotGraded, read_files
from rlcourse import cells
from rlcourse.cells import Notebook, grade_id

Exercise = tuple[str, str]  # a notebook's name, and the grade id of a cell that carries points
Outline = dict[str, list[str]]  # a submission's notebooks, by digest, each with its grade ids


class Release(BaseModel):
    """The exercises that an assignment had from some time on."""

    time: AwareDatetime
    exercises: list[Exercise]
    handed_in_before: list[str] = []  # digests of the notebooks that were in submitted/ by then


class Releases(BaseModel):
    """What is stored about an assignment's releases, in `records/ASSIGNMENT/releases.json`."""

    history: list[Release] = []  # the first release, and each that added or dropped an exercise
    graders_files: list[str] = []  # of the last release; they are kept in private/ASSIGNMENT/files
    held_back: dict[str, str] = {}  # what it did not hand out, and why
    # The digest of the spec that the first rlcourse graded with. Its grades do not say what work
    # they are of, and with this that can be told.
    format_1_spec: str = ""

    def added_since(self, work: Outline, time: datetime | None) -> set[Exercise]:
        """The exercises that the assignment lacked when this work was handed in.

        That the work lacks a cell proves nothing, since a student can delete one. That it has
        the cell proves that the student saw the exercise, whatever the time says.
        """
        if len(self.history) < 2:
            return set()
        then = self.history[0]
        for release in self.history[1:]:
            was_in = work and all(digest in release.handed_in_before for digest in work)
            if was_in or (time and time < release.time):
                break
            then = release
        added = set(self.history[-1].exercises) - set(then.exercises)
        seen = {name for names in work.values() for name in names}
        seen -= {name for _, name in then.exercises}  # two notebooks may share an id
        return {(notebook, name) for notebook, name in added if name not in seen}


def load_releases(course: Course, assignment: str) -> Releases:
    path = course.release_record(assignment)
    try:
        return Releases.model_validate_json(path.read_bytes() if path.exists() else "{}")
    except ValidationError:
        raise Problem(f"{path} is damaged. Restore it from a backup.") from None


def record_release(
    course: Course,
    assignment: str,
    notebooks: dict[str, Notebook],
    graders_files: list[str],
    held_back: dict[str, str],
    format_1_spec: str = "",
) -> None:
    exercises = sorted(
        (name, marks["grade_id"])
        for name, notebook in notebooks.items()
        for marks in map(cells.marks, notebook["cells"])
        if "points" in marks
    )
    releases = load_releases(course, assignment)
    releases.graders_files, releases.held_back = graders_files, held_back
    releases.format_1_spec = releases.format_1_spec or format_1_spec
    if not releases.history or releases.history[-1].exercises != exercises:
        students = course.submitters(assignment) if releases.history else []
        folders = (course.submitted(student, assignment) for student in students)
        digests = sorted({digest for folder in folders for digest in outline_of(folder)})
        now = datetime.now(UTC)
        releases.history.append(Release(time=now, exercises=exercises, handed_in_before=digests))
    write_whole(course.release_record(assignment), releases.model_dump_json(indent=1) + "\n")


def outline_of(folder: Path) -> Outline:
    """The grade ids in each notebook of a submission, by the notebook's digest.

    Other files are left out, so that adding a PDF does not make the work newer.
    """
    outline = {}
    with suppress(NotGraded, OSError):  # the grader reports that
        for data in read_files(folder).values():
            with suppress(cells.Unreadable):
                found = set(map(grade_id, cells.read_notebook(data)["cells"])) - {""}
                outline[short_digest(data, 16)] = sorted(found)
    return outline
