"""Check notebooks from the command line, as the grader does but on the visible cases."""

import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from rlcourse import cells, extras
from rlcourse.checking import formatting
from rlcourse.checking.concepts import Concept
from rlcourse.checking.result import FAILED, NOT_ATTEMPTED, PASSED
from rlcourse.checking.runner.notebook_run import Run
from rlcourse.commands import remembered
from rlcourse.commands.needed_files import imports_of
from rlcourse.commands.packages import not_in_the_course
from rlcourse.commands.running import for_each, read_lessons, run_cells
from rlcourse.commands.saved_work import SavedWork

MARKS = {PASSED: "ok", FAILED: "FAILED", NOT_ATTEMPTED: "to do"}
MAX_NOTES = 10
Progress = dict[str, Any]


def check_paths(paths: Sequence[Path]) -> tuple[list[Progress], list[str]]:
    """Check notebooks and folders. Return the results, and why any file has none."""
    lessons, problems = read_lessons(paths)
    progress, faults = check_all(lessons)
    return progress, problems + faults


def check_all(lessons: Sequence[SavedWork]) -> tuple[list[Progress], list[str]]:
    return for_each(check_one, lessons)


def report_on(work: SavedWork) -> list[str]:
    """Check any notebook. One that is no lesson, such as the project, has only written answers."""
    found, problems = check_all([work] if work.lesson else [])
    report = describe(found) if found else describe_rest(work.unwritten(), file_notes(work))
    return [*problems, *report]


def check_one(work: SavedWork) -> Progress:
    run = run_cells(work, work.cells_to_run())
    to_install = [extras.how_to_install("It")] if extras.lacks_torch(work.blank["cells"]) else []
    exercises = [
        {
            "name": name,
            "kind": "concept" if isinstance(work.entries[name].definition, Concept) else "code",
            "status": result.status,
            "points": work.entries[name].suite.points,
            "mistake": result.mistake,
            "message": str(result),
            "waits_for": list(result.waits_for),
        }
        for name, result in run.results.items()
    ]
    found = {
        "notebook": str(work.path),
        "exercises": exercises,
        "unwritten": work.unwritten(),
        "notes": [*to_install, *_unknown_answers(work), *_failed_lines(run), *file_notes(work)],
    }
    remembered.store(work, found)
    return found


def _unknown_answers(work: SavedWork) -> list[str]:
    code = (cell for cell in work.notebook["cells"] if cell["cell_type"] == "code")
    unknown = sorted(
        {cells.grade_id(cell) for cell in code if cells.is_answer(cell)} - {*work.entries}
    )
    advice = "If you deleted the cell with your course's own checks, copy it from a fresh notebook."
    return [f"There is no check here for {formatting.listed(unknown)}. {advice}"] if unknown else []


def _failed_lines(run: Run) -> list[str]:
    """An experiment that calls an answer which is not written yet is no news."""
    news = (line for line in run.failures if line.reply.get("error") != "NotImplementedError")
    return [f"The grader will skip this, as it fails: {line}" for line in news][:MAX_NOTES]


def file_notes(work: SavedWork) -> list[str]:
    """What the notebook asks for, and the grader will not or may not have."""
    ours = imports_of(work.installed_blank)
    return [
        f"{name} is not handed in: it cannot be read, or is over 50 MB or 1,000 files."
        for name in work.needs.left_out
    ] + [
        f"The course does not install {name}. If the grader lacks it, an answer that uses it fails."
        for name in not_in_the_course(work.needs.packages - ours)
    ]


def all_passed(progress: list[Progress]) -> bool:
    exercises = (exercise for notebook in progress for exercise in notebook["exercises"])
    return all(exercise["status"] == PASSED for exercise in exercises)


def describe(progress: list[Progress]) -> Iterator[str]:
    """One notebook is shown in full. Of several, those not yet begun or all done take a line."""
    for notebook in progress:
        exercises = notebook["exercises"]
        passed = [exercise for exercise in exercises if exercise["status"] == PASSED]
        earned, total = (sum(one["points"] for one in group) for group in (passed, exercises))
        yield (
            f"{notebook['notebook']}: {len(passed)} of {len(exercises)} checks pass "
            f"({earned:g} of {total:g} points for code)"
        )
        statuses = {exercise["status"] for exercise in exercises}
        if len(progress) > 1 and statuses == {NOT_ATTEMPTED}:
            continue
        if len(progress) == 1 or statuses != {PASSED}:
            yield from _exercise_lines(exercises, with_cards=len(progress) == 1)
        yield from describe_rest(notebook["unwritten"], notebook["notes"])


def _exercise_lines(exercises: list[dict[str, Any]], with_cards: bool) -> Iterator[str]:
    for exercise in exercises:
        name, mistake, helpers = exercise["name"], exercise["mistake"], exercise["waits_for"]
        if helpers:
            yield f"  {'waits':8}{name}: mend {formatting.listed(helpers)} first"
            continue
        yield f"  {MARKS[exercise['status']]:8}{name}" + f": {mistake}" * bool(mistake)
        if exercise["status"] == FAILED and with_cards:
            yield "\n" + textwrap.indent(exercise["message"], " " * 10) + "\n"


def describe_rest(unwritten: Sequence[str], notes: Sequence[str]) -> Iterator[str]:
    for name in unwritten:
        yield f"  {'to do':8}{name} (in writing)"
    for note in notes:
        yield f"  {'note':8}" + note.replace("\n", "\n" + " " * 10)
