"""What every lesson must be, and that it runs solved. test_colab.py has the real kernels."""

import re

import pytest

from autograder import checkout
from rlcourse import cells
from rlcourse.checking.concepts import Concept
from tests.support.lessons import LESSONS, ROOT, run_solved, skip_unless_it_runs

each_notebook = pytest.mark.parametrize("lesson", LESSONS.values(), ids=str)
each_lesson = pytest.mark.parametrize(
    "lesson", [lesson for name, lesson in LESSONS.items() if name[0].isdigit()], ids=str
)


@each_notebook
def test_built_files_are_current(lesson):
    skip_unless_it_runs(lesson)
    assert checkout.build(ROOT, only=[lesson.name], write=False) == [], "run `rlgrade build`"


@each_lesson
def test_has_the_parts_of_a_lesson(lesson):
    graded = [name for name, exercise in lesson.exercises.items() if not exercise.example]
    answers = list(filter(cells.is_answer, lesson.master["cells"]))
    text = "\n".join(cell["source"] for cell in lesson.student["cells"])
    assert 5 <= len(graded) <= 8
    assert sum(isinstance(value, Concept) for value in lesson.definitions.values()) >= 4
    assert any(cell["cell_type"] == "markdown" for cell in answers) and "Rubric" in text
    # A widget outside a Live box reads "model not found" once its kernel has gone.
    assert not re.search(r"^(from|import) (tqdm|ipywidgets)", text, re.M)
    assert "explore(" in text and "## Summary" in text and "## Further reading" in text
    for name in graded:
        section = re.split(r"# answer: ", text.partition(f"# answer: {name}\n")[2])[0]
        assert 2 <= section.count("<summary>Hint") <= 3, name


@pytest.mark.slow
@each_lesson
def test_solved_lesson_runs_with_no_warning_and_every_check_passes(lesson):
    """The tests of its claims read the same run."""
    run = run_solved(lesson.name)
    assert run.warnings == []
    for cell in lesson.master["cells"]:
        if cells.is_check(cell) or "ready(" in cell.source and cell.cell_type == "code":
            assert run.cards[cell.id] == ["passed"] * cells.is_check(cell), cell.id
