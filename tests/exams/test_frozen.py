"""What release 0.1 wrote must work in every later one. Never edit or rebuild a file in frozen/."""

import json
import shutil

import nbformat
import pytest

from autograder.demo import hand_in
from autograder.editing import exam_sources
from tests.exams.library import code_of, fill_in, rlgrade, run_cells
from tests.support.lessons import ROOT

FROZEN = ROOT / "tests" / "exams" / "frozen"


def test_an_answered_practice_notebook_is_marked_without_the_bank(tmp_path):
    """It loses 2 for a slip in q1e, 2 for leaving q6d blank, and 1 of its own marks in q2a."""
    no_bank = "import rlcourse.exams.bank as bank; del bank.PATH"
    cells = code_of(nbformat.read(FROZEN / "practice_midterm.ipynb", 4))
    *_, score, page = run_cells([no_bank, *cells, cells[-1] + "._repr_html_()"], tmp_path)
    assert score == "You scored 55 of 60."
    assert "you gave the first sweep that changes nothing" in page
    assert "triangle inequality" in page and "2.5 No deadline" in page


def test_a_stored_exam_form_and_drill_that_take_answers_as_text_still_run(tmp_path):
    def last_value(name, answers):
        notebook = fill_in(nbformat.read(FROZEN / "third" / f"{name}.ipynb", 4), answers)
        cells = [cell.replace("finished=False", "finished=True") for cell in code_of(notebook)]
        return run_cells(cells, tmp_path)[-1]

    assert last_value("practice_exam", {"q1b": "one"}) == "You scored 1 of 10."
    assert "is read as 0.5" in last_value("released", {"quiz_a_1b": "½"})
    assert last_value("practice_drill", {}) == "None"


def test_a_courses_own_templates_still_set_a_midterm(course):
    shutil.copy(FROZEN / "templates.py", exam_sources.library_folder(course) / "exams")
    rlgrade(course, "midterm", "--templates", "every_kind,statements")
    key = (course.private("midterm_b") / "key.html").read_text("utf-8")
    for answer in ("64", "α − α²", "yes, no", "fast"):
        assert f"<b>Answer: {answer}</b>" in key


@pytest.mark.slow
def test_a_graded_form_is_released_and_graded(course):
    """Of 7 points for short answers, it loses 2 for "slow"."""
    shutil.copytree(FROZEN / "course", course.root, dirs_exist_ok=True)
    rlgrade(course, "release", "quiz_a")
    notebook = nbformat.read(FROZEN / "handed_in.ipynb", 4)
    hand_in(course, "quiz_a", "ada", notebook)
    rlgrade(course, "grade", "quiz_a", "--jobs=1")
    (row,) = json.loads(rlgrade(course, "export", "--format", "json"))
    assert (row["score"], row["pending"], row["max_score"]) == (5, 3, 10)
    assert "This is read as 64." in "".join(run_cells(code_of(notebook), course.root.parent))


@pytest.mark.slow
def test_a_stored_form_gets_the_safer_reading_and_keeps_its_python(course):
    shutil.copytree(FROZEN / "second" / "course", course.root, dirs_exist_ok=True)
    rlgrade(course, "release", "midterm_2_a")
    typed = {"1a": "V(B)=10, V(A)=2", "1b": "3, 4", "1c": "fast/fast", "1d": "~8", "2a": "x / 2"}
    notebook = nbformat.read(FROZEN / "second" / "released.ipynb", 4)
    fill_in(notebook, {f"midterm_2_a_{part}": text for part, text in typed.items()})
    notebook.cells.insert(2, nbformat.v4.new_code_cell("x = 13"))
    hand_in(course, "midterm_2_a", "ada", notebook)
    rlgrade(course, "grade", "midterm_2_a", "--jobs=1")
    (row,) = json.loads(rlgrade(course, "export", "--format", "json"))
    assert (row["score"], row["max_score"]) == (12, 20)
