"""After a new hand-in, a mark waits again just when what its marker read has changed."""

import json

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from autograder.course.folder import write_whole
from autograder.demo import hand_in
from autograder.demo_habits import insert
from autograder.grading.scoring import score
from autograder.releasing.release import release
from rlcourse import cells
from rlcourse.checking.runner.matching import match
from rlcourse.checking.runner.notebook_run import Run
from tests.marking.invented import hand_in_proof, page_path, pieces, proof_scores
from tests.support import tiny
from tests.support.courses import KERNEL, answer, by_student, marked
from tests.support.tiny import NAME, rlgrade

STUB = "### BEGIN SOLUTION\nx = 1\n### END SOLUTION"


def homework(has_test):
    task = new_markdown_cell("Is the code tidy?")
    task.metadata.nbgrader = dict(
        grade=False, solution=False, task=True, locked=True, points=2, grade_id="tidy"
    ) | {"schema_version": 3}
    master = [
        marked(new_code_cell(STUB), "x", solution=True),
        *[marked(new_code_cell("assert x"), "test_x", 1)] * has_test,
        marked(new_markdown_cell("Because."), "how", 1, solution=True),
        new_markdown_cell("Why?"),
        marked(new_markdown_cell("Because."), "why", 1, solution=True),
        task,
    ]
    return new_notebook(cells=master, metadata={"kernelspec": KERNEL})


@pytest.mark.parametrize(
    ("has_test", "still_marked"),
    [
        (True, {"code": {"how", "why"}, "note": {"how", "why"}, "blank": {"how"}}),
        (False, {"code": set(), "note": {"how", "why"}, "blank": {"how"}}),
    ],
)
def test_a_change_far_from_the_question(course, has_test, still_marked):
    write_whole(course.source("hw") / "hw.ipynb", nbformat.writes(homework(has_test)))
    blank = release(course, "hw").notebooks["hw"]

    def hand_in_work(student, x=11, note="A note."):
        why = "YOUR ANSWER HERE" if student == "blank" else "So."
        notebook = answer(blank, x=f"x = {x}", how="Thus.", why=why)
        insert(notebook, 0, note, cell_type="markdown")
        hand_in(course, "hw", student, notebook)

    for student in still_marked:
        hand_in_work(student)
    rlgrade(course, "grade", "hw", "--jobs", 1)
    rows = [
        f"{student},hw,{question},1"
        for student in still_marked
        for question in ("how", "why", "tidy")
    ]
    (table := course.root.parent / "marks.csv").write_text(
        "\n".join(["id,assignment,question,score", *rows])
    )
    rlgrade(course, "marks", table)
    hand_in_work("code", x=22)
    hand_in_work("note", note="Another note.")
    hand_in_work("blank", note="The answer is up here.")
    rlgrade(course, "grade", "hw", "--jobs", 1)
    found = {
        student: {q for q in ("how", "why", "tidy") if standing.scores[q] == 1}
        for student, standing in by_student(course, "hw").items()
        if standing.scores
    }
    assert found == still_marked


def test_the_lessons_own_earlier_text_is_not_the_students(course):
    hand_in_proof(course, "ben", "It contracts, I think.")
    tiny.replace_in(course.source(NAME) / f"{NAME}.ipynb", "Take the best", "Choose the best")
    rlgrade(course, "release", NAME)
    rlgrade(course, "marking", NAME, "--markers", "tia")
    shown = pieces(page_path(course, "tia"))
    assert not [key for key in shown if key != "page" and "Take the best" in str(shown[key])]
    tiny.mark(course, "ben", 3, "")
    hand_in_proof(course, "ben", "It contracts, I think.")  # in the new notebook
    rlgrade(course, "grade", NAME, "--jobs", 1)
    assert proof_scores(course)["ben"] == 3


def test_the_digest_of_the_cells_near_an_answer_is_as_courses_store_it():
    question = new_markdown_cell("Why? ![](attachment:a.png)")
    question["attachments"] = {"a.png": {"image/png": "AAAA"}}
    master = homework(has_test=True)
    master["cells"][3] = question
    master["cells"][1]["source"] = ""
    own = answer(master, why="So.")
    for place, text in ((5, "After."), (4, "Just before."), (3, "Before."), (0, "Far.")):
        insert(own, place, text, cell_type="markdown")
    own = cells.read_notebook(json.dumps(own).encode())
    _, marks = score(match(own["cells"], master["cells"]), master, {}, Run({}, []), {"a.pdf": b"1"})
    assert marks["why"].context == "6b8a392ba008"
