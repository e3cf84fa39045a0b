"""An invented class, to see the whole path before any real student hands anything in."""

import copy
import json
import random
import re
from pathlib import Path
from typing import NamedTuple

from autograder.autograding.batch import grade_assignment, limits_of
from autograder.build import Lesson
from autograder.build.blanking import REGION
from autograder.confinement.workers import require_confinement
from autograder.course.folder import Course, write_whole
from autograder.demo_habits import HABITS
from autograder.editing.creating import drafting_course, find_lessons
from autograder.errors import Problem
from autograder.insight.report import write_report
from autograder.releasing.release import release
from autograder.reports.feedback import write_feedback
from rlcourse import cells
from rlcourse.cells import Notebook

ASSIGNMENT = "02_planning"
SIZE = 30
# A right answer that is published nowhere, for two students to share.
SHARED = """# answer: value_iteration
def value_iteration(mdp, tol=1e-8):
    history = [{s: 0.0 for s in range(mdp.n_states)}]

    def worth(s, a):
        outcomes = zip(mdp.P[s, a], mdp.R[s, a], history[-1].values())
        return sum(p * (r + mdp.gamma * v) for p, r, v in outcomes if p > 0)

    while len(history) < 2 or any(abs(v - history[-2][s]) >= tol for s, v in history[-1].items()):
        history.append({s: max(worth(s, a) for a in range(mdp.n_actions)) for s in history[-1]})
    choices = [sorted(range(mdp.n_actions), key=lambda a: -worth(s, a))[0] for s in history[-1]]
    return np.array(list(history[-1].values())), np.array(choices)"""
SHORTCUT = """# answer: policy_iteration
def policy_iteration(mdp):
    return value_iteration(mdp)"""


class InventedStudent(NamedTuple):
    """A student of the demonstration, with their notebook and how they answered each exercise."""

    student: str
    notebook: Notebook
    answers: dict[str, str]  # for each exercise: "right", "blank" or a mistake's name


def fill_in(blank: Notebook, sources: dict[str, str]) -> Notebook:
    """A copy of a notebook with some cells rewritten, by id."""
    notebook = copy.deepcopy(blank)
    for cell in notebook["cells"]:
        cell["source"] = sources.get(cell["id"], cell["source"])
    return notebook


def model_answers(master: Notebook) -> dict[str, str]:
    answers = filter(cells.is_answer, master["cells"])
    return {cell["id"]: REGION.sub(r"\2", cell["source"]).rstrip() for cell in answers}


def another_way(lesson: Lesson, name: str, chosen: str) -> str:
    """An answer cell that holds one of the alternatives, with the helpers that it needs."""
    text = (lesson.folder / "alternatives.py").read_text("utf-8")
    _, *blocks = re.split(r"\n\n\n(?=\S)", text)
    by_name = {re.split(r"\W+", block)[1]: block for block in blocks}
    needed = [chosen]
    for helper in needed:
        needed += [
            other
            for other in by_name
            if other not in needed and re.search(rf"\b{other}\b", by_name[helper])
        ]
    imports = re.findall(r"^(?:import |from |\w+ = np\.ndarray$).*", text, re.M)
    code = "\n\n\n".join(
        ["\n".join(imports), *(by_name[helper].strip() for helper in reversed(needed))]
    )
    return f"# answer: {name}\n{code.replace(chosen, name)}"


def invent_class(lesson: Lesson, blank: Notebook, size: int) -> list[InventedStudent]:
    """Of each ten: three right, two right another way, four with mistakes, and one blank."""
    choose, invented = random.Random(0), []
    for number in range(size):
        sources = model_answers(lesson.master)
        answers = {name: "right" for name in lesson.exercises if name in sources}
        if number % 10 == 9:
            sources, answers = {}, dict.fromkeys(answers, "blank")
        elif number % 10 >= 5:
            for name in choose.sample(sorted(answers), 2):
                mistake = choose.choice(lesson.mistakes[name][:3])
                sources[name], answers[name] = mistake.apply(sources[name]), mistake.name
        elif number % 10 >= 3:
            for name in answers:
                chosen = choose.choice(sorted(lesson.alternatives[name]))
                sources[name] = another_way(lesson, name, chosen)
        invented.append(
            InventedStudent(f"invented{number + 1:02}", fill_in(blank, sources), answers)
        )
    return invented


def share_an_answer(first: InventedStudent, second: InventedStudent) -> None:
    """Give two students the same answer, with other names in it. The first says who with."""
    renamed = SHARED.replace("history", "sweeps").replace("worth", "backup")
    for (_, notebook, _), source in ((first, SHARED), (second, renamed)):
        notebook.update(fill_in(notebook, {"value_iteration": source}))
    declaration = f"{cells.COLLABORATORS} {second.student}"
    first.notebook["cells"].insert(
        0, {"cell_type": "markdown", "id": "collaborators", "metadata": {}, "source": declaration}
    )


def add_habits(course: Course, invented: list[InventedStudent]) -> None:
    """Ten students with right answers treat their notebooks untidily. One takes a shortcut."""
    *untidy, hasty = (invented[i] for i in (1, 2, 3, 4, 10, 11, 12, 14, 20, 21, 22))
    for (student, notebook, _), habit in zip(untidy, HABITS):
        for name, text in (habit(notebook) or {}).items():
            write_whole(course.submitted(student, ASSIGNMENT) / name, text)
    hasty.notebook.update(fill_in(hasty.notebook, {"policy_iteration": SHORTCUT}))
    hasty.answers["policy_iteration"] = "another algorithm"


def hand_in(course: Course, assignment: str, student: str, notebook: Notebook) -> None:
    write_whole(course.submitted(student, assignment) / f"{assignment}.ipynb", json.dumps(notebook))


def make_demo(root: Path, solutions: Path | None = None) -> tuple[Course, list[InventedStudent]]:
    with drafting_course(root, solutions) as course:
        invented = _run_assignment(course, solutions)
    return Course(root), invented


def _run_assignment(course: Course, solutions: Path | None) -> list[InventedStudent]:
    settings = (course.root / "course.toml").read_text("utf-8")
    settings = settings.replace("Reinforcement learning", "A demonstration with invented students")
    try:
        require_confinement(limits_of(Course(course.root)))
    except Problem:  # the only code that runs here is our own
        settings = settings.replace("confine = true", "confine = false")
    write_whole(course.root / "course.toml", settings)
    (lesson,) = [lesson for lesson in find_lessons(solutions) if lesson.name == ASSIGNMENT]
    invented = invent_class(lesson, release(course, ASSIGNMENT).notebooks[ASSIGNMENT], SIZE)
    share_an_answer(invented[13], invented[23])
    add_habits(course, invented)
    for student, notebook, _ in invented:
        hand_in(course, ASSIGNMENT, student, notebook)
    grade_assignment(course, ASSIGNMENT)
    write_feedback(course, ASSIGNMENT)
    write_report(course, ASSIGNMENT)
    return invented
