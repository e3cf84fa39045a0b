"""Grade invented classes on the lessons themselves, and put stock nbgrader beside us.

`python -m benchmarks.lesson_grading 04_q_learning` times one lesson.
"""

import base64
import random
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from autograder import demo
from autograder.build import Lesson
from autograder.course.folder import Course
from autograder.course.nbgrader_import import api
from autograder.editing.creating import create_course, find_lessons
from autograder.releasing.release import release
from autograder.term.standings import standings
from benchmarks.measuring import Cost, cost
from benchmarks.results import Figure, Results, megabytes
from rlcourse import cells

SIZE, SECONDS, FASTER = 300, 35, 15
ALSO_MIXED = ("02_planning", "04_q_learning", "08_policy_search", "12_tree_search")
STOCK_LESSON, STOCK_SIZE = "02_planning", 30
PICTURE_BYTES = 25_000


def as_saved(notebook: cells.Notebook, student: str) -> cells.Notebook:
    """A student's own copy: every answer has a comment of theirs, and every demo a picture."""
    noise = random.Random(student)
    saved = []
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code" and cells.is_answer(cell):
            cell = cell | {"source": f"{cell['source']}\n# by {student}"}
        elif cell["cell_type"] == "code" and not (cells.marks(cell) or cells.is_given(cell)):
            data = {"image/png": base64.b64encode(noise.randbytes(PICTURE_BYTES)).decode()}
            cell = cell | {"outputs": [dict(output_type="display_data", data=data, metadata={})]}
        saved.append(cell)
    return notebook | {"cells": saved}


def course_with_class(root: Path, lesson: Lesson, size: int, mixed: bool) -> Course:
    """A mixed class is as `demo.invent_class` says. In the other, all have the model answers."""
    course = create_course(root, only=[lesson.name])
    blank = release(course, lesson.name).notebooks[lesson.name]
    if mixed:
        notebooks = [invented.notebook for invented in demo.invent_class(lesson, blank, size)]
    else:
        notebooks = [demo.fill_in(blank, demo.model_answers(lesson.master))] * size
    for number, notebook in enumerate(notebooks):
        student = f"invented{number:03}"
        demo.hand_in(course, lesson.name, student, as_saved(notebook, student))
    return course


def time_class(lesson: Lesson, size: int, mixed: bool) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        course = course_with_class(Path(folder, "course"), lesson, size, mixed)
        return cost(course.root, "rlgrade", "grade", lesson.name)


def time_lessons(results: Results, lessons: Sequence[Lesson], size: int) -> None:
    results.table(f"{size} students", "All right", "CPU", "Peak memory", "Mixed")
    for lesson in lessons:
        right = time_class(lesson, size, mixed=False)
        is_mixed_too = lesson.name in ALSO_MIXED or len(lessons) == 1
        results.row(
            lesson.name,
            Figure(right.wall, at_most=SECONDS),
            Figure(right.cpu),
            megabytes(right.megabytes),
            Figure(time_class(lesson, size, mixed=True).wall) if is_mixed_too else None,
        )


def exercise_scores(root: Path, name: str) -> dict[tuple[str, str], float]:
    """By student and exercise, as nbgrader's own API reads them."""
    with api.Gradebook(f"sqlite:///{root / 'gradebook.db'}") as gradebook:
        return {
            (notebook.student.id, grade.name.removeprefix(cells.CHECK_PREFIX)): grade.score
            for notebook in gradebook.notebook_submissions(name, name)
            for grade in notebook.grades
            if grade.name.startswith(cells.CHECK_PREFIX) and grade.max_score
        }


def compare_scores(course: Course, stock: Path, name: str) -> Counter[str]:
    """Count the scores that agree, and the others by their cause. Any other cause is an error."""
    theirs = exercise_scores(stock, name)
    verdicts = {one.student: one.details["exercises"] for one in standings(course, name)}
    counts: Counter[str] = Counter()
    for (student, exercise), score in exercise_scores(course.root, name).items():
        gain, verdict = score - theirs[student, exercise], verdicts[student][exercise]
        if gain == 0:
            counts["The same"] += 1
        elif gain > 0 and verdict["waits_for"]:
            counts["Higher: a slip is charged once"] += 1
        elif gain < 0 and verdict["hidden"]:
            counts["Lower: fails a hidden case"] += 1
        else:
            raise RuntimeError(f"{student}'s score on {exercise} differs from stock nbgrader's.")
    return counts


def beside_stock(results: Results, lesson: Lesson, size: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        course = course_with_class(Path(folder, "ours"), lesson, size, mixed=True)
        stock = shutil.copytree(course.root, Path(folder, "stock"))
        (stock / "nbgrader_config.py").unlink()
        theirs = cost(stock, "nbgrader", "autograde", lesson.name)
        ours = cost(course.root, "rlgrade", "grade", lesson.name)
        counts = compare_scores(course, stock, lesson.name)
    results.table(f"{lesson.name}, a mixed class of {size}", "Wall", "CPU")
    results.row("nbgrader autograde", Figure(theirs.wall), Figure(theirs.cpu))
    results.row("rlgrade grade", Figure(ours.wall), Figure(ours.cpu))
    faster = Figure(theirs.wall / ours.wall, "×", at_least=FASTER)
    results.row("Ratio", faster, Figure(theirs.cpu / ours.cpu, "×"))
    results.table("Our score on an exercise, against stock nbgrader's", "Count")
    for kind, count in counts.most_common():
        results.row(kind, Figure(count, ""))


def run(results: Results, quick: bool) -> None:
    lessons = {
        lesson.name: lesson
        for lesson in find_lessons(None)
        if lesson.exercises and not lesson.needs_torch
    }
    timed = [lessons[STOCK_LESSON]] if quick else list(lessons.values())
    time_lessons(results, timed, 2 if quick else SIZE)
    beside_stock(results, lessons[STOCK_LESSON], 2 if quick else STOCK_SIZE)


if __name__ == "__main__":
    time_lessons(Results(), [one for one in find_lessons(None) if one.name in sys.argv], SIZE)
