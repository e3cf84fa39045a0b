"""From `init` to `export`, through the commands, and through nbgrader's own."""

import csv
import json
import os
import re
import shutil
import subprocess
import time

import psutil
import pytest

from autograder.autograding.batch import grade_assignment
from autograder.confinement import workers
from autograder.course.folder import Course, write_whole
from autograder.course.gradebook import open_gradebook
from autograder.course.masters import read_master, write_master
from autograder.demo import ASSIGNMENT, hand_in, make_demo
from autograder.errors import Problem
from autograder.releasing.release import release
from autograder.reports.feedback import write_feedback
from tests.support.awkward import stripped, text
from tests.support.courses import (
    BIN,
    add_ordinary_assignment,
    answer,
    by_student,
    run,
    small_course,
    two_lessons,
)

POINTS = dict(
    q_values=2,
    evaluate_policy=3,
    bellman_backup=1,
    finite_horizon_plan=2,
    value_iteration=4,
    error_bound=1,
    policy_iteration=4,
)
CALLS = dict(
    bellman_backup={"q_values"},
    finite_horizon_plan={"q_values"},
    value_iteration={"q_values"},
    error_bound={"q_values", "bellman_backup"},
    policy_iteration={"q_values", "evaluate_policy"},
)
RIGHT = dict(double="def double(x): return x + x", mean="def mean(x): return sum(x) / len(x)")


def exported(course):
    rows = json.loads(run("rlgrade", "export", "--format", "json", "--course", course.root).stdout)
    return {row["student"]: row for row in rows}


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    return make_demo(folder / "a course", two_lessons(folder / "solutions"))


@pytest.mark.xdist_group("demo")
def test_gradebook_pages_and_export_agree_with_what_each_deserves(demo):
    course, invented = demo
    rows = exported(course)
    assert len(rows) == len(invented) == 30
    with open_gradebook(course) as gradebook:
        for student, _, answers in invented:
            faulty = {name for name, kind in answers.items() if kind != "right"}
            deserved = {name: 0 if name in faulty else points for name, points in POINTS.items()}
            blank = "blank" in answers.values()
            total = sum(deserved.values())
            assert rows[student] == {
                "student": student,
                "assignment": ASSIGNMENT,
                "status": "graded",
                "score": total,
                "pending": 0 if blank else 3,
                "max_score": 20,
                "exercises": deserved | {"error_bound_proof": 0 if blank else None},
            }
            assert gradebook.find_submission(ASSIGNMENT, student).score == total
            page = (course.feedback(student, ASSIGNMENT) / f"{ASSIGNMENT}.html").read_text()
            assert f'id="score">{total} / 20<' in page
            for name in faulty if not blank else ():
                assert answers[name] in page or CALLS[name] & faulty


@pytest.mark.xdist_group("demo")
def test_the_release_holds_only_the_blank_notebook(demo):
    (released,) = demo[0].release(ASSIGNMENT).iterdir()
    assert "SOLUTION" not in released.read_text() and "np.linalg.solve(" not in released.read_text()


@pytest.mark.slow
def test_nbgrader_autograde_gives_the_same_scores(demo, tmp_path):
    course = Course(shutil.copytree(demo[0].root, tmp_path / "copy"))
    before = exported(course)
    with open_gradebook(course) as gradebook:
        for student in before:
            gradebook.remove_submission(ASSIGNMENT, student)
    assert {row["status"] for row in exported(course).values()} == {"not graded"}
    run("nbgrader", "autograde", ASSIGNMENT, "--force", cwd=course.root)
    assert exported(course) == before
    run("nbgrader", "generate_feedback", ASSIGNMENT, "--student", "invented06", cwd=course.root)
    assert (
        "Likely mistake"
        in (course.feedback("invented06", ASSIGNMENT) / f"{ASSIGNMENT}.html").read_text()
    )


@pytest.fixture(scope="module")
def pristine(tmp_path_factory):
    course = small_course(tmp_path_factory.mktemp("ordinary"))
    return course, add_ordinary_assignment(course)


@pytest.fixture
def ordinary(pristine, tmp_path):
    return Course(shutil.copytree(pristine[0].root, tmp_path / "course")), pristine[1]


def test_an_ordinary_assignment(ordinary):
    course, blank = ordinary
    noisy = "import warnings\ndef double(x):\n    warnings.warn('hm')\n    return 2 * x"
    median = "def mean(x): return float(np.median(x))"
    students = {
        "right": (answer(blank, **RIGHT, why="So."), [2, 3, None]),
        "blank": (blank, [0, 0, 0]),
        "noisy": (answer(blank, **RIGHT | dict(double=noisy)), [2, 3, 0]),
        "partly": (answer(blank, double="double = lambda x: 4", mean=median), [0, 1, 0]),
        "edits_test": (answer(blank, test_double="pass"), [0, 0, 0]),
        "stripped": (stripped(answer(blank, **RIGHT, why="So.")), [2, 3, None]),
    }
    for student, (notebook, _) in students.items():
        hand_in(course, "ordinary", student, notebook)
    grade_assignment(course, "ordinary")
    scores = {
        student: list(standing.scores.values())
        for student, standing in by_student(course, "ordinary").items()
    }
    assert scores == {student: deserved for student, (_, deserved) in students.items()}
    write_feedback(course, "ordinary")
    shown = [*course.root.glob("feedback/*/*/*"), *course.root.glob("autograded/*/*/*")]
    assert len(shown) == 12 and not [path for path in shown if "7531" in path.read_text()]


