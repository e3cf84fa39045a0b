import io
import json
import os
import re
import sys
import tomllib
import zipfile

import nbformat
import pytest
from packaging.requirements import Requirement
from playwright.sync_api import expect

from autograder.build.blanking import REGION, squeeze, telling_lines
from autograder.editing.creating import create_course
from autograder.releasing.release import current_spec
from rlcourse.checking import course_checks
from tests.support import browser, tiny
from tests.support.courses import ROOT, add_ordinary_assignment, run, two_lessons
from tests.support.lessons import LESSONS
from tests.support.tiny import NAME, rlgrade

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("bundle")]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bundle")
    course = create_course(folder / "course", two_lessons(folder / "solutions"))
    assert "Nothing is released" in rlgrade(course, "bundle", fails=True)
    rlgrade(course, "add", NAME, "average")
    rlgrade(course, "release", NAME)
    course.source("ordinary").mkdir()
    (course.source("ordinary") / "data.csv").write_text("1,2\n")
    add_ordinary_assignment(course)
    rlgrade(course, "bundle")
    return course


def contents(data):
    found = {}
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for name in archive.namelist():
            found |= contents(archive.read(name)) if name.endswith(".whl") else {}
            found[name] = archive.read(name)
    return found


def as_text(case):
    return squeeze(json.dumps(case))


def test_it_holds_no_solution_hidden_case_or_seed(course):
    files = contents((course.root / "bundle.zip").read_bytes())
    assert "rlcourse-bundle/notebooks/ordinary/data.csv" in files
    assert not any(name.startswith(("autograder", "solutions")) for name in files)
    texts = {name: data.decode(errors="ignore") for name, data in files.items()}
    notebooks = [json.loads(text) for name, text in texts.items() if name.endswith(".ipynb")]
    cells = [{"source": "".join(c["source"])} for notebook in notebooks for c in notebook["cells"]]
    everything = squeeze(
        "".join([*texts.values(), json.dumps(course_checks.found_in({"cells": cells}))])
        + "".join(cell["source"] for cell in cells)
    )
    assert str(course.seed) not in everything and "-7531" not in everything

    regions = [REGION.findall(cell["source"]) for cell in LESSONS[NAME].master["cells"]]
    solutions = [text for found in regions for _, text in found if telling_lines(text)]
    assert len(solutions) > 5
    for text in [*solutions, "return sum(rewards) / len(rewards)"]:
        assert squeeze(text) not in everything

    suites = current_spec(course, NAME).suites.values()
    drawn = [(suite["n_visible"], list(map(as_text, suite["cases"]))) for suite in suites]
    assert all(cases[0] in everything for _, cases in drawn if cases)  # the search works
    # Tiny inputs recur: one exercise may draw in secret what another shows.
    visible = {case for n_visible, cases in drawn for case in cases[:n_visible]}
    hidden = {case for _, cases in drawn for case in cases} - visible
    assert len(hidden) > 50
    assert [case for case in hidden if case in everything] == []

    (metadata,) = (text for name, text in texts.items() if name.endswith("/METADATA"))
    listed = [line[15:] for line in metadata.splitlines() if line.startswith("Requires-Dist: ")]
    wanted = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert set(map(Requirement, listed)) == set(map(Requirement, wanted))


@pytest.mark.parametrize("secret", ["solution", "seed"])
def test_a_stray_file_with_a_secret_is_refused(course, tmp_path, secret):
    course = tiny.copy_of(course, tmp_path)
    lesson = (ROOT / "solutions" / NAME / "lesson.py").read_text().replace("### BEGIN", "")
    (course.release(NAME) / "notes.txt").write_text(
        lesson if secret == "solution" else str(course.seed)
    )
    output = rlgrade(course, "bundle", "--output", tmp_path / "new.zip", fails=True)
    assert "notes.txt holds" in output and secret in output
    assert not (tmp_path / "new.zip").exists()


def test_a_release_that_was_worked_in_is_refused(course, tmp_path):
    course = tiny.copy_of(course, tmp_path)
    (course.release(NAME) / f"{NAME}.ipynb").write_text(json.dumps(tiny.solved(course)))
    assert "edited after its release" in rlgrade(course, "bundle", fails=True)


def test_the_start_page_links_what_the_bundle_holds_and_no_more(course, tmp_path):
    course = tiny.copy_of(course, tmp_path)
    add_ordinary_assignment(course, "week 3")
    rlgrade(course, "bundle")
    files = contents((course.root / "bundle.zip").read_bytes())
    page = nbformat.reads(files["rlcourse/notebooks/START_HERE.ipynb"], 4)
    nbformat.validate(page)
    text = "".join(cell.source for cell in page.cells)
    links = set(re.findall(r"\]\((?!http)(.*?)\)", text))
    assert links == {f"{NAME}.ipynb", "week%203.ipynb", "notes_sheet.ipynb", "practice_drill.ipynb"}
    assert "# Start here" in text and "## Notation" in text


def test_it_installs_and_opens_and_the_added_check_names_its_mistake(course, tmp_path):
    zipfile.ZipFile(course.root / "bundle.zip").extractall(tmp_path)
    (wheel,) = tmp_path.glob("rlcourse-bundle/*.whl")
    assert wheel.name in (wheel.parent / "README.txt").read_text()
    python, work = tmp_path / "python", tmp_path / "work"
    run("uv", "venv", "--python", os.path.realpath(sys.executable), python)
    run("uv", "pip", "install", "--python", python, wheel)
    assert not (python / "bin" / "rlgrade").exists()
    assert (python / "etc/ipython/startup/rlcourse_advice.py").exists()

    lab = [python / "bin" / "rlcourse", "lab", work]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(browser, "BIN", python / "bin")
        with browser.jupyter_server(lab, tmp_path) as address, browser.chromium() as page:
            assert {path.stem for path in work.glob("*.ipynb")} == {
                NAME,
                "START_HERE",
                "practice_drill",
                "notes_sheet",
            }
            browser.open_notebook(page, address, NAME)
            page.evaluate(
                """source => { for (const cell of jupyterapp.shell.currentWidget.model.cells)
                    if (cell.id == 'average') cell.sharedModel.setSource(source) }""",
                "def average(rewards):\n    return sum(rewards)",
            )
            browser.command(page, "notebook:run-all-cells")
            expect(page.locator(".rlcourse-card").last).to_contain_text("never divides")
