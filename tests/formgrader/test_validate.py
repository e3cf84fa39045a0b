"""What nbgrader's Validate button answers, wherever nbgrader is installed."""

import json

import nbformat
import pytest
from nbgrader.validator import Validator

from autograder.course.masters import read_notebook
from autograder.demo import fill_in, model_answers
from rlcourse import cells
from rlcourse.checking.validating import NotPassed
from rlcourse.exams import readable
from tests.support.courses import ROOT
from tests.support.lessons import LESSONS

NOTEBOOKS = sorted(ROOT.glob("notebooks/*.ipynb"))


@pytest.fixture
def failures(tmp_path, monkeypatch):
    """Validate a notebook, and return the message for each cell that fails, by its first line."""
    monkeypatch.delenv("MPLBACKEND", raising=False)

    def validate(notebook):
        (tmp_path / "work.ipynb").write_text(json.dumps(notebook))
        found = Validator().validate(str(tmp_path / "work.ipynb"))
        assert found.keys() <= {"failed"}
        return {
            cells.without_reminder(failure["source"]).splitlines()[0]: failure["raw_error"]
            for failure in found.get("failed", ())
        }

    return validate


def blank(name):
    return read_notebook(ROOT / "notebooks" / f"{name}.ipynb")


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_nbgrader_accepts_every_notebook_and_knows_a_blank_written_answer(path):
    from nbgrader.nbgraderformat import MetadataValidator
    from nbgrader.utils import determine_grade

    notebook = nbformat.read(path, 4)
    MetadataValidator().validate_nb(notebook)
    for cell in filter(cells.is_answer, notebook.cells):
        if points := cells.marks(cell).get("points"):
            assert determine_grade(cell) == (0, points)


@pytest.mark.parametrize(("answer", "message"), [(..., "blank"), ("a few", "cannot be read")])
def test_a_graded_form_does_not_pass_with_an_answer_missing(monkeypatch, answer, message):
    assert message in str(readable(answer, "number"))
    monkeypatch.setenv("NBGRADER_EXECUTION", "validate")
    assert "is read as 2" in str(readable(2, "number"))
    with pytest.raises(NotPassed, match=message):
        readable(answer, "number")


@pytest.mark.slow
def test_a_blank_lesson_fails_in_plain_words_and_a_solved_one_passes(failures):
    found = failures(blank("01_mdps"))
    assert found["check(expected_rewards)"].startswith("expected_rewards is not written yet.")
    assert [text for text in found.values() if "Traceback" in text] == []
    assert not failures(fill_in(blank("01_mdps"), model_answers(LESSONS["01_mdps"].master)))


@pytest.mark.slow
def test_a_practice_exam_lists_its_blanks(failures):
    (message,) = failures(blank("practice_midterm_1")).values()
    assert message.startswith("Nothing is marked yet.") and "Blank   q1a, q1b" in message
