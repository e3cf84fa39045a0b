"""Put a course's own and changed checks in a cell of its master. A stock lesson gets none."""

import json

from autograder.build.blanking import REGION, squeeze, telling_lines
from autograder.build.rounding import same_but_for_rounding
from autograder.build.wrong_outputs import visible_part
from autograder.course.folder import Course
from autograder.course.masters import read_master, write_master
from autograder.errors import Problem
from autograder.releasing import checks
from autograder.releasing.stock import Stock, current_files, recall
from rlcourse import cells
from rlcourse.cells import Cell, Notebook
from rlcourse.checking import catalogue, course_checks
from rlcourse.checking.concepts import Concept
from rlcourse.checking.suite import Suite


def refresh(course: Course, assignment: str, suites: dict[str, dict]) -> None:
    if not suites or course.exam_of(assignment):  # the checks of an exam are its key
        return
    master = read_master(course, assignment)
    before = [cell["source"] for cell in master["cells"] if cell.get("id") == course_checks.CELL_ID]
    master["cells"] = [cell for cell in master["cells"] if cell.get("id") != course_checks.CELL_ID]
    after = []
    if needed := _differences(course, assignment, suites):
        _refuse_solutions(master, needed.modules, recall(course, assignment))
        after.append(needed.cell_source())
        first = next(i for i, cell in enumerate(master["cells"]) if cell["cell_type"] == "code")
        master["cells"].insert(first, _cell(after[0]))
    if before != after:
        write_master(course, assignment, master)


def _differences(
    course: Course, assignment: str, suites: dict[str, dict]
) -> course_checks.Checks | None:
    """What a student with this version of the package lacks, if anything.

    The installed checks serve unless the instructor has edited the course's, or the two differ in
    their cases or right outputs. A newer comment or a newer name for a mistake is no difference.
    """
    stock = recall(course, assignment)
    files = current_files(course, assignment, stock) if stock else {}
    edited = {name for name, text in files.items() if stock and text != stock.files[name]}
    installed = catalogue.installed_suites(assignment)
    shown = {name: visible_part(Suite(**suite)) for name, suite in suites.items()}
    different = {
        name
        for name, suite in shown.items()
        if name not in installed or not _ask_the_same(suite, installed[name])
    }
    with_stock = bool(edited - {"mistakes.py"} or different & installed.keys())
    modules = checks.modules(course, assignment, suites, with_stock)
    own_suites = {
        name: vars(suite)
        for name, suite in shown.items()
        if name in different
        or ((edited or with_stock) and not _record_the_same(suite, installed[name]))
    }
    points = {name: suite.points for name, suite in shown.items()}
    installed_points = {
        name: installed[name].points
        for name, definition in catalogue.installed(assignment).items()
        if isinstance(definition, Concept) or not definition.example
    }
    if modules or own_suites or points != installed_points:
        return course_checks.Checks(assignment, points, modules, own_suites)
    return None


def _ask_the_same(suite: Suite, installed: Suite) -> bool:
    return same_but_for_rounding(
        json.loads(json.dumps([suite.cases, suite.expected])), [installed.cases, installed.expected]
    )


def _record_the_same(suite: Suite, installed: Suite) -> bool:
    return same_but_for_rounding(json.loads(json.dumps(suite.mistakes)), installed.mistakes)


def _refuse_solutions(master: Notebook, modules: dict[str, str], stock: Stock | None) -> None:
    """Lines that the stock's version of a module has are public already."""
    for module, text in modules.items():
        as_stock = stock.files.get(f"exercises/{module}.py", "") if stock else ""
        text, public = squeeze(text), squeeze(as_stock)
        for cell in filter(cells.is_answer, master["cells"]):
            for _, region in REGION.findall(cell["source"]):
                if any(line in text and line not in public for line in telling_lines(region)):
                    raise Problem(
                        f"exercises/{module}.py holds a line of the solution to "
                        f"{cells.marks(cell)['grade_id']}, and students would get that file."
                    )


def _cell(source: str) -> Cell:
    return {
        "cell_type": "code",
        "id": course_checks.CELL_ID,
        "source": source,
        "metadata": {
            "tags": ["given"],
            "deletable": False,
            "editable": False,
            "jupyter": {"source_hidden": True},
        },
        "outputs": [],
        "execution_count": None,
    }
