"""Edit an assignment whole or not at all. If it is released, release and grade it again."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from autograder.autograding.batch import Tally, grade_assignment, limits_of
from autograder.confinement.workers import require_confinement
from autograder.course.folder import SPEC, Course, write_whole
from autograder.course.gradebook import RECORDS
from autograder.editing import score_changes
from autograder.errors import Problem
from autograder.grading.spec import GradingSpec
from autograder.grading.submission import read_files
from autograder.marking.rescoring import rescore_ticks
from autograder.releasing import release
from autograder.releasing.handouts import explain_held_back
from autograder.releasing.history import load_releases
from autograder.term.known_students import graded_work, hand_ins
from autograder.term.submissions import load_submissions


@dataclass
class Grading:
    """A run of the grader, and what it did to the scores that there were."""

    tally: Tally
    moved: list[score_changes.ScoreChange]
    over_the_maximum: list[str]
    to_look_at_again: list[str]

    def lines(self) -> Iterator[str]:
        refusals = sorted(self.tally.not_graded.items())
        for heading, lines in {
            "Not graded": [f"{student}: {reason}" for student, reason in refusals],
            "Scores that moved": list(map(str, self.moved)),
            "Marks by hand that are over the maximum": self.over_the_maximum,
            "Marks by hand to confirm, as markers differ or work changed": self.to_look_at_again,
        }.items():
            if lines:
                yield "\n  ".join([f"{heading} ({len(lines)}):", *lines])


def revise(course: Course, assignment: str, edit: Callable[[], object]) -> list[str]:
    """Make an edit, and release it if the assignment is out. Return what to tell the instructor."""
    course.require(assignment, released=False)
    kept = _history_folder(course, assignment)
    if assignment in course.released():
        lines = release_and_regrade(
            course, assignment, partial(_edit_keeping_history, course, assignment, edit, kept)
        )
    else:
        draft(course, assignment, edit, kept)
        lines = []
    return [f"Changed {assignment}. The earlier files are in {kept}", *lines]


def draft(
    course: Course, assignment: str, edit: Callable[[], object], kept: Path | None = None
) -> None:
    """Make an edit and try the checks, but release nothing."""
    with course.change():
        _edit_keeping_history(course, assignment, edit, kept or _history_folder(course, assignment))
        release.prepare(course, assignment)


def _history_folder(course: Course, assignment: str) -> Path:
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H%M%S.%fZ")
    return course.root / "private" / ".history" / assignment / now


def _edit_keeping_history(
    course: Course, assignment: str, edit: Callable[[], object], kept: Path
) -> None:
    source, private = course.source(assignment), course.private(assignment)
    checks = (private.glob(pattern) for pattern in ("*.py", "exercises/*.py", "stock.json"))
    for path in [*source.glob("*.ipynb"), *(path for found in checks for path in found)]:
        write_whole(kept / path.relative_to(course.root), path.read_bytes())
    edit()


def release_and_regrade(
    course: Course, assignment: str, edit: Callable[[], object] = lambda: None
) -> list[str]:
    """The edit, the release and the new grades are one change. Return what to tell of it."""
    course.require(assignment, released=False)
    with course.lock:
        was_worth, tally = score_changes.full_points(course, assignment), Tally()
        with course.change():
            before = score_changes.note_scores(course, assignment)
            if is_graded := any(scores.exercises for scores in before.values()):
                require_confinement(limits_of(course))
            earlier = _spec_digest(course, assignment)
            edit()
            release.release(course, assignment)
            if is_graded:
                tally = grade_assignment(course, assignment)
            rescore_ticks(course, assignment)
            if _spec_digest(course, assignment) != earlier:
                tally.not_graded |= _outdate_absent_work(course, assignment)
        lines = _describe_release(course, assignment)
        if (worth := score_changes.full_points(course, assignment)) != was_worth and was_worth:
            lines.append(f"{assignment} is now worth {worth:g} points, and was {was_worth:g}.")
        if before:
            grading = _grading(course, assignment, tally)
            lines += grading.lines() if grading.moved else ["No score moved.", *grading.lines()]
            lines.append(f"To renew the students' pages: rlgrade feedback {assignment}")
    return lines


def _spec_digest(course: Course, assignment: str) -> str | None:
    with suppress(Problem, FileNotFoundError):
        return GradingSpec.read(course.private(assignment) / SPEC, {}).digest
    return None


def _outdate_absent_work(course: Course, assignment: str) -> dict[str, str]:
    """Work that has left submitted/ cannot be graded again, and its old scores no longer fit."""
    graded, reason = graded_work(course), "The assignment has changed, and it is not in submitted/."
    handed_in = hand_ins(course, assignment, load_submissions(course, assignment), graded)
    absent = (handed_in.keys() & graded.get(assignment, {})) - set(course.submitters(assignment))
    rows = RECORDS.update().filter_by(assignment=assignment).where(RECORDS.c.student.in_(absent))
    if absent:
        with course.change() as change:
            change.write_gradebook(lambda db: db.execute(rows.values(digest="", reason=reason)))
    return dict.fromkeys(absent, reason)


def _describe_release(course: Course, assignment: str) -> list[str]:
    folder = course.release(assignment)
    return [
        f"Hand out what is in {folder}",
        *(f"  {name}" for name in sorted(read_files(folder, limit=None))),
        *explain_held_back(assignment, load_releases(course, assignment).held_back),
        *(
            f"{name} has no hidden cases, so memorised outputs pass. Draw its inputs from rng."
            for name, suite in release.current_spec(course, assignment).suites.items()
            if suite["points"] and 0 < len(suite["cases"]) == suite["n_visible"]
        ),
    ]


def grade(
    course: Course, assignment: str, jobs: int | None, scheduler: str | None, again: bool = False
) -> Grading:
    """Grade what is new or changed, a submission at a time, and say which scores moved."""
    course.require(assignment)
    with course.lock:
        score_changes.note_scores(course, assignment)
        tally = grade_assignment(course, assignment, jobs, scheduler, again)
        return _grading(course, assignment, tally)


def _grading(course: Course, assignment: str, tally: Tally) -> Grading:
    doubtful = score_changes.doubtful_marks(course, assignment)
    moved = [
        m
        for m in score_changes.take_changes(course, assignment)
        if m.student not in tally.not_graded
    ]
    return Grading(tally, moved, *doubtful)
