"""Grade what is new or changed in a course."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from tqdm import tqdm

from autograder.autograding.pools import cluster_pool, local_pool
from autograder.autograding.saving import GradeWriter, grade_digest
from autograder.confinement.limits import Limits
from autograder.confinement.workers import require_confinement
from autograder.course.due_dates import copy_due_dates
from autograder.course.folder import Course
from autograder.grading.grade import Graded, grade
from autograder.grading.spec import GradingSpec, digest_files
from autograder.grading.submission import UNSAFE_IN_ID, Files, NotGraded, read_files
from autograder.releasing.release import current_spec


@dataclass
class Tally:
    """How many submissions a run graded or skipped, and by student why others were not graded."""

    graded: int = 0
    unchanged: int = 0
    not_graded: dict[str, str] = field(default_factory=dict)


def limits_of(course: Course) -> Limits:
    settings = course.settings
    links = filter(Path.is_symlink, course.root.glob("[!.]*"))  # as to submissions on another disk
    return Limits(
        settings.confine,
        settings.cell_seconds,
        settings.memory_mb,
        settings.scratch_mb,
        secrets=tuple(os.path.realpath(folder) for folder in (course.root, *links)),
    )


def load(course: Course, spec: GradingSpec, student: str) -> tuple[str, Files | Graded]:
    """Read a submission. Return a digest of all that its grade depends on, and its files.

    If the files cannot be graded, a `Graded` that holds the reason takes their place.
    """
    found: Files | Graded
    try:
        if UNSAFE_IN_ID.search(student):
            raise NotGraded("The folder's name is not safe as an id. Use letters, digits and ._@+-")
        found = read_files(course.submitted(student, spec.assignment))
    except (NotGraded, OSError) as reason:
        found = Graded(str(reason))
    work = None if isinstance(found, Graded) else digest_files(found)
    return grade_digest(course, spec.digest, work), found


@contextmanager
def _locked_for_grading(
    course: Course, assignment: str
) -> Iterator[tuple[GradingSpec, GradeWriter]]:
    """The spec and the gradebook's writer, while nothing else may change the course."""
    with course.lock:
        spec = current_spec(course, assignment)
        with GradeWriter(course, assignment) as writer:
            yield spec, writer


def grade_assignment(
    course: Course,
    assignment: str,
    jobs: int | None = None,
    scheduler: str | None = None,
    again: bool = False,
) -> Tally:
    """With `again`, submissions that have not changed are graded too."""
    limits, tally = limits_of(course), Tally()
    course.require(assignment)
    if not scheduler:
        require_confinement(limits)
    with _locked_for_grading(course, assignment) as (spec, writer):
        students, known = course.submitters(assignment), {} if again else writer.digests()
        progress = tqdm(total=len(students), unit="submission", disable=None, leave=False)

        def save(student: str, digest: str, graded: Graded) -> None:
            writer.save(student, digest, graded)
            tally.graded += not graded.reason
            if graded.reason:
                tally.not_graded[student] = graded.reason
            progress.update()

        def waiting() -> Iterator[tuple[tuple[str, str], Files]]:
            for student in students:
                digest, found = load(course, spec, student)
                if isinstance(found, Graded):
                    save(student, digest, found)
                elif (
                    known.get(student) == digest and course.autograded(student, assignment).exists()
                ):
                    tally.unchanged += 1
                    progress.update()
                else:
                    yield (student, digest), found

        if scheduler:
            pool = cluster_pool(spec, limits, scheduler)
        else:
            pool = local_pool(spec, limits, jobs or os.cpu_count() or 1)
        with progress, pool as workers:
            for (student, digest), graded in workers.grade_all(waiting()):
                save(student, digest, graded)
        with course.change():  # a time can be corrected without changing the work
            writer.copy_times(students)
            copy_due_dates(course)
    return tally


def grade_one(course: Course, assignment: str, student: str) -> Graded:
    """Grade and record one student, with no pool to start."""
    limits = limits_of(course)
    require_confinement(limits)
    with _locked_for_grading(course, assignment) as (spec, writer):
        digest, found = load(course, spec, student)
        graded = found if isinstance(found, Graded) else grade(spec, found, limits)
        writer.save(student, digest, graded)
    return graded
