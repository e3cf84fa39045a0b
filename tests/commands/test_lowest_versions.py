"""The oldest versions that pyproject.toml allows are enough. The students are invented."""

import json
import shutil
import sys
import tomllib
from datetime import datetime

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from playwright.sync_api import expect

from autograder.course.folder import Course
from autograder.course.masters import read_notebook
from autograder.demo import fill_in, model_answers
from tests.support import browser, tiny
from tests.support.courses import ROOT, run
from tests.support.lessons import LESSONS
from tests.support.tiny import NAME
from tests.term import lms_files as lms
from tests.term.lms_files import ADA, ZOE

pytestmark = pytest.mark.xdist_group("lowest versions")
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
EXTRAS = ("instructor", "cluster")
FOR_STUDENTS = [Requirement(line) for line in PROJECT["dependencies"]]
FOR_INSTRUCTORS = [
    Requirement(line) for extra in EXTRAS for line in PROJECT["optional-dependencies"][extra]
]
REQUIRED = FOR_STUDENTS + FOR_INSTRUCTORS


def test_every_dependency_has_a_floor():
    assert [str(requirement) for requirement in REQUIRED if not requirement.specifier] == []


def lowest_environment(venv, required, at_their_floors):
    run("uv", "venv", "--python", sys.executable, venv)
    install = ["uv", "pip", "install", "--python", venv]
    run(*install, "--resolution", "lowest-direct", *map(str, required))
    run(*install, "--no-deps", "--editable", ROOT)
    listed = json.loads(run("uv", "pip", "list", "--python", venv, "--format", "json").stdout)
    versions = {canonicalize_name(line["name"]): line["version"] for line in listed}
    for wanted in (requirement for requirement in at_their_floors if not requirement.marker):
        floor = next(bound.version for bound in wanted.specifier if bound.operator == ">=")
        assert versions[wanted.name].startswith(floor), f"Nobody can install {wanted} at its floor"
    yield venv / "bin"
    shutil.rmtree(venv)


@pytest.fixture
def students_scripts(tmp_path):
    yield from lowest_environment(tmp_path / "lowest", FOR_STUDENTS, FOR_STUDENTS)


@pytest.fixture
def instructors_scripts(tmp_path):
    """nbgrader needs a later IPython and Jupyter than a student does."""
    yield from lowest_environment(tmp_path / "lowest", REQUIRED, FOR_INSTRUCTORS)


@pytest.mark.slow
def test_a_student_works_a_lesson_and_hands_it_in(students_scripts, tmp_path, monkeypatch):
    scripts = students_scripts
    work = tmp_path / "work"
    work.mkdir()
    blank = read_notebook(ROOT / "notebooks" / f"{NAME}.ipynb")
    solved = fill_in(blank, model_answers(LESSONS[NAME].master))
    (work / f"{NAME}.ipynb").write_text(json.dumps(solved))
    assert "12 of 12 checks pass" in run(scripts / "rlcourse", "check", work).stdout
    submit = ["submit", work / f"{NAME}.ipynb", "--collaborators", "none"]
    assert f"{NAME}.ipynb" in run(scripts / "rlcourse", *submit).stdout
    run(scripts / "rlcourse", "exam", "--seed", 1, cwd=work)
    assert len(list(work.glob("*.ipynb"))) == 2

    # The floor of ipywidgets is Colab's. In JupyterLab, version 7 needs its own front end.
    run("uv", "pip", "install", "--python", scripts.parent, "jupyterlab-widgets<3")
    monkeypatch.setattr(browser, "BIN", scripts)
    with (
        browser.jupyter_server([scripts / "rlcourse", "lab", work], tmp_path) as address,
        browser.chromium() as page,
    ):
        browser.open_notebook(page, address, NAME)
        browser.command(page, "notebook:run-all-cells")
        expect(page.locator(".rlcourse-card[data-status=passed]")).to_have_count(12)
        expect(page.locator("img.widget-image").first).to_be_attached(timeout=20_000)
        expect(page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)
        expect(page.locator(".validate-button")).to_have_count(0)


@pytest.mark.slow
def test_an_instructor_takes_an_assignment_from_release_to_export(instructors_scripts, tmp_path):
    scripts = instructors_scripts

    def rlgrade(*words):
        return run(scripts / "rlgrade", *words, cwd=course.root).stdout

    def save(name, data):
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    solutions = tiny.write_solutions(tmp_path / "solutions")
    run(scripts / "rlgrade", "init", tmp_path / "course", "--solutions", solutions)
    course = Course(tmp_path / "course")
    tiny.replace_in(course.root / "course.toml", "# timezone", "timezone")
    tiny.replace_in(course.root / "course.toml", "free_days = 4", "free_days = 0")
    set_due = (  # as formgrader does
        "import datetime, pathlib; from autograder.course import due_dates, folder; "
        f"due_dates.set_due_date(folder.Course(pathlib.Path()), '{NAME}', "
        "datetime.datetime(2025, 3, 3, 17))"
    )
    run(scripts / "python", "-c", set_due, cwd=course.root)
    rlgrade("roster", save("class.csv", lms.moodle_gradebook([ADA, ZOE]).encode("cp1252")))
    rlgrade("add", NAME, "average")
    rlgrade("release", NAME)

    work = {ADA: tiny.solved(course), ZOE: tiny.solved(course, bellman_backup=(".max(", ".min("))}
    files = {
        lms.moodle_name(who, "lab.ipynb"): json.dumps(notebook) for who, notebook in work.items()
    }
    times = lms.moodle_worksheet({ADA: datetime(2025, 3, 4, 9), ZOE: datetime(2025, 3, 3, 9)})
    download = save("download.zip", lms.zipped(files))
    rlgrade("collect", NAME, download, "--times", save("times.csv", times.encode("utf-16")))
    assert "2 graded" in rlgrade("grade", NAME, "--jobs", 1)
    for who in work:
        tiny.mark(course, who.email, 4, "Good.")
    rlgrade("marks", save("marks.xlsx", lms.workbook(M=[["id", "participation"], [ADA.email, 7]])))

    totals = {row["last_name"]: row for row in lms.read(rlgrade("export", "--format", "totals"))}
    assert [totals[who.last][f"{NAME} (10)"] for who in work] == ["9", "7"]
    assert totals[ADA.last]["participation (10)"] == "7"
    run(scripts / "nbgrader", "export", cwd=course.root)
    exported = lms.read((course.root / "grades.csv").read_text("utf-8"))
    assert [float(row["score"]) for row in exported] == [9, 7]
    rlgrade("feedback", NAME)
    assert "penalty of 10%" in (course.feedback(ADA.email, NAME) / f"{NAME}.html").read_text()
    for command in (["report", NAME], ["bundle"], ["gradescope", NAME]):
        assert str(course.root) in rlgrade(*command)
