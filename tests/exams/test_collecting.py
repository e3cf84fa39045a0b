"""Marking takes the answers that are on screen. Colab is played by a stand-in for its one call."""

import sys
from types import SimpleNamespace

import pytest

from rlcourse.exams import bank, mark_exam
from rlcourse.exams.notebook import code, practice_notebook
from tests.exams.library import code_of, fill_in, right_answers, run_cells

QUESTIONS = [bank.variants()[name][0] for name in ("random_walk", "contraction_proof")]
RIGHT = right_answers(QUESTIONS)


@pytest.fixture
def notebook(monkeypatch):
    """A rightly answered exam, of which no cell has been run."""
    shown = fill_in(practice_notebook("Exam", QUESTIONS), RIGHT)
    for cell in shown["cells"]:
        del cell["id"]
    asking = SimpleNamespace(blocking_request=lambda *_, **__: shown and {"ipynb": shown})
    monkeypatch.setitem(sys.modules, "google.colab", SimpleNamespace(_message=asking))
    return shown


def cell_of(notebook, name):
    return next(cell for cell in notebook["cells"] if f"answer: {name}" in cell["source"])


def add_below(notebook, name, source):
    notebook["cells"].insert(notebook["cells"].index(cell_of(notebook, name)) + 1, code(source))


@pytest.mark.parametrize("source", ["q1b = 1", "1", "# answer: q1b\n1", "# answer: q1b\nq1b =\n 1"])
@pytest.mark.parametrize("kind", ["code", "markdown"])
def test_an_answer_counts_however_its_cell_was_typed_over(notebook, source, kind):
    cell_of(notebook, "q1b").update(source=source, cell_type=kind)
    assert repr(mark_exam(finished=True)) == "You scored 12 of 12."


@pytest.mark.parametrize(
    ("own_cell", "next_cell", "question"),
    [
        ("q1b = ...", "1", "typed something for it"),
        ("# answer: q1b\n1\nq1b = ...", "", "typed something for it"),
        ("q1b = ... # 1", "", "typed something for it"),
        ("q1b = x / 2", "", "first run their cells"),
        ("q1b = 0\nfor reward in (0, 1):\n    q1b += reward", "", "Run the cells that do so"),
        ("q1b = 1", "q1b = 2", "more than once"),
    ],
)
def test_the_key_is_held_back_if_an_answer_could_be_missed(notebook, own_cell, next_cell, question):
    add_below(notebook, "q1b", next_cell)
    cell_of(notebook, "q1b")["source"] = own_cell
    said = " ".join(str(mark_exam(finished=True)).split())
    assert said.startswith("Nothing is marked yet.") and question in said


def test_the_key_is_held_back_if_the_notebook_cannot_be_seen(notebook):
    notebook.clear()
    assert "could be missed" in " ".join(str(mark_exam(finished=True)).split())


def test_a_proof_is_found_with_its_pictures_and_stays_text(notebook):
    proof = cell_of(notebook, "q2a")
    proof["source"] += "\n<script>By induction"
    proof["attachments"] = {"page.png": {"image/png": "AAAA"}}
    add_below(notebook, "q2a", "and so on")
    shown = mark_exam(finished=True).writing["q2a"]
    assert "&lt;script&gt;By induction" in shown and "and so on" in shown and "base64,AAAA" in shown
    assert "YOUR ANSWER" not in shown


@pytest.mark.parametrize(
    "working",
    [
        "q1b = 0\nfor reward in (1, 0):\n    q1b = reward + q1b",
        "q1b = 3\nq1b -= 2",
        "q1b, unused = 1, 2",
        "visits = [1, 1]\nq1b = sum(visits) / len(visits)",
    ],
)
def test_working_in_python_counts_once_it_has_been_run(notebook, working, tmp_path):
    cell_of(notebook, "q1b")["source"] = source = f"# answer: q1b\n{working}"
    first, *_, last = code_of(notebook)
    on_screen = f"import rlcourse.on_screen as it; it.notebook = lambda: {notebook!r}"
    cells = [on_screen, first, source, last.replace("False", "True")]
    assert run_cells(cells, tmp_path)[-1] == "You scored 12 of 12."


def test_with_no_editor_every_answer_must_have_been_run(tmp_path):
    first, skipped, *rest, last = code_of(fill_in(practice_notebook("Exam", QUESTIONS), RIGHT))
    last = last.replace("False", "True")
    own = last.replace("True", "True, q2a=5/6, q2b=0.5")
    *_, held, _, marked, with_own = run_cells([first, *rest, last, skipped, last, own], tmp_path)
    assert "q1a   has not been run" in held and marked == "You scored 12 of 12."
    assert with_own == "You scored 17.5 of 20."
