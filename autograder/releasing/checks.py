"""An assignment's checks as the course has them: the stock ones, perhaps edited, and its own."""

import traceback
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from autograder.build.answers import Answers
from autograder.build.lesson import check_points
from autograder.build.mistakes import WrongAnswer, read_mistakes
from autograder.build.suites import VISIBLE_SEED, record
from autograder.build.wrong_outputs import visible_part
from autograder.course.folder import Course
from autograder.course.masters import read_master
from autograder.errors import Problem
from autograder.grading.spec import digest_files
from rlcourse import cells
from rlcourse.cells import Notebook
from rlcourse.checking import catalogue, copies, course_checks
from rlcourse.checking.copies import INIT, OWN
from rlcourse.checking.exercise import Exercise
from rlcourse.checking.judging import judge
from rlcourse.checking.probing import observe
from rlcourse.checking.suite import Suite


def own_files(course: Course, assignment: str, name: str) -> tuple[Path, Path]:
    """Where the check and the mistakes of an added exercise are. No update touches these."""
    private = course.private(assignment)
    return private / "exercises" / f"{OWN}{name}.py", private / f"mistakes_{name}.py"


def read_modules(folder: Path) -> dict[str, str]:
    """The text of each module in a folder of checks."""
    try:
        return {path.stem: path.read_text("utf-8-sig") for path in sorted(folder.glob("[!.]*.py"))}
    except UnicodeDecodeError:
        raise Problem(f"A file in {folder} is not in UTF-8.") from None


def modules(
    course: Course, assignment: str, names: Collection[str], with_stock: bool = True
) -> dict[str, str]:
    """The course's copy of the checks of these exercises, as `copies.load` takes it."""
    folder = course.private(assignment) / "exercises"
    available = read_modules(folder)
    main = INIT if INIT in available else assignment.lstrip("0123456789_")  # as in format 1
    try:
        found = copies.with_imports([main] * with_stock + [OWN + name for name in names], available)
    except SyntaxError as error:
        raise Problem(
            f"{folder / str(error.filename)}, line {error.lineno}: {error.msg}."
        ) from None
    return {INIT: ""} | found if found and main == INIT else found


def digest(course: Course, assignment: str, names: Collection[str]) -> str:
    """Of the files that define these exercises and their mistakes. Courses store it."""
    private = course.private(assignment)
    stock = private.glob("exercises/*.py")
    paths = [path for path in stock if not path.name.startswith((OWN, "."))]
    paths += [path for name in names for path in own_files(course, assignment, name)]
    found = filter(Path.exists, [*paths, private / "mistakes.py"])
    # Git may rewrite line ends between systems, which is no edit.
    return digest_files({path.name: path.read_bytes().replace(b"\r\n", b"\n") for path in found})


def require_suites(
    course: Course, assignment: str, notebooks: dict[str, Notebook], suites: Collection[str]
) -> None:
    """Refuse a lesson's check cell that nothing would judge, as in a copy of the lesson."""
    for title, notebook in notebooks.items():
        lesson = notebook["metadata"].get("rlcourse", {}).get("lesson")
        for cell in filter(cells.is_check, notebook["cells"] if lesson else ()):
            prefix, name = cells.marks(cell)["grade_id"].partition(cells.CHECK_PREFIX)[::2]
            if prefix or (name in suites and title == assignment):
                continue
            if not title == assignment == lesson:
                raise Problem(
                    f"{course.source(assignment) / title}.ipynb is a copy of {lesson}, which can "
                    f"be graded only as source/{lesson}/{lesson}.ipynb. Move the copy out of "
                    "source/. For another name in your LMS, set `lms_column` in course.toml."
                )
            raise Problem(
                f"Nothing would judge the cell {cells.CHECK_PREFIX}{name}: {name} is missing from "
                f"the master or from {course.private(assignment) / 'exercises'}. Put it back, or "
                f"take that cell out and run `rlgrade release {assignment}`."
            )


def draw_suites(
    course: Course, assignment: str, released: Notebook | None = None
) -> dict[str, dict]:
    """Run the master's solutions and mistakes on the visible cases and on secret ones.

    The exercises and their points are those of `released`, or else the master's.
    """
    private = course.private(assignment)
    if not (private / "exercises").is_dir():
        return {}
    master = read_master(course, assignment)
    points = check_points(released or master)
    if not (texts := modules(course, assignment, points)):
        return {}
    with _blaming(f"The code in {private}"):
        definitions = copies.load(texts)
        mistakes = read_mistakes(private / "mistakes.py")
    answers = Answers(cell for cell in master["cells"] if cell.get("id") != course_checks.CELL_ID)
    called = {cells.checked_name(cell["source"]) for cell in master["cells"]}
    seeds, suites = (VISIBLE_SEED, course.seed), {}
    stock = catalogue.installed_suites(assignment)
    for name in points:
        check, listed = own_files(course, assignment, name)
        if isinstance(exercise := definitions.get(name), Exercise):
            if name not in answers.sources:
                raise Problem(
                    f"{name} has a check, but the master has no cell `# answer: {name}`. "
                    f"Put it back, or take the check out and run `rlgrade release {assignment}`."
                )
            with _blaming(f"The check of {name}"):
                own = read_mistakes(listed)
                if stray := own.keys() - {name}:
                    raise Problem(f"{listed} lists {min(stray)!r}, where {name!r} belongs.")
                wrong = [*own.get(name, ()), *mistakes.get(name, ())]
                suites[name] = record(
                    name,
                    exercise,
                    answers,
                    wrong,
                    points[name],
                    seeds,
                    mistakes,
                    stock.get(name),
                )
                if not suites[name].cases:
                    raise Problem(f"The check of {name} has no cases, so anything would pass it.")
                for mistake in own.get(name, ()):
                    _require_named(exercise, suites[name], answers, mistake)
        elif name in definitions:
            suites[name] = Suite(name, points[name])
        elif name in called:
            raise Problem(f"{name} has a check cell, but {check} defines no Exercise of that name.")
    return {name: vars(suite) for name, suite in suites.items()}


def _require_named(
    exercise: Exercise, suite: Suite, answers: Answers, mistake: WrongAnswer
) -> None:
    wrong = answers.variant(suite.name, mistake.apply(answers.sources[suite.name]))
    shown = visible_part(suite)
    result = judge(exercise, shown, observe(exercise, wrong, shown.cases))
    if result.passed:
        raise Problem(f"The mistake {mistake.name!r} passes the check. Add a case that shows it.")
    if result.mistake != mistake.name:
        raise Problem(
            f"A student who makes the mistake {mistake.name!r} would be told "
            f"{result.mistake or 'no name'!r}. Give it `matches` and `nudge`, and cases that tell "
            "it from the others."
        )


@contextmanager
def _blaming(what: str) -> Iterator[None]:
    """Turn an error in the instructor's code into a message that says where it is."""
    try:
        yield
    except Problem:
        raise
    except Exception as error:
        places = [
            f" in {Path(frame.filename).stem.removeprefix('<copy of ').rstrip('>')}.py, "
            f"line {frame.lineno}"
            for frame in traceback.extract_tb(error.__traceback__)
            if Path(frame.filename).name.startswith(("<copy of", "mistakes"))
        ]
        raise Problem(f"{what} raises {error!r}{''.join(places[-1:])}.") from error