def test_an_ordinary_test_may_call_check_or_end_on_any_kind_of_number(ordinary):
    course, _ = ordinary
    master = answer(
        read_master(course, "ordinary"),
        test_double="from rlcourse import check\ncheck(double, 'discounted_return')",
        test_mean="np.float32(0.5)",
    )
    write_master(course, "ordinary", master)
    blank = release(course, "ordinary").notebooks["ordinary"]
    right = "def double(rewards, gamma): return sum(gamma**k * r for k, r in enumerate(rewards))"
    hand_in(course, "ordinary", "right", answer(blank, double=right))
    hand_in(course, "ordinary", "blank", blank)
    grade_assignment(course, "ordinary", jobs=1)
    assert scores(course) == {"right": 2.5, "blank": 0.5}


def test_a_written_answer_in_the_wrong_place_waits_for_a_marker(ordinary):
    course, blank = ordinary
    *above, question, stub = blank["cells"]
    endings = {
        "above": [question, text("Because."), stub],
        "in_a_comment": [question, stub, text("# Because.") | {"cell_type": "code"}],
        "in_a_raw_cell": [question, stub, text("Because.") | {"cell_type": "raw"}],
        "on_spec": [question, stub],
        "far_away": [text("A note on my code."), question, stub, text(" ")],
    }
    for student, ending in endings.items():
        hand_in(course, "ordinary", student, blank | {"cells": above + ending})
    write_whole(course.submitted("on_spec", "ordinary") / "Proof.PDF", "%PDF")
    grade_assignment(course, "ordinary", jobs=1)
    found = {
        student: standing.scores["why"]
        for student, standing in by_student(course, "ordinary").items()
    }
    assert found == dict.fromkeys(endings) | {"far_away": 0}


def test_a_notebook_in_a_folder_imports_the_module_beside_it(ordinary):
    course, blank = ordinary
    folder = course.submitted("Jose\u0301", "ordinary") / "my work"
    write_whole(folder / "mine.py", RIGHT["double"])
    write_whole(folder / "a.ipynb", json.dumps(answer(blank, double="from mine import double")))
    grade_assignment(course, "ordinary", jobs=1)
    assert scores(course) == {"Jose\u0301": 2}


def test_a_regrade_keeps_manual_marks_and_drops_old_scores(ordinary):
    course, blank = ordinary
    hand_in(course, "ordinary", "ada", answer(blank, **RIGHT, why="So."))
    assert grade_assignment(course, "ordinary").graded == 1
    with open_gradebook(course) as gradebook:
        grade = gradebook.find_grade("why", "ordinary", "ordinary", "ada")
        grade.manual_score, grade.needs_manual_grade = 0.5, False
        gradebook.find_comment("why", "ordinary", "ordinary", "ada").manual_comment = "Say more."
        gradebook.db.commit()
        gradebook.add_student("absent")
    assert grade_assignment(course, "ordinary").unchanged == 1

    (course.submitted("ada", "ordinary") / "ordinary.ipynb").write_text("oops")
    assert by_student(course, "ordinary")["ada"].score is None
    assert list(grade_assignment(course, "ordinary").not_graded) == ["ada"]
    table = list(
        csv.DictReader(
            run("rlgrade", "export", "--format", "csv", cwd=course.root).stdout.splitlines()
        )
    )
    assert [(row["status"], row["score"]) for row in table] == [("missing", ""), ("not graded", "")]

    hand_in(course, "ordinary", "ada", answer(blank, double=RIGHT["double"], why="So."))
    grade_assignment(course, "ordinary")
    ada = by_student(course, "ordinary")["ada"]
    assert (ada.score, ada.pending, ada.comments["ordinary", "why"]) == (2.5, 0, "Say more.")


def test_without_confinement_it_refuses_until_told(ordinary, monkeypatch):
    course, blank = ordinary
    hand_in(course, "ordinary", "ada", answer(blank, **RIGHT))
    monkeypatch.setattr(workers, "why_cannot_confine", lambda *args, **kwargs: "that needs Linux")
    with pytest.raises(Problem, match="(?s)needs Linux.*docker compose run.*confine = false"):
        grade_assignment(course, "ordinary")
    (course.root / "course.toml").write_text("confine = false")
    from autograder.autograding.batch import grade_one

    grade_one(Course(course.root), "ordinary", "ada")  # in this process, so by a spawned worker
    assert by_student(course, "ordinary")["ada"].score == 5


