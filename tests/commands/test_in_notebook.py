"""The commands as calls, and the table of progress. test_start_in_a_browser.py has the rest."""

import json
import os

import pytest
from click.testing import CliRunner

import rlcourse
from autograder.course.masters import read_notebook
from autograder.demo import fill_in, model_answers
from rlcourse import cells
from rlcourse.cli import main
from rlcourse.commands import overview, overview_table, progress
from rlcourse.commands.in_notebook.calls import NotDone
from rlcourse.commands.saved_work import SavedWork
from rlcourse.commands.workspace import NOTEBOOKS
from tests.support.lessons import LESSONS

FIRST, SECOND = "01_mdps", "02_planning"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / ".cache"))
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def runs(monkeypatch):
    """The names of the notebooks that have been run."""
    names, run_cells = [], progress.run_cells

    def counted(work, *arguments):
        names.append(work.path.stem)
        return run_cells(work, *arguments)

    monkeypatch.setattr(progress, "run_cells", counted)
    return names


def write(path, lesson, answered=None, own_code=""):
    """A lesson with these answers, or with all."""
    answers = model_answers(LESSONS[lesson].master)
    answers = {name: answers[name] for name in (answers if answered is None else answered)}
    notebook = fill_in(read_notebook(NOTEBOOKS / f"{lesson}.ipynb"), answers)
    notebook["cells"].append({"cell_type": "code", "source": own_code, "metadata": {}})
    path.write_text(json.dumps(notebook))
    return path


def table(folder):
    return overview_table.describe(overview.up_to_date(folder), lambda path: path.name)


def test_blank_lessons_are_not_run_and_a_damaged_file_is_named(folder, runs):
    for lesson in (FIRST, SECOND):
        write(folder / f"{lesson}.ipynb", lesson, [])
    assert table(folder)[0].startswith(f"Begin with {FIRST}.") and runs == []
    (folder / "<b>.ipynb").write_text("{")
    text, html = table(folder)
    assert "<b>.ipynb is not a notebook" in text and "&lt;b&gt;.ipynb is not" in html


@pytest.mark.slow
def test_only_what_has_changed_is_run_again(folder, runs):
    write(folder / f"{SECOND}.ipynb", SECOND, [])
    (folder / "helper.py").write_text("scale = 1")
    path = write(folder / f"{FIRST}.ipynb", FIRST, own_code="import helper")
    assert table(folder)[0].startswith(f"Go on with {SECOND}.")
    os.utime(path)
    assert "1 with every check passed, 0 begun, 1 not begun" in table(folder)[0]
    assert runs == [FIRST]

    (folder / "helper.py").write_text("scale = 2")
    unchecked = overview_table.describe(overview.as_remembered(folder), str)[0]
    assert "unknown" in unchecked and "0 with every check passed" in unchecked

    write(path, FIRST, ["discounted_return"])
    text, html = table(folder)
    assert f"{FIRST}: 1 of " in text and f'href="{FIRST}.ipynb#1.' in html
    assert runs == [FIRST, FIRST]


@pytest.mark.slow
def test_cells_that_call_them_do_nothing_when_the_notebook_is_checked(folder):
    calls = "progress(), submit(), export(), new_exam(), blank_copy(1)"
    code = f"from rlcourse import *\nimport os\n{calls}\nassert not os.listdir()"
    found = progress.check_one(SavedWork.read(write(folder / "mine.ipynb", FIRST, own_code=code)))
    assert found["notes"] == [] and progress.all_passed([found])


def test_they_do_nothing_under_nbgrader(folder, monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "validate")
    rlcourse.submit(), rlcourse.new_exam()
    assert list(folder.iterdir()) == []


@pytest.mark.parametrize("named", [2, "02", "planning", SECOND, f"{SECOND}.ipynb"])
def test_a_blank_copy_never_replaces_a_file(folder, named):
    for taken in (SECOND, f"{SECOND}-2"):
        (folder / f"{taken}.ipynb").write_text("my work")
    rlcourse.blank_copy(named)
    assert CliRunner().invoke(main, ["blank", str(named)]).output.endswith(f"{SECOND}-4.ipynb\n")
    blank = (NOTEBOOKS / f"{SECOND}.ipynb").read_bytes()
    found = sorted(path.read_bytes() for path in folder.iterdir())
    assert found == [b"my work", b"my work", blank, blank]


def test_a_named_notebook_is_handed_in_as_by_the_command(folder, monkeypatch, capsys):
    (folder / "project.ipynb").write_bytes((NOTEBOOKS / "project.ipynb").read_bytes())
    rlcourse.submit("project", ["Ada Quill", "Ben"])
    upload = folder / "to-upload" / "project.ipynb"
    assert f"Upload this file: {upload}" in capsys.readouterr().out
    monkeypatch.setattr("builtins.input", lambda question: "")
    rlcourse.submit("project.ipynb")
    assert cells.collaborators(read_notebook(upload)) == ["Ada Quill", "Ben"]


@pytest.mark.parametrize(
    ("call", "arguments", "message"),
    [
        ("submit", [], "was not saved"),
        ("submit", ["absent"], "no notebook or folder called absent"),
        ("submit", ["."], "cannot be read"),
        ("submit", [NOTEBOOKS / "START_HERE.ipynb"], "Name the notebook"),
        ("blank_copy", [40], "There are: 00_background"),
        ("blank_copy", [""], "There are: 00_background"),
        ("new_exam", ["astrology"], "astrology"),
        ("new_exam", [(), "x"], "whole number"),
    ],
)
def test_bad_input_is_explained_and_writes_nothing(folder, call, arguments, message):
    with pytest.raises(NotDone, match=message):
        getattr(rlcourse, call)(*arguments)
    assert list(folder.iterdir()) == []