def test_a_fault_of_ours_is_not_a_zero_and_is_tried_again(ordinary, monkeypatch):
    from autograder.autograding.batch import grade_one
    from autograder.grading import grade

    course, blank = ordinary
    hand_in(course, "ordinary", "ada", answer(blank, **RIGHT, why="Anew."))
    with monkeypatch.context() as patch:
        patch.setattr(grade, "repair", lambda *args: 1 / 0)
        grade_one(course, "ordinary", "ada")
    assert by_student(course, "ordinary")["ada"].status == "not graded"
    assert grade_assignment(course, "ordinary").graded == 1


def a_class_that_takes_a_while(course, blank, size=24):
    for number in range(size):
        double = f"import time; time.sleep(0.3)\ndef double(x): return {2 + number % 2} * x"
        hand_in(course, "ordinary", f"s{number:02}", answer(blank, **RIGHT | dict(double=double)))
    return {f"s{number:02}": 3 if number % 2 else 5 for number in range(size)}


def wait_until(is_so):
    while not is_so():  # pytest's own timeout ends this
        time.sleep(0.05)


def has_begun(course):
    return len(list(course.root.glob("autograded/*"))) >= 4


def scores(course):
    return {student: standing.score for student, standing in by_student(course, "ordinary").items()}


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def start_grading(course, *options):
    command = [BIN / "rlgrade", "grade", "ordinary", *options]
    return psutil.Popen(command, cwd=course.root, stdout=subprocess.PIPE, text=True)


@pytest.mark.slow
def test_killed_midway_then_started_twice(ordinary, tmp_path, monkeypatch):
    course, blank = ordinary
    deserved = a_class_that_takes_a_while(course, blank) | {"s10b": 5}
    (course.root / "course.toml").write_text("cell_seconds = 900")
    stalls = "open('stalled', 'w').close()\nimport time; time.sleep(900)"
    hand_in(course, "ordinary", "s10b", answer(blank, double=stalls))
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    grader = start_grading(course, "--jobs", "2")
    wait_until(lambda: any("stalled" in files for _, _, files in os.walk(scratch)))
    family = grader.children(recursive=True)
    grader.kill()
    grader.wait()
    wait_until(lambda: all(map(has_ended, family)))
    assert list(scratch.iterdir()) == []
    halfway = scores(course)
    assert halfway["s10b"] is None and any(halfway.values())
    assert all(score in (None, deserved[student]) for student, score in halfway.items())

    hand_in(course, "ordinary", "s10b", answer(blank, **RIGHT))
    twins = [start_grading(course, "--jobs", jobs) for jobs in "14"]
    counts = [int(re.match(r"\d+", twin.communicate()[0])[0]) for twin in twins]
    assert sorted(counts) == [0, list(halfway.values()).count(None)]
    assert scores(course) == deserved


@pytest.mark.slow
def test_on_a_cluster_that_loses_a_worker(ordinary):
    from distributed import LocalCluster

    course, blank = ordinary
    deserved = a_class_that_takes_a_while(course, blank)
    options = dict(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with LocalCluster(**options) as cluster:
        grader = start_grading(course, "--scheduler", cluster.scheduler_address)
        wait_until(lambda: has_begun(course))
        psutil.Process(cluster.workers[0].pid).kill()
        assert grader.communicate()[0].startswith("24 graded")
    assert scores(course) == deserved


@pytest.mark.slow
def test_nbgraders_quickstart_example_gets_stock_scores(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{BIN}:/usr/bin:/bin")
    stock, ours = tmp_path / "stock", small_course(tmp_path)
    run("nbgrader", "quickstart", "stock", cwd=tmp_path)
    (stock / "nbgrader_config.py").write_text("")
    shutil.copytree(stock / "source" / "ps1", ours.source("ps1"))
    run("nbgrader", "generate_assignment", "ps1", cwd=stock)
    run("rlgrade", "release", "ps1", cwd=ours.root)
    for root in (stock, ours.root):
        shutil.copytree(root / "release" / "ps1", root / "submitted" / "blank" / "ps1")
        shutil.copytree(root / "source" / "ps1", root / "submitted" / "model" / "ps1")
        half = shutil.copytree(root / "source" / "ps1", root / "submitted" / "half" / "ps1")
        first = half / "problem1.ipynb"
        first.write_text(first.read_text().replace("return sum(squares(n))", "return 1"))
    run("nbgrader", "autograde", "ps1", cwd=stock)
    run("rlgrade", "grade", "ps1", cwd=ours.root)

    def marks(root):
        from nbgrader.api import Gradebook

        with Gradebook(f"sqlite:///{root / 'gradebook.db'}") as gradebook:
            return {
                (submission.student.id, notebook.name, grade.name): grade.auto_score
                for submission in gradebook.assignment_submissions("ps1")
                for notebook in submission.notebooks
                for grade in notebook.grades
            }

    assert marks(ours.root) == marks(stock)
    assert len({standing.score for standing in by_student(ours, "ps1").values()}) == 3
